"""The waits, and the reports of them, that every receiver gets."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from threading import Lock
from typing import TYPE_CHECKING

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.delivery.codes import Notice, Setback
from indexwhen.pipelines.delivery.protocol import Account, Receiver, retry_after
from indexwhen.pipelines.running.audit_log import masked, printable, timestamp
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.outbox import LONGEST_WAIT, Backlog
from indexwhen.pipelines.values.reasons import Reason

if TYPE_CHECKING:
    from indexwhen.pipelines.delivery.web import Answer

STUCK_AFTER = DAY
_FIRST_WAIT, _LONGEST_BACK_OFF = 60, 6 * 3600


@dataclass(frozen=True)
class Round:
    """One delivery to all receivers. Each has a thread, and holds the `turn` at the job except while it is `away`."""

    job: Job
    account: Account
    is_stopped: Callable[[], bool]
    lock: Lock = field(default_factory=Lock)

    @contextmanager
    def away(self) -> Iterator[None]:
        self.lock.release()
        try:
            yield
        finally:
            self.lock.acquire()


class Courier:
    """Serves one receiver."""

    receiver: str  # As a sentence names it.
    cure: str  # For a stuck outbox.

    def __init__(self, this_round: Round, receiver: Receiver) -> None:
        self.round, self.job, self.account = this_round, this_round.job, this_round.account
        self.queue = self.job.store.outbox.queues[receiver]
        self.has_spoken = False  # Of a failure in this round.

    def run(self) -> None:
        raise NotImplementedError

    def prepare(self, name: str, *settings: object) -> None:
        """New settings are the cure for a refusal, so they do not wait out the old ones' back-off."""
        digest, facts = sha256(repr(settings).encode()).hexdigest()[:8], self.job.store.facts
        self.queue.mend_times(self.job.clock())
        if facts.get(name) != digest:
            self.queue.forget_waits()
            facts.set(name, digest)

    @property
    def is_paused(self) -> bool:
        now = self.job.clock()
        return now < self.queue.paused_until(now)

    def next_try(self, attempts: int, answer: "Answer | None" = None) -> float:
        """A `Retry-After` of more than a day is a mistake, and is passed over."""
        now = self.job.clock()
        asked = retry_after(answer.retry_after, now) if answer else None
        if asked is not None and asked <= LONGEST_WAIT:
            return now + asked
        return now + min(min(self.account.resend_after, _FIRST_WAIT) * 2.0 ** min(attempts, 20), _LONGEST_BACK_OFF)

    def setback(self, answer: "Answer", *, needs_a_person: bool) -> Reason:
        code = Setback.RECEIVER_DECLINED if answer.status else Setback.RECEIVER_SILENT
        return (Setback.RECEIVER_MISSET if needs_a_person else code)(receiver=self.receiver, reply=answer)

    def defer(self, urls: Iterable[str], why: Reason, until: float | None = None) -> None:
        """With no `until`, the receiver was not tried, and the next run may try it."""
        now = self.job.clock()
        self.queue.defer(urls, self.shown(str(why)), why.code.id, now, until or now, tried=until is not None)

    def shown(self, text: str) -> str:
        return printable(masked(text, self.job.secrets))

    def say(self, message: Reason, *, needs_a_person: bool = False) -> None:
        self.has_spoken = True
        (self.job.fail if needs_a_person else self.job.warn)(message)

    def say_deferred(self, answer: "Answer", until: float) -> None:
        self.say(Notice.DELIVERY_DEFERRED(until=timestamp(until), receiver=self.receiver, reply=answer))

    def report_backlog(self) -> None:
        backlog = self.queue.backlog()
        error = (backlog.error or "").rstrip(".")
        if backlog.failing_since and self.job.clock() - backlog.failing_since > STUCK_AFTER:
            self.job.fail(Notice.OUTBOX_STUCK(since=timestamp(backlog.failing_since), error=error, cure=self.cure))
        elif backlog.waiting and not self.has_spoken:
            self.report_wait(backlog, error)

    def report_wait(self, backlog: Backlog, error: str) -> None:
        """Nothing was tried in this run, so a fault that needs a person still does."""
        if error:
            self.say(
                Notice.DELIVERY_WAITS(error=error), needs_a_person=backlog.error_code == Setback.RECEIVER_MISSET.id
            )
        elif self.is_paused:
            self.say(Notice.DELIVERY_PAUSED(receiver=self.receiver))
