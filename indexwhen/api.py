"""The Python API: what a reader sees of a page whose body is at hand."""

from indexwhen.pipelines.reading.page import Reading, read
from indexwhen.pipelines.reading.rules import Rules, Selectors
from indexwhen.pipelines.reading.source import to_source
from indexwhen.pipelines.values.site import host_of, normal_url, registrable_domain


def read_page(
    page: bytes | str, url: str, content_type: str = "text/html", selectors: tuple[Selectors, ...] = ()
) -> Reading:
    """What a reader sees of a page whose body is at hand. Nothing is fetched."""
    address = normal_url(url)
    if address is None:
        raise ValueError(f"{url!r} is not an http(s) address")
    source = page.encode(errors="replace") if isinstance(page, str) else to_source(content_type, page)
    return read(address, source, Rules(registrable_domain(host_of(address)), selectors))


def fingerprint(page: bytes | str, url: str, content_type: str = "text/html") -> str | None:
    """The SHA-256 of what a reader sees, in hex; None for a page with nothing to read."""
    return read_page(page, url, content_type).fingerprint
