"""One run, from the sitemaps to the verdict."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing
from itertools import takewhile
from time import monotonic
from zlib import crc32

from indexwhen.crawler.budget import CrawlBudget
from indexwhen.crawler.fetching.browser import Browser
from indexwhen.crawler.fetching.failures import TooLate
from indexwhen.crawler.fetching.fetcher import MAX_REDIRECTS, Fetcher
from indexwhen.crawler.findings import report_findings
from indexwhen.crawler.scope import why_skipped
from indexwhen.crawler.sitemaps.walk import Walk
from indexwhen.pipelines.audit import timestamp
from indexwhen.pipelines.compare import ComparePipeline
from indexwhen.pipelines.concurrently import for_each
from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.examine import unpack
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import Outcome, State
from indexwhen.pipelines.review.impostors import PATIENCE

_MOST_ROUNDS = MAX_REDIRECTS + 2  # Each follows one more redirect, or looks again at pages that were misjudged.
_SAMPLE_SHARE, _SAMPLE_LEAST = 0.1, 20  # Pages that are fetched whole in each run, to catch a false 304.
_DISTRUST = 90 * DAY
_SHARED_CANONICAL = 3
_IN_PIPELINES = 128  # Pages that may wait for a worker while others are fetched.


class Crawl:
    def __init__(
        self, job: Job, fetcher: Fetcher, compare: ComparePipeline, pipe: Callable[[Visit], Awaitable[object]]
    ) -> None:
        self.job, self.fetcher, self.compare, self.pipe = job, fetcher, compare, pipe
        self.config, self.pages = fetcher.config, job.store.pages
        self.walk = Walk(job, fetcher)
        self.browser = Browser(fetcher, job.rules)
        self.total = self.done = 0
        self.budget = CrawlBudget(fetcher, compare, job.store.memory)
        self._trusts_validators = not self.config.full and job.started >= job.store.memory.time("lied_at") + _DISTRUST

    async def run(self) -> None:
        job, memory = self.job, self.job.store.memory
        if (not_before := memory.time("site_not_before")) > job.clock():
            return job.fail(f"The site asked not to be crawled before {timestamp(not_before)} (429).")
        try:
            async with aclosing(self.browser):
                await self.walk.run()
                await self._visit_all()
                await self._conclude()
        finally:
            self.budget.remember()
        return None

    @property
    def _start(self) -> int | None:
        """None after an incomplete listing, from which nothing is inferred about the pages that it lacks."""
        return self.walk.start if self.job.summary.complete else None

    async def _visit_all(self) -> None:
        self.budget.visits_began = monotonic()
        self.job.store.listing.keep_targets(self.job.run, MAX_REDIRECTS)
        self.compare.ignored_canonicals = self.pages.shared_canonicals(_SHARED_CANONICAL, accepted=True)
        sample = max(_SAMPLE_LEAST, int(self.walk.own_pages * _SAMPLE_SHARE))
        width = self.config.concurrency + _IN_PIPELINES
        # Dates that move on every run must not keep the other pages waiting for ever.
        by_hints = self.job.store.memory.get("hints_filled_run") != str(self.job.run - 1)
        hinted = self.pages.count_likely_changed(self._start) if by_hints and self.budget.apply else 0
        for _ in range(_MOST_ROUNDS):
            count, due = self.pages.due(self._start, sample if self._trusts_validators else None, by_hints=by_hints)
            self.total = self.done + count
            await for_each(takewhile(lambda _: not self.budget.is_over(), due), self._visit, min(count, width))
            more = await self._recheck_liars() | self._recheck_canonicals() | self.compare.take_redirects()
            if not more or self.budget.is_over():
                break
        if hinted * 2 > self.done and self.done < self.total:
            self.job.store.memory.set("hints_filled_run", self.job.run)
        self.pages.leave_unvisited(self._start, *self.budget.why_unvisited())

    async def _visit(self, page: Page) -> None:
        if reason := why_skipped(page.url, self.job.site, self.config, self.walk.robots):
            self.pages.record(page.id, Outcome.SKIPPED, reason, page.state, page.target)
        else:
            try:
                visit = await self.fetcher.visit(page, self.budget.is_over)
                await self.pipe(visit)
                if visit.needs_browser:
                    await self.pipe(await self._render(page, self.budget.is_over))
            except TooLate:
                return
            self.budget.asked += 1
        self.done += 1

    async def _look(self, page: Page) -> Visit:
        """A further look, for the verdict."""
        visit = await self.fetcher.visit(page)
        visit.repeat = True
        await self.pipe(visit)
        if visit.needs_browser:
            visit = await self._render(page)
            visit.repeat = True
            await self.pipe(visit)
        return visit

    async def _render(self, page: Page, is_over: Callable[[], bool] = bool) -> Visit:
        """A failed request casts no doubt on a page whose accepted copy did without it too. The source says which."""
        visit = await self.browser.visit(page, is_over)
        if visit.missing:
            notes = {name: b"<!--without %08x-->" % crc32(name.encode()) for name in sorted(visit.missing)}
            visit.body += b"".join(notes.values())
            now, old = self.job.started, unpack(self.pages.source(page.id))
            is_settled = (
                page.state != State.LIVE or now - (self.job.store.candidates.unknown_since(page.id) or now) > PATIENCE
            )
            visit.missing = {
                name: why for name, why in visit.missing.items() if not is_settled and notes[name] not in old
            }
        return visit

    async def _recheck_liars(self) -> bool:
        while self.compare.revalidated and self._trusts_validators:
            page = self.compare.revalidated.pop()
            if await self.fetcher.denies_change(page):
                self.compare.caught_lying = page.url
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

    def _recheck_canonicals(self) -> bool:
        ignored_canonicals = (
            self.pages.shared_canonicals(_SHARED_CANONICAL) - self.compare.ignored_canonicals
            if self.compare.set_aside
            else set()
        )
        for slip in ignored_canonicals:
            self.pages.recheck_canonical(slip)
        self.compare.ignored_canonicals |= ignored_canonicals
        return bool(ignored_canonicals)

    async def _conclude(self) -> None:
        self.fetcher.resume()
        await self.compare.conclude(None if self.fetcher.build else self._look)
        report_findings(self.job, self.compare, self.browser.lack)
        self.job.store.history.prune(self.job.run, self.job.started, self._start)
