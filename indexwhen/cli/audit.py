"""`indexwhen audit`."""

import os
import sys
from collections.abc import Mapping
from itertools import islice
from time import time
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.diff import built_at
from indexwhen.cli.flags import COMMON, FETCHING, READING, flags
from indexwhen.cli.output import complain, counted, say, say_json
from indexwhen.config.loading import load_sites
from indexwhen.explain.words import one_line
from indexwhen.pipelines.dating.honesty import Fault
from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.running.audit_log import timestamp
from indexwhen.pipelines.running.summary import EXIT_ATTENTION, EXIT_FOUND
from indexwhen.pipelines.values.errors import UsageError

if TYPE_CHECKING:
    from indexwhen.lastmod.auditing import Audit

_LISTED = 20
_BAR = 40
_AGES = (("today", 0), ("past week", 7), ("past month", 31), ("past year", 366), ("older", sys.maxsize))


@click.command()
@click.argument("typed", metavar="[URL|DIR]", required=False)
@built_at
@flags(*COMMON, *READING, *FETCHING, "expect_state", "quiet")
def audit(typed: str | None, address: str | None, **given: Any) -> None:
    """Check a sitemap's dates, and exit 4 if they look false.

    It needs no key and no state. If the site has been run, its pages are checked too, for dates that moved
    without their page and pages that moved without their date. Nothing is stored or sent.

    Example: indexwhen audit example.com
    """
    from indexwhen.lastmod.auditing import audit_site
    from indexwhen.lastmod.folders import folder_or_site

    if typed and os.path.isdir(typed):  # noqa: PTH112 (it never raises)
        config, build = folder_or_site(typed, address, given)
    else:
        (config, *others), build = load_sites(given | {"url": typed or address}), None
        if others:
            raise UsageError("Several sites are configured: give the address of one.")
    result = audit_site(config, build)
    exit_code = EXIT_ATTENTION if result.problems else EXIT_FOUND if result.found else 0
    is_shown = bool(exit_code) or not config.quiet
    if config.json:
        say_json(_as_json(result) | {"exit_code": exit_code})
    elif is_shown:
        _show_spread(result)
        _show_findings(result)
    complain(result.warnings if is_shown else (), result.problems)
    sys.exit(exit_code)


def _day(moment: int) -> str:
    return timestamp(moment)[:10]


def _with_fault(result: "Audit", fault: Fault) -> dict[str, str]:
    return {each.url: each.lastmod for each in result.false_dates or () if each.fault == fault}


def _as_json(result: "Audit") -> dict[str, object]:
    return {
        **{name: getattr(result, name) for name in ("site", "pages", "future", "invalid", "zoneless")},
        "dated": result.days.total(),
        "days": {_day(day): pages for day, pages in sorted(result.days.items(), reverse=True)},
        "build_stamps": [{"from": timestamp(wave.start), "pages": wave.pages} for wave in result.build_stamps],
        "pages_checked": result.false_dates is not None,
        "date_moved_without_page": _with_fault(result, Fault.DATE_MOVED),
        "page_moved_without_date": _with_fault(result, Fault.PAGE_MOVED),
        "warnings": result.warnings,
        "problems": result.problems,
    }


def _show_spread(result: "Audit") -> None:
    dated, today = result.days.total(), time() // DAY
    say(f"{result.site}: {counted(result.pages, 'page')}, {dated:,} with a date, on {counted(len(result.days), 'day')}")
    spread = {"future": 0} | {label: 0 for label, _ in _AGES} | {"no date": result.pages - dated}
    for day, pages in result.days.items():
        age = today - day // DAY
        spread["future" if age < 0 else next(label for label, most in _AGES if age <= most)] += pages
    for label, pages in spread.items():
        if pages or label != "future":
            say(f"  {label:<10} {pages:>9,} {'#' * -(-pages * _BAR // result.pages)}".rstrip())
    if shared := [f"{_day(day)} ({pages:,})" for day, pages in result.days.most_common(3) if pages > 1]:
        say(f"Commonest days: {', '.join(shared)}")


def _show_findings(result: "Audit") -> None:
    for wave in result.build_stamps:
        when = _day(wave.start) if wave.span == DAY else f"{timestamp(wave.start)[:16]} UTC"
        say(f"\n{wave.pages:,} of {result.pages:,} pages are dated {when}: the shape of a build stamp.", colour="red")
    _list("Dates in the future", result.future, "red")
    _list("Dates that moved without their page", _with_fault(result, Fault.DATE_MOVED), "red")
    _list("Pages that moved without their date", _with_fault(result, Fault.PAGE_MOVED), "red")
    _list("Dates that cannot be read", result.invalid, "yellow")
    _list("Times without a zone, which engines may refuse", result.zoneless, "yellow")
    if result.found:
        say("\n`indexwhen stamp` writes honest dates into a build, and `indexwhen sitemap` for a live site.")
    elif not result.problems:
        unchecked = " After `indexwhen run`, this also checks them against the pages."
        say(f"\nNothing shows the dates to be false.{unchecked if result.false_dates is None else ''}")


def _list(heading: str, dates: Mapping[str, str], colour: str) -> None:
    if dates:
        say(f"\n{heading}: {len(dates):,}", colour=colour)
    for url, date in islice(dates.items(), _LISTED):
        say(one_line(f"  {url}  {date[:40]}"))
    if len(dates) > _LISTED:
        say(f"  and {len(dates) - _LISTED:,} more; --json lists them all")
