"""`indexwhen stamp`."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, FETCHING, READING, flags
from indexwhen.cli.output import counted, say, say_json, show_messages
from indexwhen.config.loading import load, load_sites
from indexwhen.config.options import Config
from indexwhen.pipelines.audit import timestamp
from indexwhen.pipelines.outcomes import Outcome

if TYPE_CHECKING:
    from indexwhen.lastmod.stamping import Stamped

_LISTED = 20

start_today = click.option("--start-today", is_flag=True, help="Date the pages that have no date yet today.")


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--since-live", is_flag=True, help="Compare with the live site, and keep no state.")
@start_today
@flags("url", *COMMON, *READING, *FETCHING, "expect_state", "dry_run", "quiet")
def stamp(folder: str, since_live: bool, start_today: bool, **given: Any) -> None:
    """Write honest dates into a build's sitemaps.

    Run it after the build and before the deploy. A page's date moves only when the page does. Nothing is sent.
    Without --url, the site is the configured one, or else the one that the sitemap lists.

    Example: indexwhen stamp public --url https://example.com
    """
    from indexwhen.lastmod.folders import build_folder
    from indexwhen.lastmod.stamping import stamp_build

    build = build_folder(folder)
    config = _config(build, given)
    result = stamp_build(config, build, since_live=since_live, start_today=start_today)
    if config.json:
        say_json(
            {
                "site": config.site.url,
                "exit_code": 0,
                "dry_run": config.dry_run,
                "pages": len(result.dates),
                "changed": list(result.moved),
                "reasons": result.moved,
                "dates": {url: date and timestamp(date) for url, date in result.dates.items()},
                "written": list(map(str, result.written)),
                "warnings": result.summary.warnings,
            }
        )
    elif not config.quiet:
        _show(result, config, is_first=not since_live and result.summary.run == 1)
    show_messages(result.summary, warnings=not config.quiet)


def _config(build: Path, given: dict[str, Any]) -> Config:
    from indexwhen.lastmod.folders import built_for

    sites = load(given)[1]
    return sites[0] if len(sites) == 1 else load_sites(given | {"url": built_for(build).url})[0]


def _show(result: "Stamped", config: Config, *, is_first: bool) -> None:
    dated = sum(date is not None for date in result.dates.values())
    pages = f"{counted(len(result.dates), 'page')}, {dated:,} with a date"
    say(f"{config.site.url}: {pages}; {counted(len(result.moved), 'date')} moved")
    for url, reason in islice(result.moved.items(), _LISTED):
        say(f"  {url}  {reason}", colour="green")
    if len(result.moved) > _LISTED:
        say(f"  and {len(result.moved) - _LISTED:,} more")
    if is_first and Outcome.BASELINE in result.summary.counts:
        say("This is the baseline. Keep the state folder between builds, or use --since-live.")
        if dated < len(result.dates):
            say("A page with no credible date gets one when it first changes, or now with --start-today.")
    names = ", ".join(map(str, result.written[:5])) + (", …" if len(result.written) > 5 else "")
    say(f"{'Dry run: would write' if config.dry_run else 'Wrote'} {names}." if names else "The sitemaps were right.")
