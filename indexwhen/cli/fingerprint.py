"""`indexwhen fingerprint`."""

import os
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import click

from indexwhen.cli.flags import flags
from indexwhen.cli.output import say, say_json
from indexwhen.config.loading import load_sites
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.site import page_url


@click.command()
@click.argument("page")
@click.option(
    "--url", "address", metavar="URL", help="The address that a file is served at. Its domain is in the digest."
)
@flags("json", "content", "ignore", "timeout", "header", "auth", "chromium")
def fingerprint(page: str, address: str | None, **given: Any) -> None:
    """Print what is seen of a page, and its digest.

    PAGE is a URL or a file.

    Example: indexwhen fingerprint https://example.com/pricing
    """
    from indexwhen import read_page

    is_file = _names_file(page)
    url = page_url((address or "http://localhost/") if is_file else page)
    (config,) = load_sites(given | {"url": urljoin(url, ".")})
    if is_file:
        body, content_type = _read_file(Path(page))
    else:
        from indexwhen.crawler.fetching.single import fetch_page

        url, body, content_type = fetch_page(url, config)
    reading = read_page(body, url, content_type, config.all_selectors)
    blocks = [str(block) for block in reading.blocks]
    if config.json:
        seen = {"title": reading.title, "description": reading.description, "offers": reading.offers, "blocks": blocks}
        say_json(
            {
                "url": url,
                "fingerprint": reading.fingerprint,
                "problem": reading.problem and str(reading.problem),
                **seen,
            }
        )
    else:
        for label, value in (
            ("Title", reading.title),
            ("Description", reading.description),
            ("Offers", "; ".join(reading.offers)),
        ):
            if value:
                say(f"{label}: {value}")
        for block in blocks:
            say(f"  {block}")
        if reading.fingerprint:
            say(f"Fingerprint: {reading.fingerprint}")
    if reading.fingerprint is None:
        say(f"Error: {page} has no fingerprint: {reading.problem}.", err=True)
        sys.exit(1)


def _names_file(page: str) -> bool:
    """Unless it starts with a scheme or a host name, and no such file exists."""
    first = page.partition("/")[0]
    is_host = re.search(r"\w[.:]", first) and not first.endswith((".html", ".htm", ".pdf"))
    return "://" not in page and (not is_host or os.path.exists(page))  # noqa: PTH110 (it never raises)


def _read_file(path: Path) -> tuple[bytes, str]:
    from mimetypes import guess_type

    from indexwhen.pipelines.reading.source import MAX_PAGE_BYTES

    try:
        with path.open("rb") as file:
            body = file.read(MAX_PAGE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    if len(body) > MAX_PAGE_BYTES:
        raise UsageError(f"{path} is larger than {MAX_PAGE_BYTES // 2**20} MB.")
    return body, guess_type(path.name)[0] or "text/html"
