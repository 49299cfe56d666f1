"""Whether the engines came for what they were told of."""

from dataclasses import dataclass
from datetime import datetime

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
    """Of the pages that were announced in a period, and before the logs end."""

    known_until: datetime
    announced: int
    engines: list[EngineUptake]
    missed: int
    missed_urls: list[str]
    has_logs: bool  # Without them, only Google's visits are known.


def visits_to(visits: Visits, url: str) -> list[EngineVisit]:
    return [EngineVisit(engine, moment(at), delay) for engine, at, delay in visits.of(url)]


def who_came(visits: Visits, url: str, sent: datetime) -> str:
    """Empty if nobody has looked since it was sent."""
    if came := visits.of(url):
        return " ".join(f"{each.engine} fetched it {lasting(each.delay)} later." for each in came)
    end = moment(visits.known_until() or 0)
    return f"No engine had fetched it by {clock(end)}." if end > sent else ""


def fetched_in(visits: Visits, span: Span) -> Fetched | None:
    """None if nobody has looked."""
    logs_end = visits.known_until()
    if not (end := max(logs_end or 0, visits.known_until("google") or 0)):
        return None
    # A log's times are whole seconds.
    uptake = visits.uptake(span.bounds["since"], min(span.bounds["until"], end + 1), _MISSED)
    return Fetched(moment(end), *uptake, has_logs=logs_end is not None)
