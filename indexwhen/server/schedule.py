"""Decide what a site needs next, and when. Nothing here reads a clock or a file."""

from dataclasses import dataclass
from enum import StrEnum

from indexwhen.config.options import Config
from indexwhen.pipelines.dating.moments import HOUR, MINUTE
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store.standing import Standing
from indexwhen.pipelines.store.triggers import Pending
from indexwhen.pipelines.values.outcomes import Outcome

_MOST_SETTLES = 10  # A stream of hooks cannot put off their run for ever.
_LONGEST_CRAWL_WAIT, _LONGEST_DELIVERY_WAIT = 6 * HOUR, HOUR
_RUNS_IN_A_SWEEP, _LONGEST_SWEEP_STEP = 10, 10 * MINUTE


class RunKind(StrEnum):
    BASELINE = "baseline"
    DEPLOY = "deploy"
    RECHECK = "recheck"
    SCHEDULE = "schedule"
    OUTBOX = "outbox"
    PAGES = "pages"
    PAGES_AGAIN = "pages_again"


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

    def has_baseline(self, standing: Standing) -> bool:
        """Without one, the edits that a hook announces would become the baseline, and never be sent."""
        return bool(standing.last_success or self._has_read_site)

    def next(self, standing: Standing, new: Pending | None, seen: Pending | None) -> tuple[float, RunKind] | None:
        """`new` deploys have had no run yet, and `seen` ones wait for the later look."""
        config, retry = self.config, self._crawls.until
        due = []
        if not self.has_baseline(standing):
            due.append((retry, RunKind.BASELINE))
        if new:
            settled = min(new.last + config.settle, new.first + _MOST_SETTLES * config.settle)
            # A new deploy may be the cure for a failure, so it does not wait out the back-off.
            due.append((settled if new.last > self._last_started else max(settled, retry), RunKind.DEPLOY))
        elif seen and config.recheck_after:
            due.append((max(seen.last + config.recheck_after, retry), RunKind.RECHECK))
        if every := interval(config):
            due.append((max(standing.last_started, self._last_started) + every, RunKind.SCHEDULE))
        if standing.next_due is not None:
            # The server may have been restarted with a new key, which need not wait out the old one's refusals.
            retry = max(standing.next_due, self._deliveries.until) if self._has_tried_outbox else 1
            due.append((retry, RunKind.OUTBOX))
        return min(due, default=None)

    def note_crawl(self, summary: Summary, started: float, now: float) -> None:
        self._last_started = started
        self._has_read_site |= has_read_site(summary)
        self._crawls.note(now, failed=not has_read_site(summary))

    def note_outbox(self, standing: Standing, now: float) -> None:
        """Rows that were due and stay so, as when the key file is missing, must not be tried without a pause."""
        self._has_tried_outbox = True
        self._deliveries.note(now, failed=standing.next_due is not None and standing.next_due <= now)


def interval(config: Config) -> float | None:
    """A sweep is a promise, so it brings a schedule with it."""
    if not config.sweep:
        return config.every
    return (
        min(config.every, config.sweep) if config.every else min(config.sweep / _RUNS_IN_A_SWEEP, _LONGEST_SWEEP_STEP)
    )


def has_read_site(summary: Summary) -> bool:
    """Whether the crawl did its part. A failure to deliver is the outbox's to retry."""
    return not summary.problems or bool(summary.complete and summary.pages and not summary.counts.get(Outcome.UNKNOWN))
