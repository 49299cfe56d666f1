"""`indexwhen visits`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import complain, counted, say, say_json
from indexwhen.config.loading import load
from indexwhen.explain.words import lasting
from indexwhen.pipelines.values.errors import UsageError

if TYPE_CHECKING:
    from indexwhen.visits.recording import LogReading, SiteVisits


@click.command()
@click.argument("logs", nargs=-1, metavar="[LOG]...")
@click.option("--site", "--url", metavar="URL", help="Whose logs they are, if several sites are stored.")
@click.option("--no-verify", is_flag=True, help="Believe the user agent, and ask DNS nothing.")
@flags(*COMMON, "dry_run", "quiet")
def visits(logs: tuple[str, ...], site: str | None, no_verify: bool, **given: Any) -> None:
    """Record from access logs when each engine first fetched each page that was sent.

    A LOG is a file, a folder, or - for standard input, and may be compressed. Its fields are found in the
    logs of the common servers, proxies and hosts, if they name the user agent. `why` and `report` show what is found.

    Example: indexwhen visits /var/log/nginx/access.log*
    """
    from indexwhen.explain.sites import open_sites
    from indexwhen.visits.recording import STANDARD_INPUT, announced_on, record_visits

    if not logs and sys.stdin.isatty():
        raise UsageError("Name the access logs to read, or pipe one in.")
    config, configured = load(given)
    with open_sites(config, configured, site) as sites:
        announced = announced_on(sites)
    reading = record_visits(logs or [STANDARD_INPUT], announced, verifies=not no_verify, dry_run=config.dry_run)
    warnings, problems = list(map(str, reading.warnings)), list(map(str, reading.problems))
    if config.json:
        messages = {"warnings": warnings, "problems": problems}
        codes = {str(each): each.code.id for each in reading.warnings + reading.problems}
        found = {"sites": list(map(_plain, reading.sites)), "codes": codes, "dry_run": config.dry_run}
        say_json({"exit_code": reading.exit_code} | vars(reading) | messages | found)
    elif reading.lines > reading.unreadable and not config.quiet:
        _show(reading, "would be recorded" if config.dry_run else "recorded")
    complain(warnings, problems)
    sys.exit(reading.exit_code)


def _plain(each: "SiteVisits") -> dict[str, object]:
    uptake = each.uptake
    engines = [engine._asdict() for engine in uptake.engines]
    return {
        "site": each.site,
        "new": each.new,
        "announced": uptake.announced,
        "engines": engines,
        "missed": uptake.missed,
        "unknown": each.unknown,
    }


def _show(reading: "LogReading", recorded: str) -> None:
    impostors = f" Addresses that only claimed to be an engine's: {reading.impostors:,}." if reading.impostors else ""
    say(f"Read {counted(reading.lines, 'line')}, {reading.unreadable:,} unreadable.{impostors}")
    for each in reading.sites:
        uptake = each.uptake
        say(f"{each.site}: {counted(each.new, 'new visit')} {recorded}. Of {counted(uptake.announced, 'page')} sent:")
        for engine in uptake.engines:
            median = f"with a median delay of {lasting(engine.median_delay)}"
            say(f"  {engine.engine} fetched {engine.fetched:,} ({engine.share:.0%}), {median}")
        if uptake.missed:
            say(f"  no engine came for {uptake.missed:,}")
        if each.unknown:
            say(f"  not known for {each.unknown:,} more, sent on days that no log covers")
