"""Check a live site's dates: their shape, and what a store knows of the pages."""

from collections import Counter
from dataclasses import dataclass
from time import time

from indexwhen.config.options import Config
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.jobs import Task, open_job
from indexwhen.crawler.scope import why_skipped
from indexwhen.crawler.sitemaps.robots_txt import Robots
from indexwhen.crawler.sitemaps.walk import Walk
from indexwhen.lastmod.build import Build
from indexwhen.lastmod.crawling import as_folder, checked, crawl, scratch, task_for
from indexwhen.lastmod.seal import fetch_sitemaps, sealed_dates
from indexwhen.pipelines.dating.moments import DAY, has_time, has_zone, is_future, moment_of
from indexwhen.pipelines.dating.shared_dates import Wave, Waves
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store.ledger import FalseDate, Ledger, Row
from indexwhen.state import SiteFiles


@dataclass
class Audit:
    site: str
    pages: int
    days: Counter[int]  # Pages by the start of their date's day, in UTC.
    build_stamps: list[Wave]
    future: dict[str, str]  # Dates as written, by URL.
    invalid: dict[str, str]
    zoneless: dict[str, str]
    false_dates: list[FalseDate] | None  # None without a store.
    warnings: list[str]
    problems: list[str]

    @property
    def found(self) -> bool:
        return bool(self.build_stamps or self.future or self.false_dates)


def audit_site(config: Config, build: Build | None = None) -> Audit:
    """With a store, the pages are checked against a copy of it, so that the next run still finds every change."""
    with scratch(None if build else SiteFiles.of(config), expected=config.expect_state) as files:
        task, has_store = task_for(config, files, build), files.store.exists()
        if build:
            summary = crawl(task, as_folder(config.site, build.stand_ins()))
        else:
            summary = crawl(task) if has_store else with_fetcher(task, lambda fetcher: _list_pages(task, fetcher))
        with files.open() as store:
            ledger = Ledger(store.db)
            rows = list(ledger.listed(summary.run or 0))
            false_dates = ledger.false_dates() if has_store else None
            true = ledger.edited() - {each.url for each in false_dates or ()}
    if not rows:
        checked(summary)
    site, no_rules = config.site, Robots("", config.site.url)
    rows = [row for row in rows if not why_skipped(row.url, site, config, no_rules)] or rows
    now = time()
    written = {row.url: row.lastmod for row in rows if row.lastmod}
    moments = {url: moment for url, date in written.items() if (moment := moment_of(date)) is not None}
    future = {url: date for url, date in written.items() if is_future(date, now)}
    stamps = _build_stamps(rows, moments, true | future.keys())
    if stamps and not summary.problems:  # Only now is it worth fetching the sitemaps again, for their seals.
        own = [url for url in summary.sitemaps if not build or build.file(url)]
        sealed = sealed_dates(with_fetcher(task, lambda fetcher: fetch_sitemaps(fetcher, own)).bodies)
        stamps = _build_stamps(rows, moments, true | future.keys() | sealed.keys())
    return Audit(
        summary.site,
        len(rows),
        Counter(moment // DAY * DAY for moment in moments.values()),
        stamps,
        future,
        {url: date for url, date in written.items() if url not in moments},
        {url: written[url] for url in moments if has_time(written[url]) and not has_zone(written[url])},
        false_dates,
        summary.warnings,
        summary.problems,
    )


async def _list_pages(task: Task, fetcher: Fetcher) -> Summary:
    async with open_job(task, Summary(task.config.site.url)) as job:
        job.begin()
        await (walk := Walk(job, fetcher)).run()
        if not walk.own_pages and any(Ledger(job.store.db).listed()):
            # A sitemap on a CDN, or in a preview, lists another host's pages. Its dates can be checked all the same.
            job.summary.warnings.append(job.summary.problems.pop())
        return job.summary


def _build_stamps(rows: list[Row], moments: dict[str, int], explained: set[str]) -> list[Wave]:
    """A smaller wave that later dates have passed is an import or a sweeping edit: the next build did not move it."""
    doubtful = [moment for url, moment in moments.items() if url not in explained]
    latest = max(doubtful, default=0)
    waves = Waves(doubtful, len(rows)).each()
    return [wave for wave in waves if wave.start + wave.span + DAY > latest or wave.pages * 2 > len(rows)]
