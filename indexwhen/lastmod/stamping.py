"""Date a build's sitemaps from the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import time

from filelock import FileLock

from indexwhen.config.options import Config
from indexwhen.crawler.fetching.build import file_for
from indexwhen.crawler.fetching.mirror import Mirror
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.sitemaps.limits import Unreadable
from indexwhen.crawler.sitemaps.reader import Kind, expand, read_sitemap
from indexwhen.lastmod import files
from indexwhen.lastmod.crawling import checked, crawl, scratch, task_for
from indexwhen.lastmod.rewriting import rewrite
from indexwhen.lastmod.seal import fetch_sealed_dates, sealed_dates
from indexwhen.lastmod.settling import Dates, settle
from indexwhen.pipelines.dating.moments import moment_of
from indexwhen.pipelines.errors import IndexwhenError
from indexwhen.pipelines.outcomes import Outcome
from indexwhen.pipelines.site import Site, normal_url
from indexwhen.pipelines.store.database import copy, explained
from indexwhen.pipelines.store.ledger import Ledger
from indexwhen.pipelines.summary import Summary
from indexwhen.state import SiteFiles, state_folder

BUILDS = "builds"  # Apart from the runs' stores, whose changes have yet to be sent.

_UNTOUCHED = "No file was changed."


@dataclass
class Stamped:
    summary: Summary
    dates: dict[str, int | None] = field(default_factory=dict)  # Of every listed URL.
    moved: dict[str, str] = field(default_factory=dict)  # With the reason.
    written: list[Path] = field(default_factory=list)


def stamp_build(config: Config, build: Path, *, since_live: bool, start_today: bool) -> Stamped:
    with scratch() if since_live else _kept_ledger(config) as ledger:
        warnings = _learn_from_live(config, ledger) if since_live else []
        result = Stamped(checked(crawl(task_for(config, ledger, build)), after=_UNTOUCHED))
        result.summary.warnings += warnings
        sitemaps = _Sitemaps(config.site, build, result.summary.sitemaps)
        _take_dates(result, ledger, sitemaps.stamped(), since_live=since_live, start_today=start_today)
        result.written = files.replace_all(sitemaps.rewritten(result.dates), dry_run=config.dry_run)
    return result


@contextmanager
def _kept_ledger(config: Config) -> Iterator[SiteFiles]:
    """A build that is refused is never deployed, so the ledger forgets it, and its faults move no date later."""
    ledger = SiteFiles(state_folder(config) / BUILDS, config.site.name)
    if config.dry_run:
        with scratch(ledger, expected=config.expect_state) as duplicate:
            yield duplicate
        return
    SiteFiles.of(config).prepare()
    ledger.prepare()
    # The crawl takes the site's own lock, and frees it before the dates are written.
    with FileLock(ledger.lock.with_suffix(".stamp-lock")), scratch(ledger, expected=config.expect_state) as backup:
        try:
            yield ledger
        except IndexwhenError:
            if backup.store.exists():
                with explained(ledger.store):
                    copy(backup.store, ledger.store)
            raise


def _learn_from_live(config: Config, ledger: SiteFiles) -> list[str]:
    """Take the live site as the baseline. Returns warnings."""
    task = task_for(replace(config, full=True), ledger)
    site = Site(config.site.origin + config.site.folder)
    cure = f"{_UNTOUCHED} Before a site's first deploy, leave out --since-live."
    live = checked(crawl(task, Mirror(site, site, (site,))), "The live site could not be read.", cure)
    stamped = with_fetcher(task, lambda fetcher: fetch_sealed_dates(fetcher, live.sitemaps))
    with ledger.open() as store:
        settle(store, time(), stamped)
    return [f"On the live site: {warning}" for warning in live.warnings if Outcome.UNKNOWN in live.counts]


def _take_dates(result: Stamped, files: SiteFiles, stamped: Dates, *, since_live: bool, start_today: bool) -> None:
    now, summary = time(), result.summary
    with files.open() as store:
        ledger, reasons = Ledger(store.db), dict(summary.changed)
        if since_live:
            added = ledger.count_baselines_as_added(summary.run or 0, now)
            reasons |= dict.fromkeys(added, "added: it could not be found or read on the live site")
        elif (lost := ledger.count_lost()) * 2 > summary.pages:
            raise IndexwhenError(
                f"{lost:,} of the {summary.pages:,} pages are still in the sitemap, but no longer in the build. "
                f"{_UNTOUCHED} If that is meant, delete {files.store} to start a new baseline."
            )
        result.moved = {each.url: reasons.get(each.url, "it changed in an earlier build") for each in ledger.changes()}
        facts = settle(store, now, stamped, start_today=start_today)
        for _, url, is_live, date, lastmod in ledger.listed():
            if is_live:
                result.dates[url] = date
            else:  # Such as a page that a server renders. The generator knows more of it than the build shows.
                result.dates[url] = stamped[url] if url in stamped else facts.date((), moment_of(lastmod), now) or date


class _Sitemaps:
    """The XML sitemaps and indexes of a build. Text sitemaps have no dates, and those of a feed are not ours."""

    def __init__(self, site: Site, build: Path, urls: list[str]) -> None:
        self.files: dict[str, Path] = {}
        self.entries: dict[str, list[str]] = {}
        self.indexes: set[str] = set()
        for url in urls:
            if file := file_for(url, site, build):
                sitemap = read_sitemap(files.read(file), url)
                if sitemap.kind in (Kind.urlset, Kind.index):
                    self.files[url] = file
                    self.entries[url] = [normal_url(entry.url) or "" for entry in sitemap.entries]
                    self.indexes |= {url} if sitemap.kind == Kind.index else set()
        if self.files.keys() == self.indexes:
            raise IndexwhenError(f"{build} has no XML sitemap, and only that kind can hold dates. {_UNTOUCHED}")

    def stamped(self) -> Dates:
        found = (sealed_dates(files.read(file), url) for url, file in self.files.items())
        return {page: date for dates in found for page, date in dates.items()}

    def rewritten(self, pages: Dates) -> Iterator[tuple[Path, bytes]]:
        """Each file once, with its twins. Indexes come last, so that they never promise what is not there yet."""
        dates = dict(pages)
        for url in self.files:
            self._date_file(url, dates, set())
        urls = {twin: url for url, file in self.files.items() for twin in files.twins(file)}
        urls |= {file: url for url, file in self.files.items()}
        for file, url in sorted(urls.items(), key=lambda each: each[1] in self.indexes):
            # Brotli and zstd are for servers alone, so such a file can only be a copy.
            is_copy = file.suffix in (".br", ".zst")
            body = files.read(self.files[url] if is_copy else file)
            text = _rewritten(file, body, url, dates)
            suffix = file.suffix if is_copy else ".gz" if body.startswith(b"\x1f\x8b") else ""
            yield file, files.compressed(text, suffix)

    def _date_file(self, url: str, dates: dict[str, int | None], above: set[str]) -> None:
        """A file is as new as its newest page."""
        for child in self.entries[url] if url in self.indexes else ():
            if child in self.files and child not in dates and child not in above:
                self._date_file(child, dates, above | {url})
        dates[url] = max(filter(None, map(dates.get, self.entries[url])), default=None)


def _rewritten(file: Path, body: bytes, url: str, dates: Dates) -> bytes:
    old, damage = expand(body)
    try:
        if damage:
            raise Unreadable(damage)
        new = rewrite(old, url, dates.get)
        if len(old) <= files.MAX_BYTES < len(new):
            raise Unreadable("with dates, it would pass the protocol's 50 MB, so split it")
    except Unreadable as error:
        raise IndexwhenError(f"The sitemap {file} cannot be dated: {error}. {_UNTOUCHED}") from None
    return new
