"""One run on one site: what the spider and the three pipelines share."""

from asyncio import Lock
from collections.abc import Callable
from dataclasses import dataclass, field
from time import time

from indexwhen.pipelines.deciding.values import Policy
from indexwhen.pipelines.delivery.protocol import Account
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.running.audit_log import AuditLog, masked, printable, timestamp
from indexwhen.pipelines.running.observations import Observations
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.running.workers import Workers
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.values.outcomes import Event
from indexwhen.pipelines.values.reasons import Reason, code_of
from indexwhen.pipelines.values.site import Site

_MOST_MESSAGES = 20  # Of each kind, in a summary. The audit log has them all.


@dataclass
class Sample:
    """The stored pages that stand for the site. It is empty until a page has changed."""

    pages: dict[int, frozenset[int]] = field(default_factory=dict)  # What is true of each.
    facts: dict[int, int] = field(default_factory=dict)
    profile: bytearray = field(default_factory=bytearray)  # Pickled once, for the workers.
    learning: Lock = field(default_factory=Lock)


@dataclass
class Job:
    site: Site
    store: Store
    log: AuditLog
    summary: Summary
    rules: Rules
    account: Account | None  # None where nothing is ever sent, as for a build folder.
    policy: Policy
    secrets: tuple[str, ...] = ()
    clock: Callable[[], float] = time
    workers: Workers = field(default_factory=Workers)
    seen: Observations = field(default_factory=Observations)
    sample: Sample = field(default_factory=Sample)
    run: int = 0
    started: float = 0.0
    _said: set[int] = field(default_factory=set)

    def begin(self, deploy: str | None = None, *, named: bool = False, sweep: float | None = None) -> None:
        self.started = round(self.clock(), 3)
        self.run = self.log.run = self.summary.run = self.store.runs.start_run(self.started, deploy, named, sweep)
        self.store.begin(self.run, self.started, self.rules.digest)
        self.log.write(Event.RUN_STARTED, url=self.site.url, deploy=deploy)

    def finish(self) -> None:
        now, summary = self.clock(), self.summary
        summary.seconds = round(now - self.started, 2)
        self.count_backlog()
        self.store.runs.finish_run(self.run, now, summary.exit_code, summary.brief())
        self.log.write(Event.RUN_FINISHED, **summary.brief() | {"site": self.log.site})

    def is_key_page(self, url: str) -> bool:
        return self.site.is_key_page(url, self.policy.key_pages)

    def count_backlog(self) -> None:
        summary = self.summary
        summary.waiting, summary.held, *_ = self.store.outbox.backlog()
        due = self.store.outbox.next_due(self.account.resend_after) if self.account else None
        summary.next_try = timestamp(due) if due and due > self.clock() else None

    def warn(self, message: Reason | str) -> None:
        self._say(Event.WARNING, self.summary.warnings, message)

    def fail(self, message: Reason | str) -> None:
        """The run goes on, and ends with exit 1."""
        self._say(Event.PROBLEM, self.summary.problems, message)

    def _say(self, event: Event, messages: list[str], reason: Reason | str) -> None:
        message = printable(" ".join(masked(str(reason), self.secrets).split()))[:1000]
        code = code_of(reason)
        if (said := hash((event, message))) not in self._said:
            self._said.add(said)
            if len(messages) <= _MOST_MESSAGES:
                messages.append(message if len(messages) < _MOST_MESSAGES else "There are more in the audit log.")
                if code:
                    self.summary.codes[messages[-1]] = code
            self.log.write(event, message=message, code=code)
