"""What the store tells people of."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from math import inf
from typing import Any, NamedTuple

from indexwhen.pipelines.running.summary import EXIT_HELD

_RESULTS = {None: "unfinished", 0: "done", EXIT_HELD: "held"}


class Span(NamedTuple):
    since: float | None = None
    until: float | None = None

    @property
    def bounds(self) -> dict[str, float]:
        return {"since": -inf if self.since is None else self.since, "until": inf if self.until is None else self.until}


ALWAYS = Span()
UNSENT_THEN = "unsent"  # In place of a fate, for a change that still waited or was held when a past period ended.


@dataclass(frozen=True)
class Run:
    id: int
    started: datetime
    result: str  # done, held, failed, or unfinished: still running, or killed.
    exit_code: int | None
    counts: dict[str, int]
    bytes_changed: int
    changed: int
    sent: int
    held: int
    site_wide: list[dict[str, Any]]
    warnings: list[str]
    problems: list[str]
    codes: dict[str, str]  # Of the warnings and problems, by their text.
    deploy: str | None
    named: bool  # It checked only the pages that were named.
    sweep: float | None
    causes: list[str]  # Their ids.


@dataclass(frozen=True)
class PastVerdict:
    at: datetime
    url: str
    outcome: str
    reason: str
    code: str | None = None
    deploy: str | None = None
    fate: str | None = None  # Of a change.
    fated_at: datetime | None = None
    fated_by: str | None = None


@dataclass(frozen=True)
class Post:
    at: datetime
    run: int | None
    endpoint: str
    urls: int
    status: int | None
    reply: str
    accepted: bool


@dataclass(frozen=True)
class Queued:
    """A change that waits or is held."""

    url: str
    reason: str
    queued: datetime
    held: bool
    not_before: datetime | None
    error: str | None


@dataclass(frozen=True)
class Group:
    """Pages that share a reason."""

    reason: str
    pages: int
    example: str
    code: str | None


class PageRecord(NamedTuple):
    """How a page stands. It has no outcome until a run reaches it."""

    id: int
    outcome: str | None
    reason: str | None
    since: datetime | None
    checked: datetime | None
    first_seen: datetime
    ignored: str | None  # Edits, as JSON.
    ignored_at: datetime | None
    code: str | None
    revision: str | None


class LastDelivery(NamedTuple):
    at: datetime
    outcome: str
    reason: str
    post: Post | None  # Submissions are pruned sooner than deliveries.


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def maybe(seconds: float | None) -> datetime | None:
    return None if seconds is None else moment(seconds)


def run_of(
    number: int,
    started: float,
    exit_code: int | None,
    summary: str | None,
    deploy: str | None,
    named: int,
    sweep: float | None,
) -> Run:
    facts = {name: value for name, value in json.loads(summary or "{}").items() if value is not None}
    return Run(
        number,
        moment(started),
        _RESULTS.get(exit_code, "failed"),
        exit_code,
        facts.get("counts", {}),
        **{name: facts.get(name, 0) for name in ("bytes_changed", "changed", "sent", "held")},
        **{name: facts.get(name, []) for name in ("site_wide", "warnings", "problems")},
        codes=facts.get("codes", {}),
        deploy=deploy,
        named=bool(named),
        sweep=sweep,
        causes=[each["id"] for each in facts.get("causes", ())],
    )
