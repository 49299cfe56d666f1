"""Take the live site as the baseline for a build."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from time import time

from indexwhen.config.options import Config
from indexwhen.crawler.fetching.failures import Failure, FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.jobs import Task, account_of
from indexwhen.crawler.run_summary import Remark
from indexwhen.crawler.sitemaps.reader import read_sitemap
from indexwhen.crawler.sitemaps.robots_txt import Robots, decode
from indexwhen.lastmod import files
from indexwhen.lastmod.build import NO_PAGES, Build
from indexwhen.lastmod.crawling import as_folder, checked, crawl, task_for
from indexwhen.lastmod.deploy_note import Record, record_in, token
from indexwhen.lastmod.ledger_dates import Dates, rules_of, settle
from indexwhen.lastmod.seal import fetch_sitemaps, sealed_dates
from indexwhen.lastmod.sitemaps import UNTOUCHED
from indexwhen.pipelines.dating.moments import moment_of
from indexwhen.pipelines.reading.addresses import SAME_PAGE
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store.ledger import Ledger
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.values.site import normal_url, path_of
from indexwhen.state import SiteFiles

_SAMPLE = 10  # Pages of the build that must all be missing, for a site to be new.
_MISSING = (404, 410)
_CURE = f"{UNTOUCHED} To deploy in spite of that, leave out --since-live and --plan once."


@dataclass
class LiveSite:
    sealed: Dates = field(default_factory=dict)
    unsealed: dict[str, str | None] = field(default_factory=dict)  # The other pages, with their dates as written.
    tokens: dict[str, str] = field(default_factory=dict)  # Of the pages that could be read.
    unread: set[str] = field(default_factory=set)  # Listed, and gave no clear answer.
    record: Record | None = None
    cached_for: int = 0  # Seconds, if its sitemap could only be had from a cache.
    lacks_key_file: bool = False
    warnings: list[str] = field(default_factory=list)

    def lists(self, url: str) -> bool:
        return url in self.sealed or url in self.unsealed


def learn_from_live(config: Config, build: Build, ledger: SiteFiles, *, may_be_new: bool) -> LiveSite | None:
    """None if nothing has been deployed yet."""
    task = task_for(replace(config, full=True), ledger)
    stand_ins = with_fetcher(task, lambda fetcher: _stand_ins(fetcher, build))
    summary = crawl(task, as_folder(config.site, stand_ins))
    if summary.problems and not _own_pages(ledger, config):
        statuses = with_fetcher(task, lambda fetcher: _probe(fetcher, build))
        if may_be_new and statuses and all(status in _MISSING for status in statuses):
            return None
        if statuses and not build.has_sitemap:  # Then the last deploy had none either.
            stand_ins |= build.stand_ins()
            summary = crawl(task, as_folder(config.site, stand_ins))
    _tell_accident_from_outage(summary, ledger)
    checked(summary, "The live site could not be read.", _CURE)
    return _study(task, summary, [url for url in summary.sitemaps if url not in stand_ins], build)


def _tell_accident_from_outage(summary: Summary, ledger: SiteFiles) -> None:
    """A site that is noindex throughout is up, and this build may mend it. One that leads all to a notice is down."""
    with ledger.open() as store:
        pages = list(Ledger(store.db).standings(summary.run or 0))
    if any(page.state in (State.NOINDEX, State.CANONICAL) for page in pages):
        summary.problems = [each for each in summary.problems if summary.codes.get(each) != Remark.NOTHING_TRACKED.id]
    redirects = Counter(page.reason.partition("?")[0] for page in pages if page.state == State.REDIRECT)
    for reason, count in redirects.most_common(1):
        if count > 1 and count * 2 > len(pages):
            summary.problems.append(f"For {count:,} of its pages, {reason}.")


def _own_pages(ledger: SiteFiles, config: Config) -> bool:
    with ledger.open() as store:
        return any(config.site.has_page(row.url) for row in Ledger(store.db).listed())


async def _stand_ins(fetcher: Fetcher, build: Build) -> dict[str, bytes]:
    """Other builds' pages would seem to be removed, and a site that closed itself by accident could never be mended."""
    url, robots = f"{build.site.origin}/robots.txt", Robots("", build.site.url)
    with suppress(FetchError):  # The crawl will tell.
        response = await fetcher.fetch(url)
        robots = Robots(decode(response.body) if response.status == 200 else "", response.url)
    others = {each for each in robots.sitemaps if not (build.robots or build.file(each) or each in build.usual)}
    if build.site.folder == "/" and others == {*robots.sitemaps}:
        others = {each for each in others if "/" in path_of(each)[1:]}  # The rest are ours, under former names.
    bodies = dict.fromkeys(build.foreign | others, NO_PAGES)
    if robots.disallows(build.home.url):
        bodies[url] = "".join(f"Sitemap: {each}\n" for each in robots.sitemaps).encode()
    return bodies


async def _probe(fetcher: Fetcher, build: Build) -> list[int]:
    """How some pages of the build answer, or nothing if the site is down. A host's placeholder may be the home page."""
    pages = [url for url in build.pages if url != build.home.url] or build.pages
    listing = build.site.url if build.site.names_listing else build.usual[0]
    spellings = (each for url in pages[:: len(pages) // _SAMPLE + 1] for each in (url, SAME_PAGE.sub("", url)))
    urls = [f"{build.site.origin}/robots.txt", listing, *filter(None, map(normal_url, spellings))]
    try:
        statuses = [(await fetcher.fetch(url)).status for url in urls]
    except FetchError as error:
        return [404] if error.reason.code == Failure.UNKNOWN_HOST else []
    return statuses[2:] if {*statuses[:2]} <= {200, *_MISSING} else []


async def _lacks_key_file(fetcher: Fetcher) -> bool:
    with suppress(FetchError):
        return (await fetcher.fetch(account_of(fetcher.config).key_url(fetcher.config.site.url))).status in _MISSING
    return False


def _dates_in(build: Build, sitemaps: list[str]) -> Dates:
    """What the generator wrote this time, or an earlier `stamp` of this build."""
    bodies = {url: files.read(file) for url in sitemaps if (file := build.file(url))}
    entries = (entry for url, body in bodies.items() for entry in read_sitemap(body, url).entries)
    return {url: moment_of(each.lastmod) for each in entries if (url := normal_url(each.url))}


def _study(task: Task, summary: Summary, sitemaps: list[str], build: Build) -> LiveSite:
    bodies, age = with_fetcher(task, lambda fetcher: fetch_sitemaps(fetcher, sitemaps))
    live = LiveSite(record=record_in(bodies.values(), build.site), sealed=sealed_dates(bodies), cached_for=age)
    if live.record and live.record.unsent and task.config.key:
        live.lacks_key_file = with_fetcher(task, _lacks_key_file)
    live.warnings = [f"On the live site: {each}" for each in summary.warnings if Outcome.UNKNOWN in summary.counts]
    with task.site_files.open() as store:
        ledger = Ledger(store.db)
        live.unsealed = {row.url: row.lastmod for row in ledger.listed() if row.url not in live.sealed}
        live.tokens = {url: token(url, version) for url, version in ledger.versions()}
        live.unread = {each.url for each in ledger.standings(summary.run or 0) if each.outcome == Outcome.UNKNOWN}
        rebuilt = _dates_in(build, sitemaps) if live.unsealed else {}

        def lasts(url: str, lastmod: int) -> bool | None:
            return rebuilt[url] == lastmod if rebuilt.get(url) else None

        settle(store, rules_of(task.config), time(), live.sealed, lasts=lasts)
        ledger.forget(url for url in (live.record.elsewhere if live.record else ()) if not build.file(url))
    return live
