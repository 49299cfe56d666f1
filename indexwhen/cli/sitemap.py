"""`indexwhen sitemap`."""

from itertools import islice
from pathlib import Path
from time import time
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import counted, say, say_json
from indexwhen.cli.stamp import start_today
from indexwhen.config.loading import load
from indexwhen.config.options import Config
from indexwhen.pipelines.values.errors import IndexwhenError, UsageError

if TYPE_CHECKING:
    from indexwhen.state import SiteFiles


@click.command()
@click.argument("url", required=False)
@click.option("--out", metavar="PATH", help="The file or folder to write. [default: standard output]")
@start_today
@flags(*COMMON, "dry_run")
def sitemap(out: str | None, start_today: bool, **given: Any) -> None:
    """Write a sitemap with honest dates, from past runs.

    URL chooses the site, if several are stored. Past 50,000 pages or 50 MB, the file is an index of numbered
    files beside it. A name that ends in .gz is compressed.

    Example: indexwhen sitemap example.com --out /var/www/html/sitemap-dated.xml
    """
    import asyncio

    from indexwhen.crawler.jobs import locked

    config, configured = load(given)
    file = _file(out) if out and out != "-" else None
    if config.json and not file:
        raise UsageError("--json needs --out, since the sitemap itself would go to standard output.")
    files = _chosen(config, configured, is_named=bool(given["url"]))

    async def between_runs() -> None:
        async with locked(files, dry_run=config.dry_run):
            _write(files, config, file, start_today=start_today)

    asyncio.run(between_runs())


def _chosen(config: Config, configured: list[Config], *, is_named: bool) -> "SiteFiles":
    from indexwhen.explain.sites import open_sites
    from indexwhen.state import SiteFiles, stored_sites

    stored = stored_sites(config, configured)
    if len(configured) == 1 and SiteFiles.of(configured[0]) in stored:
        return SiteFiles.of(configured[0])
    if len(stored) == 1 and not is_named:
        return stored[0]
    with open_sites(config, configured) as sites:
        addresses = ", ".join(each.site.url for each in sites)
    raise UsageError(f"Give the address of one of the stored sites: {addresses}")


def _file(out: str) -> Path:
    path = Path(out).expanduser()
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise UsageError(f"{out} is no ordinary file. For standard output, leave out --out.")
        if path.is_dir() or (not path.exists() and (out.endswith("/") or not path.suffix)):
            path /= "sitemap.xml"
        return path.resolve() if path.is_symlink() else path
    except OSError as error:
        raise UsageError(f"{out} cannot be written: {error.strerror}.") from None


def _write(files: "SiteFiles", config: Config, out: Path | None, *, start_today: bool) -> None:
    from indexwhen.lastmod.extensions import Extensions
    from indexwhen.lastmod.files import replace_all
    from indexwhen.lastmod.ledger_dates import rules_of, settle
    from indexwhen.lastmod.writing import DatedEntry, parts, sitemap_files
    from indexwhen.pipelines.store.ledger import Ledger
    from indexwhen.state import stored_site

    with files.open(dry_run=config.dry_run) as store:
        site, ledger = stored_site(store), Ledger(store.db)
        settle(store, rules_of(config), time(), {}, start_today=start_today)
        has_date = [row.date is not None for row in ledger.indexable()]
        if not has_date:
            raise IndexwhenError(f"No page of {site.url} is known: `indexwhen run` must succeed first.")
        extensions = Extensions(store)
        pages = (DatedEntry(row.url, row.date, extensions.of(row.url)) for row in ledger.indexable())
        if out is None:
            first, *more = islice(parts(pages), 2)
            if more:
                raise UsageError(f"{len(has_date):,} pages need several files: name the first with --out.")
            return click.echo(first.content, nl=False)
        written = replace_all(sitemap_files(pages, out, site.origin + site.folder), dry_run=config.dry_run)
    if config.json:
        counts = {"pages": len(has_date), "dated": sum(has_date)}
        return say_json({"site": site.url, "dry_run": config.dry_run, **counts, "written": list(map(str, written))})
    done = f"{counted(len(written), 'file')} {'would be ' if config.dry_run else ''}written" if written else "no change"
    return say(f"{out}: {counted(len(has_date), 'page')}, {sum(has_date):,} with a date; {done}.")
