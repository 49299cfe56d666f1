"""Follow a site's links. What the last run found is listed at the start, and what pages gain is asked for at once."""

from typing import TYPE_CHECKING
from zlib import crc32

from indexwhen.crawler.links.admission import Admission
from indexwhen.crawler.links.codes import Linking
from indexwhen.crawler.links.feeds import read_feed
from indexwhen.crawler.scope import Skip, why_skipped
from indexwhen.crawler.sitemaps.walk import BY_LINKS
from indexwhen.pipelines.items import Page
from indexwhen.pipelines.links.noting import Linked, keep_links
from indexwhen.pipelines.store.addresses import Standing
from indexwhen.pipelines.store.choice import Role
from indexwhen.pipelines.values.outcomes import Outcome

if TYPE_CHECKING:
    from indexwhen.crawler.visiting import Visitor

_BATCH = 2000
_MOST_FEEDS, _EXAMPLES = 5, 3


class LinkFollower:
    def __init__(self, visitor: "Visitor") -> None:
        self.visitor, self.job, self.walk, self.config = visitor, visitor.job, visitor.walk, visitor.config
        self.store, self.addresses, self.reach = self.job.store, self.job.store.addresses, self.job.store.reach
        self.is_possible = self.job.account is not None and not visitor.fetcher.build
        self._has_news_to_read = False

    @property
    def home(self) -> str:
        return self.job.site.origin + self.job.site.folder

    @property
    def is_only_source(self) -> bool:
        return self.store.facts.get("source") == BY_LINKS

    def begin(self) -> None:
        """Once the run knows what the site has: from its sitemaps, or from the last run."""
        since, addresses = int(self.store.facts.get("links_since") or 0), self.addresses
        if self.walk.listing:
            is_wanted = self.walk.is_by_links or (self.config.follow_links and self.walk.own_pages > 0)
        else:
            is_wanted = bool(since) and (self.is_only_source or self.config.follow_links)
        addresses.are_followed, addresses.have_baseline = self.is_possible and is_wanted, 0 < since < self.job.run
        if addresses.are_followed and not since:
            self.store.facts.set("links_since", self.job.run)
        elif since and not is_wanted and self.walk.own_pages and not self.config.only:
            with self.store.db:
                addresses.forget()

    def list_pages(self) -> None:
        self.begin()
        if not self.addresses.are_followed:
            return
        self.follow_move()
        facts, config = self.store.facts, self.config
        scope = str(crc32(f"{facts.get('robots')} {config.include} {config.exclude}".encode()))
        with self.store.db:
            if not self.is_only_source and self.walk.listing == self.job.run:  # The sitemaps may have lost some.
                self.reach.trace(self._roots())
                self.reach.settle_addresses()
            if scope != facts.get("links_scope"):
                self.addresses.reopen()
                facts.set("links_scope", scope)
            home = self.addresses.get(self.home)
            is_excluded = self._is_home_excluded()
            self.addresses.set_standing(home.id, Standing.SOURCE if is_excluded else Standing.FOLLOWED)
            if not is_excluded:
                self.reach.list_page(home, self.walk.start)
            self.reach.relist(self.walk.start)
        self._has_news_to_read = True

    def follow_move(self) -> None:
        """The links go where the site has gone."""
        facts, origin = self.store.facts, self.job.site.origin
        if self.addresses.are_followed and (before := facts.get("links_origin")) != origin:
            with self.store.db:
                if before:
                    self.addresses.move(before, origin)
                facts.set("links_origin", origin)

    def prepared(self, page: Page) -> Page:
        """A 304 will do only for a page whose links are kept. Where none are, the home page's are still looked at."""
        if self.addresses.are_followed:
            return page._replace(reads_links=True, conditional=page.conditional and self.addresses.has_links(page.url))
        return page._replace(reads_links=True) if self.is_possible and page.url == self.home else page

    async def follow(self) -> bool:
        """Ask for all that is newly linked, and all that it leads to. Whether there was any."""
        if not self.addresses.are_followed or self.visitor.budget.is_over():
            return False
        if self._has_news_to_read:
            self._has_news_to_read = False
            await self._read_sources()
        before = self.visitor.done
        since = self.job.run if self.config.only else 0  # Named pages must not wait for an unfinished baseline.
        while not self.visitor.budget.is_over() and (waiting := self.addresses.waiting(_BATCH, found_since=since)):
            self.store.pages.flush()
            with self.store.db:
                admitted = filter(Admission(self.store, self._is_closed).admits, waiting)
                due = [page for each in admitted if (page := self.reach.list_page(each, self.walk.start))]
            await self._visit(due)
        if self.store.this_run.is_partial and self.reach.has_staged():  # Those that lose their links may be gone.
            with self.store.db:
                self.reach.trace(self._roots())
            await self._visit(self.store.pages.unchecked(self.reach.lost()))
        return self.visitor.done > before

    def settle(self) -> None:
        """After the verdict: delist the pages that have lost their links."""
        store = self.store
        if not self.addresses.are_followed:
            return
        store.pages.flush()
        with store.db:
            if self.reach.accept_staged() or store.facts.get("links_lost"):
                self.reach.trace(self._roots())
                self.reach.delist(Linked.UNLINKED())
                self.reach.settle_addresses()
            if store.candidates.count(Outcome.REMOVED):  # Their links go in the next run, if this one accepts that.
                self.addresses.note_loss()

    def report(self) -> None:
        job, pages = self.job, self.store.pages
        if not self.addresses.are_followed or self.config.only:
            return
        if self.is_only_source and not pages.count_live() and not job.summary.changed:
            found = pages.reasons(Outcome.UNKNOWN, 1) or pages.reasons(Outcome.SKIPPED, 1)
            why = found[0][1] if found else Skip.EXCLUDED()
            job.fail(Linking.NO_SITEMAP(url=job.site.url, tried=self.walk.first_absence, why=why))
        elif self.is_only_source:
            job.warn(Linking.FOUND_BY_LINKS(url=job.site.url))
        if families := self.store.yields.left_out():
            examples = " ".join(url for _, url in families[:_EXAMPLES])
            job.warn(Linking.LINKS_LEFT_OUT(count=sum(count for count, _ in families), urls=examples))

    async def _visit(self, pages: list[int]) -> None:
        if self.store.this_run.is_partial:
            self.store.choice.add(pages, Role.LIKELY)
        await self.visitor.visit_new(pages)

    async def _read_sources(self) -> None:
        """The feeds; and the home page, if `include` or `exclude` keeps it from being tracked."""
        if self._is_home_excluded():
            visit = await self.visitor.look(Page(0, self.home, reads_links=True))
            if (
                visit.examined
                and (links := visit.examined.links)
                and not (links.are_closed or visit.examined.like_wall)
            ):
                with self.store.db:
                    keep_links(self.job, self.addresses.get(self.home), links.pages)
                    self.addresses.set_feeds(links.feeds)
        for url in self._feeds():
            await read_feed(self.job, self.visitor.fetcher, url)

    def _feeds(self) -> list[str]:
        own = (url for url in self.addresses.feeds() if self.job.site.has_host(url))
        return [url for url in own if not self.walk.robots.disallows(url)][:_MOST_FEEDS]

    def _roots(self) -> list[str]:
        return [self.home, *self.addresses.feeds()]

    def _is_closed(self, url: str) -> bool:
        return bool(why_skipped(url, self.job.site, self.config, self.walk.robots))

    def _is_home_excluded(self) -> bool:
        return self._is_closed(self.home) and not self.walk.robots.disallows(self.home)
