"""The facts of the report. Every list is cut to a fixed length, so its size does not grow with the site's."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from math import ceil
from time import time

from indexwhen.crawler.links.codes import Linking
from indexwhen.crawler.run_summary import Remark
from indexwhen.explain.cause_facts import ShownCause, shown
from indexwhen.explain.changes import PastChange, latest_changes
from indexwhen.explain.edit_marks import Piece, word_diff
from indexwhen.explain.engine_visits import Fetched, fetched_in
from indexwhen.explain.signal_facts import RobotsChange, SignalChange, robots_changes, signal_changes
from indexwhen.explain.site_status import Status, status_of
from indexwhen.explain.sites import Stored
from indexwhen.explain.words import in_zone, period
from indexwhen.pipelines.dating.honesty import Fault
from indexwhen.pipelines.store.former_addresses import Answering
from indexwhen.pipelines.store.ledger import Ledger
from indexwhen.pipelines.store.past_causes import PastIncident
from indexwhen.pipelines.store.rows import Group, Post, Queued, Run, Span, maybe, moment

_COLUMNS = 14  # As many as a phone can show.
_CHANGES, _FEWEST_CHANGES = 500, 10  # Several sites share the first.
_LISTED = 10
# Pages that the sitemap lacks are read from the store, since a run names each only once.
_NO_PROBLEMS = (Remark.UNMATCHED_SELECTOR.id, Linking.FOUND_BY_LINKS.id, Linking.NOT_IN_SITEMAP.id)
_TIMELINE = 30  # Incidents, and changes of signals.


@dataclass(frozen=True)
class Column:
    """One run, or several in a row."""

    first: datetime
    last: datetime
    runs: int
    bytes_changed: int
    changed: int
    sent: int


@dataclass(frozen=True)
class SiteWide:
    at: datetime
    reason: str
    pages: int
    places: list[str]
    example: str
    diff: list[Piece]


@dataclass(frozen=True)
class ReportedProblem:
    message: str
    runs: int
    last: datetime
    code: str | None
    is_error: bool
    is_current: bool  # Whether the last finished run still had it.


@dataclass(frozen=True)
class FalseDateExample:
    url: str
    lastmod: str
    changed: datetime | None


@dataclass(frozen=True)
class FalseDates:
    fault: str
    pages: int
    examples: list[FalseDateExample]


@dataclass(frozen=True)
class Report:
    site: str
    since: datetime | None
    until: datetime | None
    end: datetime  # Of the period, or now if that is sooner.
    zone: str
    status: Status | None
    is_past: bool  # The period is over, so all is told as it stood at its end, and there is no `status`.
    sent: int
    total: Column | None
    chart: list[Column]
    changes: list[PastChange]
    incidents: list[PastIncident]
    signal_changes: list[SignalChange]
    robots_changes: list[RobotsChange]
    ignored: list[ShownCause]
    fetched: Fetched | None
    site_wide: list[SiteWide]  # Ignored edits from before the causes that are still kept.
    site_wide_total: int
    held: list[Queued]
    problems: list[ReportedProblem]
    dead: list[Group]
    false_dates: list[FalseDates]
    former_addresses: list[Answering]


def reports_of(sites: list[Stored], since: str | None, until: str | None) -> list[Report]:
    """For one file. The period is as it was typed, and is read in each site's own zone."""
    most_changes = max(_FEWEST_CHANGES, _CHANGES // len(sites))
    return [in_zone(_report(each, period(since, until, each.zone), most_changes), each.zone) for each in sites]


def _report(stored: Stored, span: Span, most_changes: int) -> Report:
    past_runs, past_causes, now = stored.past_runs, stored.past_causes, time()
    runs, posts = past_runs.runs(span), past_runs.posts(span, accepted=True)
    end, is_past = moment(min(span.bounds["until"], now)), span.bounds["until"] < now
    chart = _chart(runs[::-1], posts)
    incidents = past_causes.incidents_in(span, _TIMELINE)
    # A cause shows only how it stands now, whereas a run's summary never changes.
    kept = set() if is_past else past_causes.cause_ids()
    events = [(run, event) for run in runs if kept.isdisjoint(run.causes) for event in run.site_wide]
    return Report(
        stored.site.url,
        maybe(span.since),
        maybe(span.until),
        end,
        str(stored.zone),
        None if is_past else status_of(stored),
        is_past,
        sum(post.urls for post in posts),
        _total(chart) if chart else None,
        chart,
        latest_changes(past_runs, span, most_changes, is_past=is_past),
        [_as_it_stood(stored, each, end, runs) for each in incidents] if is_past else incidents,
        signal_changes(past_causes.signal_changes(span, _TIMELINE)),
        robots_changes(past_causes, span, _LISTED),
        [] if is_past else shown(past_runs, past_causes.causes("ignored", span, _LISTED)),
        fetched_in(stored.store.visits, span),
        [
            SiteWide(
                run.started,
                event["reason"],
                event["pages"],
                event["places"],
                event["example"]["url"],
                word_diff(event["example"]["old"], event["example"]["new"]),
            )
            for run, event in events[:_LISTED]
        ],
        len(events),
        [] if is_past else past_runs.held(_LISTED),
        _problems(runs) + ([] if is_past else _unlisted(stored)),
        [] if is_past else past_runs.dead()[:_LISTED],
        [] if is_past else _false_dates(stored),
        [] if is_past else stored.store.former_addresses.tally(),
    )


def _as_it_stood(stored: Stored, incident: PastIncident, end: datetime, runs: list[Run]) -> PastIncident:
    """One that outlasted the period has the pages that it had had by then, and no ending."""
    if incident.ended and incident.ended <= end:
        return incident
    incident = replace(incident, ended=None, ending=None, held=0)
    last_run = max((run.id for run in stored.past_runs.runs(Span(until=end.timestamp()), 1)), default=0)
    pages, some = stored.past_causes.members_by(incident.id, last_run)
    if not some:  # It began before its pages were recorded.
        return incident
    is_exact = any(run.started >= incident.started and not (run.named or run.sweep) for run in runs)
    examples = [url for url, _ in some]
    return replace(incident, pages=pages, most_pages=pages, examples=examples, reason=some[0][1], is_exact=is_exact)


def _chart(runs: list[Run], posts: list[Post]) -> list[Column]:
    """What was sent between runs, as by the server, counts with the run before."""
    size = ceil(len(runs) / _COLUMNS) or 1
    columns = []
    for end in range(len(runs), 0, -size):
        some = runs[max(0, end - size) : end]
        mine = [post for post in posts if post.at >= some[0].started or end <= size]
        posts = posts[len(mine) :]
        bytes_changed, changed = sum(run.bytes_changed for run in some), sum(run.changed for run in some)
        sent = sum(post.urls for post in mine)
        columns.append(Column(some[0].started, some[-1].started, len(some), bytes_changed, changed, sent))
    return columns[::-1]


def _total(chart: list[Column]) -> Column:
    sums = (sum(getattr(each, name) for each in chart) for name in ("runs", "bytes_changed", "changed", "sent"))
    return Column(chart[0].first, chart[-1].last, *sums)


def _problems(runs: list[Run]) -> list[ReportedProblem]:
    finished = [run for run in runs if run.exit_code is not None and not run.named]
    counts = Counter(message for run in finished for message in (*run.problems, *run.warnings))
    found: dict[str, ReportedProblem] = {}
    for run in finished:
        # A warning that has passed is of no more use to anyone; an error explains a gap in the chart.
        for message in (*run.problems, *(run.warnings if run is finished[0] else ())):
            if message not in found and run.codes.get(message) not in _NO_PROBLEMS and len(found) < 2 * _LISTED:
                is_error = message in run.problems
                found[message] = ReportedProblem(
                    message, counts[message], run.started, run.codes.get(message), is_error, run is finished[0]
                )
    return list(found.values())


def _unlisted(stored: Stored) -> list[ReportedProblem]:
    code = Linking.NOT_IN_SITEMAP
    return [
        ReportedProblem(str(code(url=url, linked_from=source)), 1, moment(at), code.id, False, True)
        for url, source, at in stored.store.unlisted.named(_LISTED)
    ]


def _false_dates(stored: Stored) -> list[FalseDates]:
    found = Ledger(stored.store.db).false_dates()
    groups = []
    for fault in Fault:
        if pages := [each for each in found if each.fault == fault]:
            examples = [
                FalseDateExample(url, lastmod[:100], datetime.fromtimestamp(changed, UTC) if changed else None)
                for url, _, lastmod, changed in pages[:_LISTED]
            ]
            groups.append(FalseDates(fault, len(pages), examples))
    return groups
