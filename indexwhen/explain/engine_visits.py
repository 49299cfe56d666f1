"""Whether the engines came for what they were told of."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from indexwhen.explain.words import clock, lasting
from indexwhen.pipelines.store.rows import Span, moment
from indexwhen.pipelines.store.visits import EngineUptake, Visits

_MISSED = 50


@dataclass(frozen=True)
class EngineVisit:
    engine: str
    at: datetime
    delay: float


@dataclass(frozen=True)
class Fetched:
    """Of the pages that were announced in a period, as far as the logs cover it."""

    known_until: datetime
    announced: int
    engines: list[EngineUptake]
    missed: int
    missed_urls: list[str]
    has_logs: bool  # Without them, only Google's visits are known.
    unknown: int  # The other pages that were announced in the period.
    days: list[str]  # Each stretch that the logs cover, in UTC.


def visits_to(visits: Visits, url: str) -> list[EngineVisit]:
    return [EngineVisit(engine, moment(at), delay) for engine, at, delay in visits.of(url)]


def who_came(visits: Visits, url: str, sent: datetime) -> str:
    """Empty if nobody has looked since it was sent."""
    if came := visits.of(url):
        return " ".join(f"{each.engine} fetched it {lasting(each.delay)} later." for each in came)
    if end := visits.logged_until(sent.timestamp()):
        return f"No engine had fetched it by {clock(moment(end).astimezone(sent.tzinfo))}."
    is_passed_over = (visits.known_until() or 0) > sent.timestamp()
    return "Whether an engine came is not known: no log of that day was read." if is_passed_over else ""


def fetched_in(visits: Visits, span: Span) -> Fetched | None:
    """None if nobody has looked."""
    since, until, logs_end = span.bounds["since"], span.bounds["until"], visits.known_until()
    if not (end := min(until, logs_end or visits.known_until("google") or 0)):
        return None
    # A log's times are whole seconds.
    uptake = visits.uptake(since, min(until, end + 1), _MISSED, by=until, logged=bool(logs_end))
    unknown = visits.count_announced(since, until) - uptake.announced
    days = _stretches([moment(start).date() for start in visits.logged_days(since, until)])
    return Fetched(moment(end), *uptake, has_logs=bool(logs_end), unknown=unknown, days=days)


def _stretches(days: list[date]) -> list[str]:
    known, one = set(days), timedelta(days=1)
    firsts, lasts = ([day for day in days if day + step not in known] for step in (-one, one))
    return [
        " to ".join(f"{day.day} {day:%b %Y}" for day in sorted({*ends})) for ends in zip(firsts, lasts, strict=True)
    ]
