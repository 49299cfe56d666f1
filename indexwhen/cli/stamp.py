"""`indexwhen stamp`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from time import time
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, FETCHING, HOLDING, READING, flags
from indexwhen.cli.output import complain, counted, say, say_json, show_list
from indexwhen.config.ci import preview_sign
from indexwhen.config.loading import load, load_sites
from indexwhen.config.options import Config
from indexwhen.pipelines.running.audit_log import timestamp
from indexwhen.pipelines.running.summary import EXIT_HELD, Summary
from indexwhen.pipelines.values.errors import IndexwhenError, UsageError
from indexwhen.pipelines.values.outcomes import Outcome

if TYPE_CHECKING:
    from indexwhen.lastmod.plan_file import PlannedChange
    from indexwhen.lastmod.stamping import StampResult

start_today = click.option("--start-today", is_flag=True, help="Date the pages that have no date yet today.")


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--since-live", is_flag=True, help="Compare with the live site, and keep no state.")
@click.option("--plan", metavar="FILE", help="Write what the deploy changes, for `submit`. Implies --since-live.")
@click.option("--discard", is_flag=True, help="Drop the changes that would be held, and those of earlier deploys.")
@start_today
@flags(
    "url",
    *COMMON,
    *HOLDING,
    *READING,
    *FETCHING,
    "key",
    "key_location",
    "deploy",
    "branch",
    "expect_state",
    "dry_run",
    "quiet",
)
def stamp(folder: str, since_live: bool, plan: str | None, discard: bool, start_today: bool, **given: Any) -> None:
    """Write honest dates into a build's sitemaps.

    Run it after the build and before the deploy. A page's date moves only when the page does. Nothing is sent.
    Without --url, the site is the configured one, or else the one that the folder names.

    Example: indexwhen stamp public --since-live --plan plan.json
    """
    from indexwhen.lastmod.folders import build_folder
    from indexwhen.lastmod.plan_file import Plan, drop_plan, write_plan
    from indexwhen.lastmod.stamping import StampResult

    build, since_live = build_folder(folder), since_live or bool(plan)
    if discard and not plan:
        raise UsageError("--discard needs --plan, without which nothing is held.")
    config = _config(build, given)
    preview = preview_sign(os.environ, config.branch) or ""
    file = Path(plan).expanduser() if plan and not config.dry_run else None
    if file:
        drop_plan(file)
    try:
        dry = replace(config, dry_run=True) if preview else config
        result = _stamp(dry, build, since_live=since_live, start_today=start_today, plans=bool(plan), discard=discard)
    except IndexwhenError as error:
        if not preview:
            raise
        # A preview is often noindex, or built for another address, and must still be deployed.
        result = StampResult(Summary(config.site.url, warnings=[f"A live build would stop here. {error}"]))
    if file:
        write_plan(replace(result.plan or Plan(config.site.url, time()), preview=preview), file)
    _report(result, config, preview, is_first=not since_live and result.summary.run == 1)


def _config(build: Path, given: dict[str, Any]) -> Config:
    from indexwhen.lastmod.folders import built_for

    sites = load(given)[1]
    if len(sites) == 1:
        return sites[0]
    if not (site := built_for(build)):
        raise UsageError(f"{build} has no sitemap or canonical that tells its address: give that with --url.")
    return load_sites(given | {"url": site.url})[0]


def _stamp(
    config: Config, folder: Path, *, since_live: bool, start_today: bool, plans: bool, discard: bool
) -> "StampResult":
    from indexwhen.lastmod.build import Build
    from indexwhen.lastmod.since_live import stamp_since_live
    from indexwhen.lastmod.stamping import stamp_from_ledger

    build = Build(folder, config.site)
    if since_live:
        return stamp_since_live(config, build, start_today=start_today, plans=plans, discard=discard)
    return stamp_from_ledger(config, build, start_today=start_today)


def _report(result: "StampResult", config: Config, preview: str, *, is_first: bool) -> None:
    changes = result.plan.changes if result.plan else []
    held = [each for each in changes if each.held]
    exit_code = EXIT_HELD if held and not preview else 0
    if config.json:
        say_json(
            _as_json(result, config, changes)
            | {"exit_code": exit_code, "baseline": is_first, "preview": preview or None}
        )
    elif not config.quiet and result.dates:
        _show(result, config, changes, is_dry=config.dry_run or bool(preview))
    if is_first and Outcome.BASELINE in result.summary.counts and not (config.json or preview):
        say("This is the baseline. Keep the state folder between builds, or use --since-live.", err=config.quiet)
    if preview:
        say(f"This is a preview build ({preview}), so no date moves and nothing is sent.", err=True)
    complain([*_notices(result), *(result.summary.warnings if preview or not config.quiet else ())])
    if held:
        causes = "; ".join(each.headline for each in result.plan.causes[:5]) if result.plan else ""
        say(
            f"{counted(len(held), 'change')} {'would be ' if preview else ''}held, because so many pages changed at once"
            f"{causes and f' ({causes})'}. Stamp with --no-hold to date and send them, or with --discard to drop them. "
            "If you deploy as it is, they stay held until then, or until `indexwhen approve` or `discard` follows `submit`.",
            colour="yellow",
            err=True,
        )
    sys.exit(exit_code)


def _notices(result: "StampResult") -> list[str]:
    return [*map(str, result.notices), *(each["message"] for each in result.summary.incidents)]


def _as_json(result: "StampResult", config: Config, changes: list["PlannedChange"]) -> dict[str, object]:
    return {
        "site": config.site.url,
        "dry_run": config.dry_run,
        "pages": len(result.dates),
        "changed": list(result.moved),
        "reasons": result.moved,
        "rewritten": result.rewritten,
        "dates": {url: date and timestamp(date) for url, date in result.dates.items()},
        "plan": [{name: getattr(each, name) for name in ("url", "outcome", "reason", "held")} for each in changes],
        "causes": result.summary.causes,
        "written": list(map(str, result.written)),
        "warnings": [*_notices(result), *result.summary.warnings],
    }


def _rewrite(was: str | None, date: int | None) -> str:
    return f"from {(was or 'none')[:40]} to {timestamp(date) if date else 'none'}"


def _show(result: "StampResult", config: Config, changes: list["PlannedChange"], *, is_dry: bool) -> None:
    dated = sum(date is not None for date in result.dates.values())
    pages = f"{counted(len(result.dates), 'page')}, {dated:,} with a date"
    planned = f"; {counted(sum(not each.held for each in changes), 'URL')} to send" if result.plan else ""
    # At first the generator's dates are those that engines know. Later they are only put back.
    rewritten = result.rewritten
    count = len(result.moved) + len(rewritten) * result.is_first
    moved = f"{counted(count, 'date')} {'would move' if is_dry else 'moved'}"
    say(f"{config.site.url}: {pages}; {moved}{planned}")
    lines = result.moved | {each.url: f"{'held, ' * each.held}{each.outcome}: {each.reason}" for each in changes}
    show_list((f"{url}  {reason}" for url, reason in lines.items()), len(lines))
    if rewritten:
        verb = "would be rewritten" if is_dry else "rewritten"
        say(f"{counted(len(rewritten), 'date')} of unchanged pages {verb}:")
        show_list((f"{url}  {_rewrite(was, result.dates[url])}" for url, was in rewritten.items()), len(rewritten))
    if Outcome.BASELINE in result.summary.counts and dated < len(result.dates):
        say("A page with no credible date gets one when it first changes, or now with --start-today.")
    names = ", ".join(map(str, result.written[:5])) + (", …" if len(result.written) > 5 else "")
    say(f"{'Dry run: would write' if is_dry else 'Wrote'} {names}." if names else "The sitemaps were right.")
