"""One run, from the sitemaps to the verdict. Whole runs, sweeps and named pages differ only in what they ask for."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing
from itertools import islice

from indexwhen.crawler.choosing.named import NamedPages
from indexwhen.crawler.choosing.sweep import Sweep, choose_landmarks
from indexwhen.crawler.fetching.throttle import LONGEST_BAN
from indexwhen.crawler.former_addresses import check_again, report_broken
from indexwhen.crawler.jobs import Task
from indexwhen.crawler.links.unlisted import name_unlisted
from indexwhen.crawler.run_summary import report_findings
from indexwhen.crawler.sitemaps.arrival import follow_move
from indexwhen.crawler.sitemaps.robots_txt import Robots
from indexwhen.crawler.visiting import Visitor
from indexwhen.pipelines.deciding.closures import watch_robots_txt
from indexwhen.pipelines.deciding.incidents import GRACE
from indexwhen.pipelines.moves.site import SiteHeld
from indexwhen.pipelines.reading.thresholds import INCIDENT
from indexwhen.pipelines.review.conclusion import Conclusion
from indexwhen.pipelines.running.audit_log import timestamp
from indexwhen.pipelines.store.choice import Role
from indexwhen.pipelines.values.outcomes import Outcome
from indexwhen.pipelines.values.reasons import Code

_FOLLOWED, _NEIGHBOURS = 3, 8  # For each of a few pages that stand out, so many beside it are looked at.
_SCATTERED = (40, 400)  # Pages from all over the site. The first find an accident on a tenth of it 98 times in 100.
_WORTH_WORKERS = 500  # Pages. For more, the workers start while the sitemaps are read.
_PRUNE_EVERY = 100  # Runs, on a site that has only named ones. Those must be quick.


class Refusal(Code):
    SITE_ASKED_TO_WAIT = "The site asked not to be crawled before {time} (429)."


class Crawl:
    def __init__(self, task: Task, visitor: Visitor, publish: Callable[[], Awaitable[None]]) -> None:
        """`publish` sends the verdicts through the pipelines."""
        self.task, self.visitor, self.publish = task, visitor, publish
        self.job, self.walk, self.store = visitor.job, visitor.walk, visitor.job.store
        self.conclusion = Conclusion(self.job)
        self.sweep: Sweep | None = None
        self.named = NamedPages(self.job, task.config.only, is_hook=task.is_hook) if task.config.only else None

    async def run(self) -> None:
        job, store = self.job, self.store
        if 0 < (not_before := store.facts.time("site_not_before")) - job.clock() <= LONGEST_BAN:
            return job.fail(Refusal.SITE_ASKED_TO_WAIT(time=timestamp(not_before)))
        try:
            async with aclosing(self.visitor.browser):
                await self._crawl()
                await self._check_former_addresses()
                await name_unlisted(self.visitor)
        except SiteHeld:
            return None
        finally:
            self.visitor.budget.remember()
        self.conclusion.decide(is_whole=self._is_whole)
        await self.publish()
        self.conclusion.commit()
        if self.sweep:
            self.sweep.remember()
        if self.named:
            self.named.report()
        report_broken(job)
        if not self.named or job.run % _PRUNE_EVERY == 0:
            store.runs.prune()
        self.visitor.links.report()
        return report_findings(job, self.visitor.browser.lack)

    async def _crawl(self) -> None:
        this_run, duration = self.store.this_run, self.task.config.sweep
        this_run.resume = self.task.resume or this_run.run
        if self.named:
            this_run.is_partial = True
            return await self._check_named(self.named)
        if not duration and self.store.pages.count_live() > _WORTH_WORKERS:
            self.job.workers.start()
        has_new_rules = await self._read_sitemaps()
        self.visitor.prepare()
        if duration and self.store.pages.any_live() and not (has_new_rules or self._is_incident_due()):
            this_run.is_partial = True
            if await self._sweep(duration):
                return None
            this_run.is_partial = False
            self.store.start_over()
        await self.visitor.visit_due()
        await self._look_further()
        return await self._weigh()

    @property
    def _is_whole(self) -> bool:
        this_run = self.store.this_run
        return not (this_run.is_partial or this_run.is_incomplete) and self.visitor.done >= self.visitor.total

    def _is_incident_due(self) -> bool:
        """Whether one is old enough for a whole run to end it."""
        return any(self.job.started - each.started >= GRACE for each in self.store.incidents.open())

    async def _read_sitemaps(self) -> bool:
        """Whether robots.txt has changed."""
        store = self.store
        await self.visitor.list_pages()
        before = store.signals.note_robots(store.facts.get("robots") or "")
        if before is not None and self.job.policy.watches:
            watch_robots_txt(self.job, Robots(before, self.job.site.url).closed_to, self.walk.robots.closed_to)
        return before is not None

    async def _check_former_addresses(self) -> None:
        """A sweep gives them a fifth of its requests."""
        if self.task.sends and not self.named:
            most = max(_FOLLOWED, self.store.choice.count() // 4) if self.sweep else -1
            await check_again(self.job, self.visitor.status_of, most, self.visitor.budget.is_over)

    async def _follow_pages_elsewhere(self) -> None:
        """Where robots.txt has stayed behind, it takes a page to show that the site has moved."""
        job = self.job
        if job.seen.led_elsewhere and self.task.sends and not job.seen.has_asked_start:
            self.store.pages.flush()
            if await follow_move(job, self.visitor.fetcher):
                self.store.forget_candidates()
                await self.visitor.visit_due()

    async def _weigh(self) -> None:
        await self._follow_pages_elsewhere()
        self.visitor.fetcher.resume()
        await self.conclusion.judge(None if self.task.build else self.visitor)
        self.visitor.links.settle()

    async def _check_named(self, named: NamedPages) -> None:
        """The sitemaps are read only to find a page, or to tell a removal from an accident."""
        store = self.store
        store.this_run.listing = int(store.facts.get("listed_run") or self.job.run)
        is_known = named.choose() and not self.task.relist
        self.visitor.links.begin()
        await (self.walk.read_robots() if is_known else self._read_sitemaps())
        self.visitor.prepare()
        if is_known:
            await self.visitor.visit_due()
            if store.candidates.count(Outcome.REMOVED):
                await self._read_sitemaps()
        if store.this_run.listing == self.job.run:
            if not named.choose() and store.addresses.are_followed:  # The pages above it may link to it by now.
                choose_landmarks(self.job)
                named.choose_folders()
                await self.visitor.visit_due()
                named.choose()
            if self.task.is_hook:
                store.choice.add_comings_and_goings(suspects=False)
                choose_landmarks(self.job)
            await self.visitor.visit_due()
            if self.task.is_hook:
                named.choose_listings()
        await self.visitor.visit_due()
        await self._look_further()
        await self._weigh()

    async def _sweep(self, duration: float) -> bool:
        """False if what it sees looks site-wide, so that only the whole site can make it clear."""
        store = self.store
        sweep = Sweep(self.job, duration)
        sweep.choose()
        await self.visitor.visit_due()
        sweep.choose_more()
        await self.visitor.visit_due()
        for url in store.choice.changed(_FOLLOWED):  # They show whether it is a wave.
            store.choice.add(store.pages.unchecked(store.pages.neighbours(url, _NEIGHBOURS)), Role.SHARE)
        await self.visitor.visit_due()
        await self._look_further()
        await self._weigh()
        if self._has_new_incident() or store.incidents.has_moved():
            return False
        changed, sample = store.choice.share_changed()
        if changed >= INCIDENT:
            known = store.pages.count_live()
            if self.job.policy.is_wave(round(known * changed / sample), known) and changed * 4 > sample:
                return False
        self.sweep = sweep
        return True

    def _has_new_incident(self) -> bool:
        return any(not each.pages for each in self.conclusion.incidents().values())

    async def _look_further(self) -> None:
        """A run that has not seen every page asks whether a listed one that turned is alone in that."""
        pages, found = self.store.pages, -1 if self.store.this_run.is_incomplete and not self.named else 0
        for count in () if self._is_whole or not self.job.policy.watches else _SCATTERED:
            is_incident = self._has_new_incident()
            troubled = [url for _, url in islice(self.store.incidents.troubled(new=True), INCIDENT)]
            if is_incident or len(troubled) <= found or self.visitor.fetcher.halted:
                return
            found = len(troubled)
            near = [page for url in troubled[:_FOLLOWED] for page in pages.neighbours(url, _NEIGHBOURS)]
            scattered = [page for page, _ in pages.sample(count)]
            await self.visitor.call_witnesses(pages.unchecked(dict.fromkeys(near + scattered)))
