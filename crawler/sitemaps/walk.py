"""Find a site's sitemaps, follow its indexes, and list its pages in the store."""

from collections import Counter
from zlib import crc32

from scrapy.http import Response

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.sitemaps import arrival, limits
from indexwhen.crawler.sitemaps.codes import Listed
from indexwhen.crawler.sitemaps.extended import keep_extended
from indexwhen.crawler.sitemaps.gaps import Gaps
from indexwhen.crawler.sitemaps.intake import Intake
from indexwhen.crawler.sitemaps.reader import IS_A_PAGE, Kind, read_sitemap
from indexwhen.crawler.sitemaps.robots_txt import Robots
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.workers import for_each
from indexwhen.pipelines.store.sitemap_readings import Contents, SitemapReadings
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import folded, path_of
from indexwhen.pipelines.verdict.life import REDIRECTS

USUAL_NAMES = (
    "sitemap.xml",
    "sitemap_index.xml",
    "sitemap-index.xml",
    "wp-sitemap.xml",
    "sitemap.xml.gz",
    "sitemap.txt",
    "sitemap/sitemap.xml",
    "sitemap/sitemap-index.xml",
)

BY_LINKS, BY_SITEMAPS = "links", "sitemaps"  # How a site's pages are found.

_AT_ONCE = 3
_ABSENT = (*REDIRECTS, 400, 403, 404, 410)  # Object stores answer 403 for a file that is not there.


class Walk:
    def __init__(self, job: Job, fetcher: Fetcher) -> None:
        self.job, self.fetcher = job, fetcher
        self.robots = Robots("", job.site.url)
        # Only the start that listed a page can see it leave: another may cover another part of the site.
        path = folded(path_of(job.site.url))
        self.start = crc32(path.encode()) if job.site.names_listing and path != "/robots.txt" else 0
        self.listing = 0  # A page is listed if its `listed` is at least this.
        self.shows_departures = False  # Whether a page of this start that is not listed has left the sitemaps.
        self.own_pages = self._entries = 0
        self.is_by_links = False  # The site has no sitemap, and has never had one.
        self._was_by_links = job.store.facts.get("source") == BY_LINKS
        self._readings = SitemapReadings(job.store.db, self.start)
        self._intake, self._gaps = Intake(job, fetcher.config, self._readings), Gaps(job, self._readings)
        self.first_absence: str | None = None
        self._seen: set[str] = set()
        self._is_cut_short = False
        self._other_hosts = Counter[str]()
        # A run that read its own output would find no new page, and keep every old one. An audit reads as engines do.
        self._skips_echoes = job.account is not None
        self._echoes: list[str] = []

    @property
    def faults(self) -> list[Reason]:
        """Why each file that failed could not be read."""
        return [gap.reason for gap in self._gaps.found]

    async def read_robots(self) -> None:
        """For a run that needs no listing."""
        self.robots, failure = await arrival.read_robots(self.job, self.fetcher)
        if failure:
            self._gaps.report(failure)

    async def run(self) -> None:
        job = self.job
        self.robots, failure = await arrival.read_robots(job, self.fetcher)
        if failure:
            self._gaps.add(f"{job.site.origin}/robots.txt", failure)
        await self._find_and_read()
        self.listing = self._intake.finish()
        if self._is_without_sitemap():
            return self._leave_to_links(failure)
        if self.own_pages and not self._is_cut_short:
            self.shows_departures = self._gaps.weigh(self.listing, self._intake.read)
        else:
            for gap in self._gaps.found:
                self._gaps.report(gap.reason)
        if not self.own_pages:
            return self._gaps.report(self._why_no_pages())
        job.store.facts.set("url", job.site.url)  # Replaces any that was mistyped, or has another scheme.
        if self._was_by_links:
            job.store.facts.set("source", BY_SITEMAPS)
        if self._other_hosts:
            job.warn(Listed.OTHER_HOSTS(host=self._other_hosts.most_common(1)[0][0], count=self._other_hosts.total()))
        return None

    def _is_without_sitemap(self) -> bool:
        job = self.job
        if self.own_pages or self.start or self.fetcher.build or job.account is None:
            return False
        had_one = job.store.facts.get("source") == BY_SITEMAPS or job.store.listing.has_had_sitemap()
        return self._was_by_links or not (self._gaps.found or job.summary.sitemaps or had_one)

    def _leave_to_links(self, robots_failure: Reason | None) -> None:
        self.is_by_links = self.shows_departures = True
        self.job.store.facts.set("source", BY_LINKS)
        self.job.store.facts.set("url", self.job.site.url)
        for fault in self.faults:
            (self.job.fail if fault is robots_failure else self.job.warn)(fault)

    async def _find_and_read(self) -> None:
        site = self.job.site
        await self._read_all([site.url] if self.start else self.robots.sitemaps, 0)
        if not self.start and site.folder != "/":
            await self._guess(site.url)
        if not self.start and not self.own_pages:
            await self._guess(f"{site.origin}/")
        if self._echoes and not (self.own_pages or self._gaps.found or self._was_by_links):
            self.job.warn(Listed.ONLY_ECHOES(url=self._echoes[0]))
            self._skips_echoes = False
            self._seen.difference_update(self._echoes)
            await self._read_all(self._echoes, 0)

    async def _guess(self, folder: str) -> None:
        """Try the usual addresses until one lists pages, or fails as a sitemap that is there would."""
        before, vanished = (self.own_pages, len(self._gaps.found)), []
        for url in (folder + name for name in USUAL_NAMES):
            if url in self._seen and self.own_pages:
                return
            if absence := await self._read(url, 0, guessed=True):
                self.first_absence = self.first_absence or f"{url}: {absence}"
                vanished += [(url, absence)] if self.job.store.listing.is_trusted(folded(url)) else []
            elif (self.own_pages, len(self._gaps.found)) != before:
                return
        if vanished:
            self._unread(*vanished[0], is_missing=True)

    async def _read_all(self, urls: list[str], depth: int) -> None:
        async def read(url: str) -> None:
            await self._read(url, depth)

        await for_each(urls, read, _AT_ONCE if depth == 1 else 1)

    async def _read(self, url: str, depth: int, *, guessed: bool = False) -> Reason | str | None:
        """If a guessed address plainly holds no sitemap, the reason."""
        if url in self._seen:
            return None
        if len(self._seen) >= limits.MAX_SITEMAPS or self._entries >= limits.MAX_URLS:
            self._cut_short(Listed.TOO_MANY_SITEMAPS(sitemaps=limits.MAX_SITEMAPS, urls=limits.MAX_URLS))
            return None
        self._seen.add(url)
        try:
            found = await self._contents(url, depth, guessed=guessed)
        except FetchError as error:
            self._unread(url, error.reason)
            return None
        if isinstance(found, Contents):
            self._count(url, found)
            if found.children and depth >= limits.MAX_INDEXES:
                self._cut_short(Listed.INDEX_TOO_DEEP(url=url, most=limits.MAX_INDEXES))
            else:
                await self._read_all(found.children, depth + 1)
        elif guessed:
            return found
        elif found:
            self._unread(url, found, is_missing=isinstance(found, Reason) or found == IS_A_PAGE)
        return None

    async def _contents(self, url: str, depth: int, *, guessed: bool) -> Contents | Reason | str | None:
        """What the sitemap holds, why there is none at this address, or None for an echo that is passed over."""
        job, (response, known) = self.job, await self._fetch(url, guessed=guessed)
        if not known and (response.status != 200 or replies.is_challenge(response)):
            if response.status in _ABSENT and not replies.is_challenge(response):
                return replies.refusal(response)
            raise FetchError(replies.refusal(response))
        sitemap = known or read_sitemap(response.body, response.url)
        if not isinstance(sitemap, Contents) and sitemap.kind == Kind.unknown:
            return sitemap.problem
        if not depth:
            job.store.google.note_sitemap(response.url, job.run)
        if sitemap.is_echo and self._skips_echoes:
            self._echoes.append(url)
            return None
        if isinstance(sitemap, Contents):
            self._intake.keep(url)
            return sitemap
        if sitemap.kind == Kind.urlset and self._skips_echoes:
            keep_extended(job, folded(url), response.body)
        contents, problem = self._intake.take(url, response, sitemap)
        if problem:
            self._gaps.add(url, problem)
        return contents

    async def _fetch(self, url: str, *, guessed: bool) -> tuple[Response, Contents | None]:
        allowed, conditions = self._may_be_sitemap if guessed else None, self._intake.conditions(url)
        response = await self.fetcher.fetch(url, limits.MAX_BYTES, allowed, conditions)
        if conditions and response.status == 304 and not self._intake.recognise(url, response):
            response, conditions = await self.fetcher.fetch(url, limits.MAX_BYTES, allowed), None
        is_answer = response.status in (200, 304 if conditions else 200) and not replies.is_challenge(response)
        return response, self._intake.recognise(url, response) if is_answer else None

    def _may_be_sitemap(self, onward: str) -> bool:
        """A guess is followed to a sitemap on a CDN, but not to another host's login form."""
        return self.job.site.has_host(onward) or onward.partition("?")[0].endswith((".xml", ".gz"))

    def _count(self, url: str, contents: Contents) -> None:
        job, listing = self.job, self.job.store.listing
        job.summary.sitemaps.append(contents.found_at)
        for code, data in contents.warnings:
            job.warn(Listed[code](**data))
        self.own_pages += contents.own_pages
        self._entries += contents.pages
        self._other_hosts.update(contents.other_hosts)
        trusted = self._intake.has_baseline and listing.is_trusted(folded(url))
        listing.name_sitemaps(map(folded, contents.children), job.run, by_trusted_index=trusted)
        if contents.is_usable:
            listing.read_whole(folded(url), job.run)

    def _unread(self, url: str, why: Reason | str, *, is_missing: bool = False) -> None:
        code = Listed.SITEMAP_UNREAD if self.job.site.has_host(url) else Listed.FOREIGN_SITEMAP_UNREAD
        self._gaps.add(url, code(url=url, why=why, host=self.job.site.host), is_missing=is_missing)

    def _cut_short(self, reason: Reason) -> None:
        self._is_cut_short = True
        self._gaps.report(reason)

    def _why_no_pages(self) -> Reason:
        site = self.job.site
        if self._other_hosts:
            return Listed.NO_PAGES_ON_HOST(other=self._other_hosts.most_common(1)[0][0], host=site.host)
        if self._gaps.found or self._is_cut_short:
            return Listed.NO_PAGES_READ()
        if self.job.summary.sitemaps:
            return Listed.NO_PAGES_LISTED(folder=site.origin + site.folder)
        return Listed.NO_SITEMAP(url=site.url, tried=self.first_absence)
