"""Find a site's sitemaps, follow its indexes, and list its pages in the store."""

from collections import Counter
from zlib import crc32

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import Failure, FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.sitemaps import limits, robots
from indexwhen.crawler.sitemaps.extended import keep_extended
from indexwhen.crawler.sitemaps.reader import Kind, Sitemap, read_sitemap
from indexwhen.pipelines.concurrently import for_each
from indexwhen.pipelines.errors import IndexwhenError, UsageError
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.site import MAX_URL_LENGTH, Site, host_of, normal_url, origin_of, path_of
from indexwhen.pipelines.verdict.life import PERMANENT_REDIRECTS, REDIRECTS

MAX_DEPTH = 5  # The protocol allows an index one level; sites nest two or three.
MAX_SITEMAPS = 50_000
MAX_URLS = 10_000_000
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

_AT_ONCE = 3
_ABSENT = (*REDIRECTS, 400, 403, 404, 410)  # Object stores answer 403 for a file that is not there.


class Walk:
    def __init__(self, job: Job, fetcher: Fetcher) -> None:
        self.job, self.fetcher = job, fetcher
        self.robots = robots.Robots("", job.site.url)
        # Only the start that listed a page can see it leave: another may cover another part of the site.
        self.start = (
            0
            if not job.site.names_listing or path_of(job.site.url) == "/robots.txt"
            else crc32(path_of(job.site.url).encode())
        )
        self.own_pages = 0
        self._entries = self._faults = 0
        self._first_absence: str | None = None
        self._seen: set[str] = set()
        self._other_hosts = Counter[str]()
        # A run that read its own output would find no new page, and keep every old one. An audit reads as engines do.
        self._skips_echoes = job.account is not None
        self._echoes: list[str] = []
        self._has_baseline = job.store.pages.any_live()

    async def run(self) -> None:
        await self.read_robots()
        site = self.job.site
        if self.start:
            await self._read_all([site.url], 0)
        else:
            await self._read_all(self.robots.sitemaps, 0)
            if site.folder != "/":
                await self._guess(site.url)
            if not self.own_pages:
                await self._guess(f"{site.origin}/")
        if self._echoes and not (self.own_pages or self._faults):
            await self._read_echoes()
        if not self.own_pages:
            self._incomplete(self._why_no_pages())
            return
        self.job.store.memory.set("url", site.url)  # Replaces any that was mistyped, or has another scheme.
        if self._other_hosts:
            host = self._other_hosts.most_common(1)[0][0]
            self.job.warn(f"Listed URLs on other hosts, such as {host}, are skipped: {self._other_hosts.total():,}.")

    async def _read_echoes(self) -> None:
        self.job.warn(
            f"{self._echoes[0]} was written by `indexwhen sitemap`, so it cannot show new pages: "
            "name the site's own sitemap in robots.txt, or give its address."
        )
        self._skips_echoes = False
        self._seen.difference_update(self._echoes)
        await self._read_all(self._echoes, 0)

    async def read_robots(self) -> None:
        job, memory = self.job, self.job.store.memory
        url = f"{job.site.origin}/robots.txt"
        try:
            response = await self.fetcher.fetch(
                url, allowed=lambda onward: path_of(onward) == "/robots.txt" or job.site.has_host(onward)
            )
        except FetchError as error:
            if error.unreachable:
                kind = (
                    UsageError
                    if error.reason.code is Failure.UNKNOWN_HOST and not self._has_baseline
                    else IndexwhenError
                )
                raise kind(f"{job.site.origin} cannot be reached: {error}.") from None
            return self._keep_old_rules(url, str(error))
        may_have_moved = response.status != 200 or origin_of(response.url) != job.site.origin
        if may_have_moved and not job.site.former_host and await self._adopt_new_origin() and response.status != 200:
            return await self.read_robots()
        if response.status >= 500 or response.status == 429 or replies.is_challenge(response):
            return self._keep_old_rules(url, str(replies.refusal(response)))
        memory.set("robots", text := robots.decode(response.body) if response.status == 200 else "")
        self.robots = robots.Robots(text, response.url)
        return None

    def _keep_old_rules(self, url: str, reason: str) -> None:
        self._incomplete(f"{url} could not be read: {reason}. Its last known rules were used.")
        self.robots = robots.Robots(self.job.store.memory.get("robots") or "", url)

    async def _adopt_new_origin(self) -> bool:
        """Follow the start address to the same path on www, https or a new domain."""
        job, site = self.job, self.job.site
        try:
            response = await self.fetcher.fetch(site.url, allowed=lambda onward: path_of(onward) == path_of(site.url))
            if response.url == site.url:
                return False
            is_news = not site.has_host(response.url) and response.url != job.store.memory.get("url")
            if is_news and self._has_baseline and (await self.fetcher.get(site.url)).status not in PERMANENT_REDIRECTS:
                raise IndexwhenError(  # Such as to a status page, during an outage.
                    f"{site.url} redirects to {response.url} for now, so nothing was crawled. "
                    "If the site has moved, make the redirect permanent, or give the new address."
                )
        except FetchError:
            return False
        job.site = Site(response.url, former_host=site.host)
        job.store.memory.set("url", response.url)
        if job.site.host.partition(":")[0] != site.host.partition(":")[0]:
            job.warn(f"{site.url} redirects to {response.url}, which was crawled in its place.")
        return True

    async def _guess(self, folder: str) -> None:
        """Try the usual addresses until one lists pages, or fails as a sitemap that is there would."""
        before, vanished = (self.own_pages, self._faults), []
        for url in (folder + name for name in USUAL_NAMES):
            if url in self._seen and self.own_pages:
                return
            if absence := await self._read(url, 0, guessed=True):
                self._first_absence = self._first_absence or f"{url}: {absence}"
                vanished += [(url, absence)] if self.job.store.listing.is_trusted(url) else []
            elif (self.own_pages, self._faults) != before:
                return
        if vanished:
            self._unread(*vanished[0])

    async def _read_all(self, urls: list[str], depth: int) -> None:
        async def read(url: str) -> None:
            await self._read(url, depth)

        await for_each(urls, read, _AT_ONCE if depth == 1 else 1)

    async def _read(self, url: str, depth: int, *, guessed: bool = False) -> str | None:
        """If a guessed address plainly holds no sitemap, the reason."""
        if url in self._seen:
            return None
        if len(self._seen) >= MAX_SITEMAPS or self._entries >= MAX_URLS:
            self._incomplete(
                f"The site has more than {MAX_SITEMAPS:,} sitemaps or {MAX_URLS:,} URLs; the rest were not read."
            )
            return None
        self._seen.add(url)
        try:
            response = await self.fetcher.fetch(url, limits.MAX_BYTES, self._may_be_sitemap if guessed else None)
        except FetchError as error:
            self._unread(url, str(error))
            return None
        if response.status != 200 or replies.is_challenge(response):
            if guessed and response.status in _ABSENT and not replies.is_challenge(response):
                return str(replies.refusal(response))
            self._unread(url, str(replies.refusal(response)))
            return None
        sitemap, found_at = read_sitemap(response.body, response.url), response.url
        if sitemap.kind == Kind.urlset and not sitemap.is_echo and self._skips_echoes:
            keep_extended(self.job, url, response.body)
        del response
        if guessed and sitemap.kind == Kind.unknown:
            return sitemap.problem
        if not depth and sitemap.kind != Kind.unknown:
            self.job.store.google.note_sitemap(found_at, self.job.run)
        if sitemap.is_echo and self._skips_echoes:
            self._echoes.append(url)
            return None
        self.job.summary.sitemaps.append(found_at)
        children = self._take(url, sitemap, depth)
        del sitemap
        await self._read_all(children, depth + 1)
        return None

    def _may_be_sitemap(self, onward: str) -> bool:
        """A guess is followed to a sitemap on a CDN, but not to another host's login form."""
        return self.job.site.has_host(onward) or onward.partition("?")[0].endswith((".xml", ".gz"))

    def _take(self, url: str, sitemap: Sitemap, depth: int) -> list[str]:
        """Store a sitemap's pages, or return an index's children."""
        job, listing = self.job, self.job.store.listing
        for warning in sitemap.warnings:
            job.warn(f"The sitemap {url} is malformed: {warning}.")
        if sitemap.problem:
            self._incomplete(f"The sitemap {url} could not be read whole: {sitemap.problem}.")
        entries = [
            (normal, lastmod)
            for written, lastmod in sitemap.entries
            if (normal := normal_url(written)) and len(normal) <= MAX_URL_LENGTH
        ]
        if unusable := len(sitemap.entries) - len(entries):
            job.warn(f"Entries of {url} that are too long or no http(s) address were skipped: {unusable:,}.")
        trusted = self._has_baseline and listing.is_trusted(url)
        if sitemap.kind == Kind.index:
            if depth >= MAX_DEPTH:
                self._incomplete(f"The sitemap index {url} is nested more than {MAX_DEPTH} deep, and was not followed.")
                return []
            children = [child for child, _ in entries[: MAX_SITEMAPS + 1]]
            listing.name_sitemaps(children, job.run, by_trusted_index=trusted)
            if unusable or sitemap.skipped:
                self._incomplete(f"The sitemap index {url} names a sitemap by an address that cannot be used.")
            elif not sitemap.problem:
                listing.read_whole(url, job.run)
            return children
        own = sum(job.site.has_page(page) for page, _ in entries)
        if own < len(entries):
            self._other_hosts.update(host_of(page) for page, _ in entries if not job.site.has_host(page))
        self.own_pages += own
        self._entries += len(entries)
        listing.add(entries, job.run, self.start, job.started, news=trusted)
        if not sitemap.problem and (own or not sitemap.entries):
            listing.read_whole(url, job.run)
        return []

    def _unread(self, url: str, reason: str) -> None:
        hint = "" if self.job.site.has_host(url) else f" It is not on {self.job.site.host}: is it a staging address?"
        self._incomplete(f"The sitemap {url} could not be read: {reason}.{hint}")

    def _incomplete(self, message: str) -> None:
        self._faults += 1
        self.job.summary.complete = False
        self.job.fail(message)

    def _why_no_pages(self) -> str:
        site = self.job.site
        if self._other_hosts:
            host = self._other_hosts.most_common(1)[0][0]
            return f"The sitemap lists pages of {host}, and none of {site.host}: was it built with a staging address?"
        if self._faults:
            return "No pages were found."
        if self.job.summary.sitemaps:
            return f"No pages were found: the sitemaps list none under {site.origin}{site.folder}."
        return (
            f"No pages were found: {site.url} has no sitemap at the usual addresses ({self._first_absence}). "
            "Name one in robots.txt, or give its address."
        )
