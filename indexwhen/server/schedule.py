"""Decide what a site needs next, and when. Nothing here reads a clock or a file."""

from dataclasses import dataclass
from enum import StrEnum

from indexwhen.config.options import Config
from indexwhen.pipelines.outcomes import Outcome
from indexwhen.pipelines.store.standing import Standing
from indexwhen.pipelines.store.triggers import Pending
from indexwhen.pipelines.summary import Summary

_MOST_SETTLES = 10  # A stream of hooks cannot put off their run for ever.
_LONGEST_CRAWL_WAIT, _LONGEST_DELIVERY_WAIT = 6 * 3600, 3600


class Reason(StrEnum):
    BASELINE = "baseline"
    DEPLOY = "deploy"
    RECHECK = "recheck"
    SCHEDULE = "schedule"
    OUTBOX = "outbox"


@dataclass
class BackOff:
    first: float
    longest: float
    failures: int = 0
    until: float = 0.0

    def note(self, now: float, *, failed: bool) -> None:
        self.until = now + min(self.first * 2 ** min(self.failures, 20), self.longest) if failed else 0
        self.failures = self.failures + 1 if failed else 0


class Schedule:
    def __init__(self, config: Config) -> None:
        self.config = config
        self._crawls = BackOff(max(2 * config.settle, 1), _LONGEST_CRAWL_WAIT)
        self._deliveries = BackOff(max(min(config.resend_after, 60), 1), _LONGEST_DELIVERY_WAIT)
        self._last_started = 0.0
        self._has_read_site = self._has_tried_outbox = False

    def next(self, standing: Standing, new: Pending | None, seen: Pending | None) -> tuple[float, Reason] | None:
        """`new` triggers have had no run yet, and `seen` ones wait for the later look."""
        config, retry = self.config, self._crawls.until
        due = []
        # Without a baseline, the first deploy's edits would become one, and never be sent.
        if not (standing.last_success or self._has_read_site):
            due.append((retry, Reason.BASELINE))
        if new:
            settled = min(new.last + config.settle, new.first + _MOST_SETTLES * config.settle)
            # A new deploy may be the cure for a failure, so it does not wait out the back-off.
            due.append((settled if new.last > self._last_started else max(settled, retry), Reason.DEPLOY))
        elif seen and config.recheck_after:
            due.append((max(seen.last + config.recheck_after, retry), Reason.RECHECK))
        if config.every:
            due.append((max(standing.last_started, self._last_started) + config.every, Reason.SCHEDULE))
        if config.key and standing.next_due is not None:
            # The server may have been restarted with a new key, which need not wait out the old one's refusals.
            due.append((max(standing.next_due, self._deliveries.until) if self._has_tried_outbox else 1, Reason.OUTBOX))
        return min(due, default=None)

    def note_crawl(self, summary: Summary, started: float, now: float) -> None:
        self._last_started = started
        self._has_read_site |= has_read_site(summary)
        self._crawls.note(now, failed=not has_read_site(summary))

    def note_outbox(self, standing: Standing, now: float) -> None:
        """Rows that were due and stay so, as when the key file is missing, must not be tried without a pause."""
        self._has_tried_outbox = True
        self._deliveries.note(now, failed=standing.next_due is not None and standing.next_due <= now)


def has_read_site(summary: Summary) -> bool:
    """Whether the crawl did its part. A failure to deliver is the outbox's to retry."""
    return not summary.problems or bool(summary.complete and summary.pages and not summary.counts.get(Outcome.UNKNOWN))
