"""Read logs, and record in each site's store the visits that they show."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from io import BufferedReader
from pathlib import Path
from time import time
from typing import cast

from indexwhen.explain.sites import Stored
from indexwhen.pipelines.running.summary import EXIT_ATTENTION, EXIT_USAGE
from indexwhen.pipelines.store.visits import Uptake
from indexwhen.pipelines.values.reasons import Code, Reason
from indexwhen.state import SiteFiles
from indexwhen.visits.crawlers import Proof
from indexwhen.visits.logs import DAMAGE, AccessLog
from indexwhen.visits.matching import Matcher, SiteFetches

STANDARD_INPUT = "-"


class LogFault(Code):
    LOG_UNREADABLE = "{log} cannot be read: {why}."
    LOG_DAMAGED = "{log} is damaged or cut off, so only its start was read."
    NOT_A_LOG = (
        "No line of {log} could be read. Each must have the time, client, path, status and user agent, as in the "
        "combined format of nginx and Apache, or the logs of Caddy, Cloudflare, CloudFront and IIS."
    )
    LOGS_EMPTY = "The logs are empty."
    DNS_SILENT = (
        "DNS gave no answer about some addresses ({count:,}), whose visits are left out: read the log again later."
    )
    NO_CRAWLER_GENUINE = (
        "No address that claimed to be an engine's is one ({count:,} did). If the server is behind a proxy or CDN, "
        "have it log the client's address, or give --no-verify."
    )
    OTHER_HOST = "No visit was found, but crawlers asked for such pages on {host}, which is not the site's host."


@dataclass(frozen=True)
class SiteVisits:
    site: str
    new: int
    uptake: Uptake
    unknown: int  # The pages that were sent only on days of which no log was read.


@dataclass
class LogReading:
    lines: int = 0
    unreadable: int = 0
    impostors: int = 0  # Addresses whose claim to be an engine's was false.
    sites: list[SiteVisits] = field(default_factory=list)
    warnings: list[Reason] = field(default_factory=list)
    problems: list[Reason] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        codes = (EXIT_ATTENTION if each.code is LogFault.LOG_DAMAGED else EXIT_USAGE for each in self.problems)
        return max(codes, default=0)


def announced_on(sites: Sequence[Stored]) -> dict[SiteFiles, SiteFetches]:
    return {each.files: SiteFetches(each.site.url, each.store.visits.announcements()) for each in sites}


def record_visits(
    logs: Sequence[str], sites: dict[SiteFiles, SiteFetches], *, verifies: bool, dry_run: bool
) -> LogReading:
    """A bad log does not keep the others from being recorded."""
    reading, matcher = LogReading(), Matcher(list(sites.values()), verifies=verifies)
    read = [_read(name, matcher, reading) for name in _files(logs)]
    latest, days = max((log.latest for log in read), default=0), {day for log in read for day in log.days}
    matcher.check()
    for files, site in sites.items():
        with files.open(dry_run=dry_run) as store:
            new = store.visits.record(site.fetches())
            if latest:
                store.visits.note_known_until(min(latest, time()), days=days)
            uptake = store.visits.uptake(most=0, logged=True)
            reading.sites.append(SiteVisits(site.url, new, uptake, store.visits.count_announced() - uptake.announced))
    reading.impostors = matcher.addresses[Proof.FALSE]
    if unanswered := matcher.addresses[Proof.UNANSWERED]:
        reading.warnings.append(LogFault.DNS_SILENT(count=unanswered))
    elif reading.impostors and not matcher.addresses[Proof.GENUINE]:
        reading.warnings.append(LogFault.NO_CRAWLER_GENUINE(count=reading.impostors))
    if matcher.other_host and not any(any(site.fetches()) for site in sites.values()):
        reading.warnings.append(LogFault.OTHER_HOST(host=matcher.other_host[:100]))
    if not (reading.lines or reading.problems):
        reading.warnings.append(LogFault.LOGS_EMPTY())
    return reading


def _files(logs: Sequence[str]) -> Iterator[str]:
    """CloudFront and Cloudflare fill folders with small logs."""
    for name in dict.fromkeys(logs):
        if name != STANDARD_INPUT and Path(name).is_dir():
            yield from (str(path) for path in sorted(Path(name).rglob("[!.]*")) if path.is_file())
        else:
            yield name


def _read(name: str, matcher: Matcher, reading: LogReading) -> AccessLog:
    log, is_piped = AccessLog(matcher.paths), name == STANDARD_INPUT
    shown = "standard input" if is_piped else name
    try:
        with nullcontext(cast(BufferedReader, sys.stdin.buffer)) if is_piped else Path(name).open("rb") as stream:
            for engine, hit in log.claims(stream):
                matcher.add(engine, hit)
    except DAMAGE as error:
        why = getattr(error, "strerror", None)
        reading.problems.append(LogFault.LOG_UNREADABLE(log=shown, why=why) if why else LogFault.LOG_DAMAGED(log=shown))
    else:
        if log.unreadable and not log.readable:
            reading.problems.append(LogFault.NOT_A_LOG(log=shown))
    reading.lines += log.readable + log.unreadable
    reading.unreadable += log.unreadable
    return log
