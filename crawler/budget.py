"""When a run stops asking for pages: at --max-time, or before the site's allowance of requests is spent."""

from math import inf
from time import monotonic

from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.pipelines.running.observations import Observations
from indexwhen.pipelines.store.facts import SiteFacts
from indexwhen.pipelines.values.outcomes import Outcome
from indexwhen.pipelines.values.reasons import Code, Reason


class Unvisited(Code):
    TOO_MANY_HOPS = "it redirects too many times"
    ALLOWANCE_SPENT = "the site allows only so many requests (429); the next run starts with it"
    OUT_OF_TIME = "--max-time ran out; the next run starts with it"


class CrawlBudget:
    def __init__(self, fetcher: Fetcher, seen: Observations, facts: SiteFacts) -> None:
        self.fetcher, self.seen, self.facts = fetcher, seen, facts
        self.asked = 0  # Pages that have been answered.
        self.began = self.visits_began = monotonic()
        self._max_time = fetcher.config.max_time
        self._allowance = facts.time("allowance") or inf  # As many as the site let the last run ask for.

    @property
    def apply(self) -> bool:
        return bool(self._max_time) or self._allowance < inf

    def is_over(self) -> bool:
        """Never before the first answer: however short --max-time is, each run gets further."""
        if self.fetcher.halted or self._is_allowance_spent():
            return True
        if not (self._max_time and self.asked):
            return False
        now = monotonic()
        for_verdict = 2 * self.seen.staged * (now - self.visits_began) / self.asked
        return now + for_verdict > max(self.began + 0.9 * self._max_time, self.visits_began + 0.25 * self._max_time)

    def why_unvisited(self) -> tuple[Outcome, Reason]:
        if self.fetcher.halted or not self.is_over():
            return Outcome.UNKNOWN, self.fetcher.halted or Unvisited.TOO_MANY_HOPS()
        return Outcome.POSTPONED, Unvisited.ALLOWANCE_SPENT() if self._is_allowance_spent() else Unvisited.OUT_OF_TIME()

    def remember(self) -> None:
        """Keep for the next run what the site has asked."""
        if self.fetcher.not_before:
            self.facts.set("site_not_before", self.fetcher.not_before)
        if self.fetcher.not_before or self._allowance < inf:
            self.facts.set("allowance", self.asked if self.fetcher.not_before else 0)

    def _is_allowance_spent(self) -> bool:
        """A run that the site cuts off can confirm no change, so the next one stops in time for its second looks."""
        return self.asked + 3 * self.seen.staged > 0.5 * self._allowance
