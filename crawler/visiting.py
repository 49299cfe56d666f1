"""Ask for the pages that are due, and pass each reply through the fingerprint and compare pipelines."""

from collections.abc import Callable, Iterable
from itertools import takewhile
from time import monotonic
from zlib import crc32

from scrapy.pipelines import ItemPipelineManager

from indexwhen.crawler.budget import CrawlBudget
from indexwhen.crawler.fetching.browser import Browser
from indexwhen.crawler.fetching.failures import TooLate
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.links.following import LinkFollower
from indexwhen.crawler.middlewares.redirects import MAX_REDIRECTS
from indexwhen.crawler.scope import why_skipped
from indexwhen.crawler.sitemaps.walk import Walk
from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.thresholds import INCIDENT
from indexwhen.pipelines.review.examining import unpack
from indexwhen.pipelines.review.false_pages import PATIENCE
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.workers import for_each
from indexwhen.pipelines.store.choice import Role
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.values.reasons import Code

_MOST_ROUNDS = MAX_REDIRECTS + 2  # Each follows one more redirect, or looks again at pages that were misjudged.
_SAMPLE_SHARE, _SAMPLE_LEAST = 0.1, 20  # Pages that are fetched whole in each run, to catch a false 304.
_DISTRUST = 90 * DAY
_SHARED_CANONICAL = 3
_IN_PIPELINES = 128  # Pages that may wait for a worker while others are fetched.


class Distrust(Code):
    FALSE_VALIDATORS = "{url} changed while its validators did not, so the site's 304s are no longer trusted."


class Visitor:
    def __init__(self, job: Job, fetcher: Fetcher, walk: Walk, pipelines: ItemPipelineManager) -> None:
        self.job, self.fetcher, self.walk, self.pipelines = job, fetcher, walk, pipelines
        self.config, self.pages, self.facts = fetcher.config, job.store.pages, job.store.facts
        self.browser = Browser(fetcher, job.rules)
        self.budget = CrawlBudget(fetcher, job.seen, self.facts)
        self.links = LinkFollower(self)
        self.total = self.done = 0
        self._has_listed = False
        lied_at = self.facts.time("lied_at")
        self._trusts_validators = not (self.config.full or self.config.only) and abs(job.started - lied_at) >= _DISTRUST

    def prepare(self) -> None:
        self.budget.visits_began = monotonic()
        self.job.seen.ignored_canonicals = self.job.store.canonicals.shared(_SHARED_CANONICAL, accepted=True)

    async def visit_due(self) -> None:
        self.links.follow_move()
        await self._visit_listed()
        while await self.links.follow():
            await self._visit_listed()

    async def visit_new(self, pages: list[int]) -> None:
        """Those that links have just led to. What time does not allow stays due."""
        self.total += len(pages)
        due = map(self.pages.get, takewhile(lambda _: not self.budget.is_over(), pages))
        await for_each(due, self._visit, min(len(pages), self.config.concurrency + _IN_PIPELINES))

    async def _visit_listed(self) -> None:
        job = self.job
        pages = job.store.choice.count() if job.store.this_run.is_partial else self.walk.own_pages
        if self.walk.is_by_links and not job.store.this_run.is_partial:
            pages = self.pages.count_live()
        sample = max(_SAMPLE_LEAST, int(pages * _SAMPLE_SHARE))
        width = self.config.concurrency + _IN_PIPELINES
        # Dates that move on every run must not keep the other pages waiting for ever.
        by_hints = self.facts.get("hints_filled_run") != str(job.run - 1)
        hinted = self.pages.count_likely_changed() if by_hints and self.budget.apply else 0
        for _ in range(_MOST_ROUNDS):
            count, due = self.pages.due(sample if self._trusts_validators else None, by_hints=by_hints)
            self.total, job.seen.followed = self.done + count, 0
            await for_each(takewhile(lambda _: not self.budget.is_over(), due), self._visit, min(count, width))
            self.pages.flush()
            more = await self._recheck_liars() | self._recheck_canonicals() | bool(job.seen.followed)
            if not more or self.budget.is_over():
                break
        if hinted * 2 > self.done and self.done < self.total:
            self.facts.set("hints_filled_run", job.run)
        if self.done < self.total or more:
            self.pages.leave_unvisited(*self.budget.why_unvisited())

    async def _visit(self, page: Page) -> None:
        if reason := why_skipped(page.url, self.job.site, self.config, self.walk.robots):
            self.pages.record(page.id, Outcome.SKIPPED, reason, page.state, page.target)
        else:
            try:
                await self._pass(self.links.prepared(page), self.budget.is_over)
            except TooLate:
                return
            self.budget.asked += 1
        self.done += 1

    async def call_witnesses(self, pages: Iterable[int]) -> None:
        """They are asked whatever time is left, as second looks are."""

        async def call(number: int) -> None:
            page = self.pages.get(number)._replace(listed=True)
            self.job.store.choice.add([number], Role.WITNESS)
            if reason := why_skipped(page.url, self.job.site, self.config, self.walk.robots):
                self.pages.record(page.id, Outcome.SKIPPED, reason, page.state, page.target)
            else:
                await self._pass(self.links.prepared(page))

        await for_each(pages, call)

    async def status_of(self, url: str) -> tuple[int, str | None]:
        return (
            (0, None)
            if self.job.site.has_page(url) and self.walk.robots.disallows(url)
            else await self.fetcher.status_of(url)
        )

    async def list_pages(self) -> None:
        store = self.job.store
        if not self._has_listed:
            self._has_listed = True
            await self.walk.run()
            store.this_run.listing = self.walk.listing
            store.this_run.start = self.walk.start if self.walk.shows_departures else None
            store.this_run.is_incomplete = not self.job.summary.complete
            self.links.list_pages()
            if self.walk.listing == self.job.run:
                store.listing.keep_targets(self.job.run, MAX_REDIRECTS)

    async def look(self, page: Page) -> Visit:
        """Fetch and read a page again. Nothing is recorded."""
        return await self._pass(page, is_second_look=True)

    async def _pass(self, page: Page, is_over: Callable[[], bool] = bool, *, is_second_look: bool = False) -> Visit:
        """Fetch a page and send it through the pipelines; and again through the browser, if it needs one."""
        for fetch in (self.fetcher.visit, self._render):
            visit = await fetch(page, is_over)
            visit.is_second_look = is_second_look
            visit = await self.pipelines.process_item_async(visit)
            if not visit.needs_browser:
                break
        return visit

    async def _render(self, page: Page, is_over: Callable[[], bool]) -> Visit:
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
        seen = self.job.seen
        while seen.revalidated and self._trusts_validators:
            page = seen.revalidated.pop()
            if await self.fetcher.denies_change(page):
                seen.caught_lying = page.url
        if not seen.caught_lying:
            return False
        self.facts.set("lied_at", self.job.started)
        if not self._trusts_validators:
            return False
        self.job.warn(Distrust.FALSE_VALIDATORS(url=seen.caught_lying))
        self._trusts_validators = False
        self.pages.recheck_unfetched()
        return True

    def _recheck_canonicals(self) -> bool:
        """A canonical that most pages have always shared is a mistake. One just taken up by many is an incident."""
        job, canonicals = self.job, self.job.store.canonicals
        shared = canonicals.shared(_SHARED_CANONICAL) - job.seen.ignored_canonicals if job.seen.set_aside else set()
        mistaken = {each for each in shared if not job.policy.watches or canonicals.count_turned(each) < INCIDENT}
        for target in mistaken:
            canonicals.recheck(target)
        job.seen.ignored_canonicals |= mistaken
        return bool(mistaken)
