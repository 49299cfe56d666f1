"""How a site stands now, and what a person should do about it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import compress

from indexwhen.explain.sites import Stored
from indexwhen.explain.words import sentence
from indexwhen.pipelines.store.records import Group, Post, Run

CONDITIONS = ("incident", "failing", "held", "attention", "ok")  # The most urgent first.

_REASONS = 5
_SILENCE = timedelta(days=8)  # Longer than a weekly schedule leaves between runs.
_LONG_WAIT = timedelta(days=1)


@dataclass(frozen=True)
class Status:
    site: str
    condition: str  # One of CONDITIONS.
    last_run: Run | None = None
    last_success: datetime | None = None
    last_sent: Post | None = None
    pages: int = 0
    waiting: int = 0
    waiting_since: datetime | None = None
    held: int = 0
    unreadable: int = 0
    unreadable_reasons: list[Group] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)


def never_run(url: str) -> Status:
    return Status(url, "attention", attention=["It has never been run: `indexwhen run` takes the baseline."])


def urgency(status: Status) -> int:
    return CONDITIONS.index(status.condition)


def status_of(stored: Stored) -> Status:
    journal, now = stored.journal, datetime.now(UTC)
    runs, backlog, unreadable = journal.runs(most=2), stored.store.outbox.backlog(), journal.unreadable()
    since = None if backlog.oldest is None else datetime.fromtimestamp(backlog.oldest, UTC)
    # While a run is under way, the one before it still has the last word.
    finished = next((run for run in runs if run.exit_code is not None), None)
    attention = list(finished.problems if finished else ()) if runs else never_run("").attention
    if len(runs) > 1 and not finished:
        attention.append("The last two runs did not finish: is something killing them, such as a time limit?")
    if runs and now - runs[0].started > _SILENCE:
        attention.append(f"There has been no run for {(now - runs[0].started).days:,} days: is the schedule working?")
    if backlog.error and not any(backlog.error in message for message in attention):
        attention.append(sentence(f"Delivery is failing: {backlog.error}"))
    elif since and now - since > _LONG_WAIT:
        attention.append("URLs have waited for more than a day: `indexwhen doctor` checks the key and its file.")
    if backlog.held:
        attention.append("Send the held changes with `indexwhen approve`, or drop them with `indexwhen discard`.")
    applies = (False, finished and finished.problems, backlog.held, attention, True)
    return Status(
        stored.site.url,
        next(compress(CONDITIONS, applies)),
        last_run=runs[0] if runs else None,
        last_success=journal.last_success(),
        last_sent=next(iter(journal.posts(most=1, accepted=True)), None),
        pages=stored.store.pages.count_live(),
        waiting=backlog.waiting,
        waiting_since=since,
        held=backlog.held,
        unreadable=sum(group.pages for group in unreadable),
        unreadable_reasons=unreadable[:_REASONS],
        attention=attention,
    )
