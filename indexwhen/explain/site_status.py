"""How a site stands now, and what a person should do about it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import compress
from time import time

from indexwhen.cli.output import counted
from indexwhen.explain.cause_facts import ShownCause, headline, incident_advice, shown, with_examples
from indexwhen.explain.noise import NoisyPage, noisy_pages
from indexwhen.explain.sites import Stored
from indexwhen.explain.words import lasting, sentence
from indexwhen.pipelines.deciding.closures import recent_closures
from indexwhen.pipelines.store.outbox import Backlog
from indexwhen.pipelines.store.past_causes import PastIncident
from indexwhen.pipelines.store.plans import LAST_PLAN, PLANNED_PAGES
from indexwhen.pipelines.store.rows import ALWAYS, Group, Post, Run, maybe

CONDITIONS = ("incident", "failing", "held", "attention", "ok")  # The most urgent first.

_REASONS = 5
_HELD, _IGNORED = 50, 20  # Causes.
_SILENCE = timedelta(days=8)  # Longer than a weekly schedule leaves between runs.
_LONG_WAIT = timedelta(days=1)
_NEVER_RUN = "It has never been run: `indexwhen run` takes the baseline."
NO_KEY = "There is no IndexNow key, so no engine is told of any change: `indexwhen init` makes one."


@dataclass(frozen=True)
class Promise:
    """A sweep's: that every page is checked at least once in its duration."""

    seconds: float
    kept: bool
    overdue: int

    def __str__(self) -> str:
        within = f"within {lasting(self.seconds)}"
        return (
            f"every page was checked {within}" if self.kept else f"{counted(self.overdue, 'page')} not checked {within}"
        )


@dataclass(frozen=True)
class Status:
    site: str
    condition: str  # One of CONDITIONS.
    last_run: Run | None = None  # A check of named pages counts only if there has been no other.
    last_success: datetime | None = None
    last_sent: Post | None = None
    pages: int = 0
    waiting: int = 0
    waiting_since: datetime | None = None
    held: int = 0
    unreadable: int = 0
    unreadable_reasons: list[Group] = field(default_factory=list)
    sweep: Promise | None = None
    incidents: list[PastIncident] = field(default_factory=list)
    causes: list[ShownCause] = field(default_factory=list)  # Held, and then ignored.
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # What needs attention, besides incidents and holds.
    attention: list[str] = field(default_factory=list)
    noisy: list[NoisyPage] = field(default_factory=list)  # The pages that are sent most often.

    @property
    def headline(self) -> str:
        """The first thing that needs attention, in short."""
        if self.incidents:
            return sentence(headline(self.incidents[0]))
        return (
            f"{counted(self.held, 'URL')} held for a decision."
            if self.condition == "held"
            else "".join(self.faults[:1])
        )


def never_run(url: str) -> Status:
    return Status(url, "attention", faults=[_NEVER_RUN], attention=[_NEVER_RUN])


def urgency(status: Status) -> int:
    return CONDITIONS.index(status.condition)


def status_of(stored: Stored, *, brief: bool = False, can_send: bool | None = None) -> Status:
    """With `brief`, only what a site's row needs. Unless `can_send` is known, the site's runs are believed."""
    past_runs, past_causes = stored.past_runs, stored.past_causes
    runs, backlog = past_runs.runs(most=2, named=False) or past_runs.runs(most=2), stored.store.outbox.backlog()
    incidents, unreadable = past_causes.open_incidents(), [] if brief else past_runs.unreadable()
    causes = (
        [] if brief else past_causes.causes("held", ALWAYS, _HELD) + past_causes.causes("ignored", ALWAYS, _IGNORED)
    )
    # While a run is under way, the one before it still has the last word.
    finished = next((run for run in runs if run.exit_code is not None), None)
    problems = finished.problems if finished else []
    has_plans = stored.store.facts.get(LAST_PLAN)  # A site whose deploys send their own plans needs no runs.
    if can_send is None:
        can_send = bool(stored.config and stored.config.key) or past_runs.has_had_receiver()
    faults = [
        *problems,
        *[NO_KEY] * (bool(runs) and not can_send),
        *(_schedule_faults(runs) if runs or not has_plans else ()),
        *_delivery_faults(backlog, problems),
    ]
    faults += [message for _, message in recent_closures(stored.store, time()).values()]
    seconds = past_runs.last_sweep() or (stored.config.sweep if stored.config else None)
    pages, overdue = past_runs.census(time() - seconds if seconds else 0)
    sweep = Promise(seconds, not overdue, overdue) if seconds else None
    if sweep and not sweep.kept:
        faults.append(f"The sweep's promise is not kept, with {sweep}: run more often, or for longer.")
    in_waves = backlog.held - sum(each.held for each in incidents)
    holds = [_hold(in_waves, past_causes.count_held_causes(), has_incident=bool(incidents))] if in_waves else []
    return Status(
        stored.site.url,
        next(compress(CONDITIONS, (incidents, problems, holds, faults, True))),
        last_run=runs[0] if runs else None,
        last_success=past_runs.last_success(),
        last_sent=next(iter(past_runs.posts(most=1, accepted=True)), None),
        pages=pages or int(stored.store.facts.time(PLANNED_PAGES)),
        waiting=backlog.waiting,
        waiting_since=maybe(backlog.oldest),
        held=backlog.held,
        unreadable=sum(group.pages for group in unreadable),
        unreadable_reasons=unreadable[:_REASONS],
        sweep=sweep,
        incidents=incidents,
        causes=shown(past_runs, causes),
        warnings=runs[0].warnings if runs else [],
        faults=faults,
        attention=[*(f"{with_examples(each)}. {incident_advice(each)}" for each in incidents), *faults, *holds],
        noisy=[] if brief else noisy_pages(stored.store),
    )


def _hold(urls: int, causes: int, *, has_incident: bool) -> str:
    which = " --cause ID" * has_incident  # Without it, the incident would be answered too.
    return (
        f"{counted(causes, 'cause')} {'holds' if causes == 1 else 'hold'} {counted(urls, 'URL')}. "
        f"Send the held changes with `indexwhen approve{which}`, or drop them with `indexwhen discard{which}`."
    )


def _schedule_faults(runs: list[Run]) -> Iterator[str]:
    if not runs:
        yield _NEVER_RUN
    elif (silence := datetime.now(UTC) - runs[0].started) > _SILENCE:
        yield f"There has been no run for {silence.days:,} days: is the schedule working?"
    if len(runs) > 1 and all(run.exit_code is None for run in runs):
        yield "The last two runs did not finish: is something killing them, such as a time limit?"


def _delivery_faults(backlog: Backlog, problems: list[str]) -> Iterator[str]:
    if backlog.error and not any(backlog.error in message for message in problems):
        yield sentence(f"Delivery is failing: {backlog.error}")
    elif (since := maybe(backlog.oldest)) and datetime.now(UTC) - since > _LONG_WAIT:
        yield "URLs have waited for more than a day: `indexwhen doctor` checks the key and its file."
