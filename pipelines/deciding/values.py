"""What the decision is given, and what it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from indexwhen.pipelines.values.outcomes import Decider, Fate, Outcome, State
from indexwhen.pipelines.values.reasons import Code, Reason

REMOVAL = "address"  # The place of the causes for which a page is removed. They make a wave together.


@dataclass(frozen=True)
class Policy:
    """The settings that say what is sent at once, and what waits for a person."""

    hold: bool
    share: float
    least: int
    most: int
    watches: bool  # For incidents. Without it, as for the ledger of `stamp`, changes only move dates.
    key_pages: tuple[str, ...]
    send_on: tuple[str, ...]

    def is_wave(self, changes: int, known: int) -> bool:
        return changes > self.most or (changes >= self.least and changes > known * self.share)


class Trouble(Code):
    """The kinds of incident, as what their pages do."""

    NOINDEX = "turned noindex"
    GONE = "turned 404 or 410"
    REDIRECT = "turned into a redirect"
    CANONICAL = "named another address as canonical"
    FAILING = "began to answer with a server error"
    DISALLOWED = "became disallowed by robots.txt"
    NOTICE = "turned blank, or into one and the same notice"
    MOVED = "turned into a redirect to another host"


class Stance(StrEnum):
    """What is done about a page in an incident."""

    HELD = "held"
    WATCHED = "watched"  # Nothing is held, and it is no removal that could be sent.
    SENT = "sent"
    DROPPED = "dropped"


class Member(NamedTuple):
    """A page's part in an incident, which it keeps until it is back."""

    incident: str
    stance: Stance
    is_accepted: bool = False  # The store has taken the trouble for the page's real state.

    @property
    def is_answered(self) -> bool:
        return self.stance in (Stance.SENT, Stance.DROPPED)


class Incident(NamedTuple):
    id: str
    kind: str
    started: float
    pages: int = 0
    examples: tuple[str, ...] = ()
    reason: str = ""  # Of the first example.
    is_exact: bool = True  # False while only a part of the site has been looked at.


class Mention(NamedTuple):
    """A cause, as far as the decision needs it."""

    id: str
    place: str = ""
    counts: bool = True
    is_broad: bool = False
    headline: str = ""


class Unsent(NamedTuple):
    """An earlier change of a page that still waits or is held."""

    id: int
    fate: Fate
    fingerprint: str | None  # The page's before it.
    drift: int
    is_firm: bool  # A receiver may have heard of it, or it stands for others too, so it cannot be undone.


class Finding(NamedTuple):
    """What a run found of a page that changed, is in trouble, or was."""

    page: int
    url: str
    outcome: Outcome
    state: State = State.LIVE
    was: State = State.LIVE
    fingerprint: str | None = None
    drift: int = 0  # The sum of its edits. That of an edit and its reversal is 0.
    causes: tuple[Mention, ...] = ()
    unsent: tuple[Unsent, ...] = ()  # The latest first.
    is_listed: bool = True
    is_witness: bool = False  # It was fetched only as evidence.
    trouble: str | None = None  # The id of a `Trouble`.
    is_fresh: bool = True  # That trouble began lately.
    member: Member | None = None
    had: str | None = None  # The trouble of that incident.
    behind: str | None = None  # The trouble of a page that now leads to it.


@dataclass(frozen=True)
class Standing:
    """What earlier runs and people have left open or settled."""

    now: float
    known: int  # Live pages.
    is_whole: bool = True  # Whether the run has seen them all.
    incidents: Mapping[str, Incident] = field(default_factory=dict)  # By kind: the open ones, and those that start.
    held: frozenset[str] = frozenset()  # Causes.
    answers: Mapping[str, str] = field(default_factory=dict)  # Those given for good, by cause.


class Decision(NamedTuple):
    """`None` for `outcome` leaves the page to a later run, as if it had not been seen."""

    page: int
    outcome: Outcome | None
    fate: Fate | None = None  # Of its change, if it has one.
    by: Decider = Decider.RUN
    reason: Reason | None = None  # In place of the verdict's.
    remark: Reason | None = None  # To follow the verdict's reason.
    accept: bool | None = None  # In place of the verdict's say on whether this version is stored.
    excused: tuple[str, ...] = ()  # Causes that the settings or an answer take away.
    cause: Mention | None = None  # One that it is given,
    is_only_cause: bool = False  # perhaps in place of its own.
    member: Member | None = None  # Its part in an incident from now on.
    undone: tuple[Unsent, ...] = ()
    is_settled: bool = False  # It has had its answer, and is no part of any wave.
