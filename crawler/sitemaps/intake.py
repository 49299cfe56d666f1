"""Take one sitemap's entries into the store. A sitemap that is as it was costs no work for each entry."""

from collections import Counter
from hashlib import sha256

from scrapy.http import Response

from indexwhen.config.options import Config
from indexwhen.crawler.fetching import replies
from indexwhen.crawler.sitemaps.codes import Listed
from indexwhen.crawler.sitemaps.limits import MAX_SITEMAPS
from indexwhen.crawler.sitemaps.reader import Kind, Sitemap
from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.sitemap_readings import Contents, SitemapReading, SitemapReadings
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import MAX_URL_LENGTH, folded, host_of, normal_url

_FORMAT = 1  # Raise it when the same bytes would give other entries.
_TRUST = DAY / 4  # A sitemap is fetched whole this often, in case its 304s are false.


class Intake:
    def __init__(self, job: Job, config: Config, readings: SitemapReadings) -> None:
        self.job, self.readings, self.listing = job, readings, job.store.listing
        self.read: set[int] = set()
        self.has_baseline = job.store.pages.any_live()
        self._reuses = job.account is not None and not config.full
        self._is_sweep = bool(config.sweep) and not config.only
        self._has_news = not self._is_sweep
        self._unchanged: list[int] = []  # Their pages are yet to be listed.

    def conditions(self, url: str) -> dict[str, str] | None:
        """Only a sweep asks conditionally: any other run can afford to be sure."""
        known = self._reusable(url) if self._is_sweep and not self.job.store.facts.get("lied_at") else None
        if known and (known.etag or known.modified) and 0 <= self.job.started - known.fetched_at < _TRUST:
            return replies.conditions(known.etag, known.modified)
        return None

    def recognise(self, url: str, response: Response) -> Contents | None:
        """What the sitemap holds, if that is as it was."""
        known = self._reusable(url)
        if not known or not known.contents or response.url != known.contents.found_at:
            return None
        if response.status == 304:
            return None if replies.names_other_version(response, known.etag) else known.contents
        if known.digest != self._digest(response.body):
            return None
        self._has_news |= not 0 <= self.job.started - known.fetched_at < _TRUST
        if self._has_news or replies.validators(response) != (known.etag, known.modified):
            self._save(known, response, known.contents)
        return known.contents

    def keep(self, url: str) -> None:
        """List the pages of a sitemap that was recognised."""
        reading = self.readings.get(folded(url))
        if reading.failed:
            self.readings.save(reading._replace(failed=False))
        self.read.add(reading.id)
        self._unchanged.append(reading.id)

    def take(self, url: str, response: Response, sitemap: Sitemap) -> tuple[Contents, Reason | None]:
        """With why the sitemap is not whole, if it is not."""
        site, reading = self.job.site, self.readings.get(key := folded(url))
        lastmods, warnings = _usable_entries(url, sitemap)
        problem = Listed.SITEMAP_DAMAGED(url=url, why=sitemap.problem) if sitemap.problem else None
        children = []
        if sitemap.kind == Kind.index:
            children, lastmods = list(lastmods)[: MAX_SITEMAPS + 1], {}
            if sitemap.skipped or any(each.code is Listed.UNUSABLE_ENTRIES for each in warnings):
                problem = problem or Listed.UNUSABLE_CHILD(url=url)
        if not problem:
            self.readings.clear(reading.id)
        alternates = {
            each for each in map(_usable, sitemap.alternates) if each and site.has_page(each)
        } - lastmods.keys()
        self._add(key, reading.id, lastmods, sorted(alternates))
        own = sum(map(site.has_page, lastmods))
        others = Counter(host_of(page) for page in lastmods if not site.has_host(page)) if own < len(lastmods) else {}
        contents = Contents(
            found_at=response.url,
            is_echo=sitemap.is_echo,
            is_usable=not problem and bool(own or children or not sitemap.entries),
            children=children,
            pages=len(lastmods) + len(alternates),
            own_pages=own + len(alternates),
            other_hosts=others,
            warnings=[(each.code.name, dict(each.data)) for each in warnings],
        )
        if problem:  # What it named before is still in doubt.
            named = list(dict.fromkeys(children + (reading.contents.children if reading.contents else [])))
            self.readings.save(reading._replace(digest=None, contents=contents._replace(children=named)))
        else:
            self._save(reading._replace(failed=False), response, contents)
        return contents, problem

    def finish(self) -> int:
        """The number by which the listed pages are known: this run's, or in a sweep the last, if nothing has changed."""
        job, facts = self.job, self.job.store.facts
        last, files = int(facts.get("listed_run") or 0), f"{self.readings.start} {sorted(self.read)}"
        if last and not self._has_news and facts.get("listed_files") == files:
            return last
        self._list_unchanged()
        self.listing.relist(self.read, job.run, self.readings.start, alternates=True)
        if last:
            self.listing.date_departures(last, job.run)
        facts.set("listed_run", job.run)
        facts.set("listed_files", files)
        return job.run

    def _add(self, key: str, reading: int, lastmods: dict[str, str | None], alternates: list[str]) -> None:
        job, start = self.job, self.readings.start
        self._has_news = True
        self._list_unchanged()
        news = self.has_baseline and self.listing.is_trusted(key)
        self.listing.add(reading, lastmods, job.run, start, job.started, news=news)
        news = news and self.listing.is_trusted(key, for_alternates=True)
        self.listing.add_alternates(reading, alternates, start, job.started, news=news)
        self.read.add(reading)

    def _list_unchanged(self) -> None:
        self.job.store.facts.set("listed_files", "")  # A run that is killed from here on leaves no listing to reuse.
        self.listing.relist(self._unchanged, self.job.run, self.readings.start)
        self._unchanged.clear()

    def _reusable(self, url: str) -> SitemapReading | None:
        known = self.readings.find(folded(url)) if self._reuses else None
        return known if known and known.digest and known.digest.startswith(self._scope()) else None

    def _scope(self) -> bytes:
        return f"{_FORMAT} {self.job.site.url} {self.job.site.former_host} ".encode()

    def _digest(self, body: bytes) -> bytes:
        return self._scope() + sha256(body).digest()

    def _save(self, reading: SitemapReading, response: Response, contents: Contents) -> None:
        digest = self._digest(response.body) if self.job.account else None
        etag, modified = replies.validators(response)
        self.readings.save(
            SitemapReading(reading.id, reading.failed, digest, etag, modified, self.job.started, contents)
        )


def _usable(written: str) -> str | None:
    url = normal_url(written)
    return url if url and len(url) <= MAX_URL_LENGTH else None


def _usable_entries(url: str, sitemap: Sitemap) -> tuple[dict[str, str | None], list[Reason]]:
    """Each address with its first lastmod, and the warnings."""
    lastmods: dict[str, str | None] = {}
    unusable, parts = 0, []
    for written, lastmod in sitemap.entries:
        if page := _usable(written):
            lastmods.setdefault(page, lastmod)
            if "#" in written:
                parts.append((written, page))
        else:
            unusable += 1
    warnings = [Listed.SITEMAP_MALFORMED(url=url, fault=each) for each in sitemap.warnings]
    if unusable:
        warnings.append(Listed.UNUSABLE_ENTRIES(url=url, count=unusable))
    if parts:
        spellings = Counter(map(_usable, {entry.url for entry in sitemap.entries}))
        if merged := [written for written, page in parts if spellings[page] > 1 or "#/" in written or "#!" in written]:
            warnings.append(Listed.FRAGMENT_ENTRIES(url=url, count=len(merged), example=merged[0][:200]))
    return lastmods, warnings
