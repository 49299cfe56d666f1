"""One run, from the sitemaps to the verdict."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import takewhile
from time import monotonic

from crawler.fetching.failures import TooLate
from crawler.fetching.fetcher import MAX_REDIRECTS, RETRY_PAUSES, Fetcher
from crawler.findings import report_findings
from crawler.sitemaps.walk import Walk
from pipelines.audit import timestamp
from pipelines.compare import ComparePipeline
from pipelines.concurrently import for_each
from pipelines.items import Page, Visit
from pipelines.job import Job
from pipelines.outcomes import Outcome
from pipelines.site import matches, path_of
from pipelines.store.history import DAY

_MOST_ROUNDS = 10  # Each follows one more redirect, or tries failed pages again.
_SAMPLE_SHARE, _SAMPLE_LEAST = 0.1, 20  # Pages that are fetched whole in each run, to catch a false 304.
_DISTRUST = 90 * DAY
_SHARED_CANONICAL = 3
_IN_PIPELINES = 128  # Pages that may wait for a worker while others are fetched.
_LEAST_VISITS = 20  # However short --max-time is, each run gets further.


class Crawl:
    def __init__(
        self, job: Job, fetcher: Fetcher, compare: ComparePipeline, pipe: Callable[[Visit], Awaitable[object]]
    ) -> None:
        self.job, self.fetcher, self.compare, self.pipe = job, fetcher, compare, pipe
        self.config, self.pages = fetcher.config, job.store.pages
        self.walk = Walk(job, fetcher)
        self.total = self.done = self.retries = 0
        self._began = self._visits_began = monotonic()
        self._last_try = False
        self._trusts_validators = not self.config.full and job.started >= job.store.memory.time("lied_at") + _DISTRUST

    async def run(self) -> None:
        job, memory = self.job, self.job.store.memory
        if (not_before := memory.time("site_not_before")) > job.clock():
            return job.fail(f"The site asked not to be crawled before {timestamp(not_before)} (429).")
        try:
            await self.walk.run()
            await self._visit_all()
            await self._conclude()
        finally:
            if self.fetcher.not_before:
                memory.set("site_not_before", self.fetcher.not_before)
        return None

    @property
    def _start(self) -> int | None:
        """None after an incomplete listing, from which nothing is inferred about the pages that it lacks."""
        return self.walk.start if self.job.summary.complete else None

    async def _visit_all(self) -> None:
        self._visits_began = monotonic()
        self.job.store.listing.keep_targets(self.job.run, MAX_REDIRECTS)
        self.compare.slips = self.pages.shared_canonicals(_SHARED_CANONICAL, accepted=True)
        sample = max(_SAMPLE_LEAST, int(self.walk.own_pages * _SAMPLE_SHARE))
        pauses, width = list(RETRY_PAUSES), self.config.concurrency + _IN_PIPELINES
        for _ in range(_MOST_ROUNDS):
            self._last_try, self.retries = not pauses, 0
            count, due = self.pages.due(self._start, sample if self._trusts_validators else None)
            self.total = self.done + count
            await for_each(takewhile(lambda _: not self._is_over(), due), self._visit, min(count, width))
            more = self._recheck_liars() | self._recheck_slips() | self.compare.take_redirects()
            if not (more or self.retries) or self._is_over():
                break
            if self.retries:
                await asyncio.sleep(pauses.pop(0))
        if self.fetcher.halted or not self._is_over():
            self.pages.leave_unvisited(
                self._start, Outcome.UNKNOWN, self.fetcher.halted or "it redirects too many times"
            )
        else:
            self.pages.leave_unvisited(
                self._start, Outcome.POSTPONED, "--max-time ran out; the next run starts with it"
            )

    def _is_over(self) -> bool:
        if self.fetcher.halted or not self.config.max_time or self.done < _LEAST_VISITS:
            return bool(self.fetcher.halted)
        now = monotonic()
        for_verdict = 2 * self.compare.staged * (now - self._visits_began) / self.done
        return now + for_verdict > self._began + 0.9 * self.config.max_time

    async def _visit(self, page: Page) -> None:
        if reason := self._why_skipped(page.url):
            self.pages.record(page.id, Outcome.SKIPPED, reason, page.state, page.target)
        else:
            try:
                visit, passing = await self.fetcher.visit(page, self._is_over)
            except TooLate:
                return
            if passing and not self._last_try:
                self.retries += 1
                return
            await self.pipe(visit)
        self.done += 1

    def _why_skipped(self, url: str) -> str | None:
        site, config = self.job.site, self.config
        if not site.has_page(url):
            return "it is outside the site's folder" if site.has_host(url) else "it is on another site"
        if "/cdn-cgi/" in url and path_of(url).startswith("/cdn-cgi/"):
            return "it belongs to the CDN"
        if config.key and url.endswith(f"/{config.key}.txt"):
            return "it is the key file"
        if (config.exclude and matches(url, config.exclude)) or (config.include and not matches(url, config.include)):
            return "the include and exclude patterns leave it out"
        return "robots.txt disallows it to search engines" if self.walk.robots.disallows(url) else None

    def _recheck_liars(self) -> bool:
        if not self.compare.caught_lying:
            return False
        self.job.store.memory.set("lied_at", self.job.started)
        if not self._trusts_validators:
            return False
        self.job.warn(
            f"{self.compare.caught_lying} changed while its validators did not, so the site's 304s are no longer trusted."
        )
        self._trusts_validators = False
        self.pages.recheck_unfetched()
        return True

    def _recheck_slips(self) -> bool:
        slips = (
            self.pages.shared_canonicals(_SHARED_CANONICAL) - self.compare.slips if self.compare.set_aside else set()
        )
        for slip in slips:
            self.pages.recheck_canonical(slip)
        self.compare.slips |= slips
        return bool(slips)

    async def _look(self, page: Page) -> Visit:
        """A further look, for the verdict."""
        for pause in (*RETRY_PAUSES, None):
            visit, passing = await self.fetcher.visit(page)
            if not passing or pause is None:
                break
            await asyncio.sleep(pause)
        visit.repeat = True
        await self.pipe(visit)
        return visit

    async def _conclude(self) -> None:
        await self.compare.conclude(None if self.fetcher.build else self._look)
        report_findings(self.job, self.compare)
        self.job.store.history.prune(self.job.run, self.job.started, self._start)
