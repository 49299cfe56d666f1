"""Date a build's sitemaps from the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from time import time

from filelock import FileLock

from indexwhen.config.options import Config
from indexwhen.lastmod import files
from indexwhen.lastmod.build import Build
from indexwhen.lastmod.crawling import as_folder, checked, crawl, scratch, task_for
from indexwhen.lastmod.ledger_dates import rules_of, settle
from indexwhen.lastmod.plan_file import Plan
from indexwhen.lastmod.sitemaps import UNTOUCHED, BuildSitemaps
from indexwhen.pipelines.dating.moments import DAY, moment_of
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.database import copy, explained
from indexwhen.pipelines.store.ledger import Ledger
from indexwhen.pipelines.values.errors import IndexwhenError
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.state import SiteFiles, ledger_files


@dataclass
class StampResult:
    summary: Summary
    dates: dict[str, int | None] = field(default_factory=dict)  # Of every listed URL.
    moved: dict[str, str] = field(default_factory=dict)  # With the reason.
    written: list[Path] = field(default_factory=list)
    notices: list[Reason] = field(default_factory=list)  # Said even under --quiet.
    plan: Plan | None = None
    found: dict[str, str | None] = field(default_factory=dict)  # The dates that the build came with, as written.
    is_first: bool = False  # No earlier `stamp` has dated the site.

    @property
    def rewritten(self) -> dict[str, str | None]:
        """The dates that were replaced although their pages did not change."""
        differing = (url for url, date in self.dates.items() if date != moment_of(self.found.get(url)))
        return {
            url: self.found.get(url) for url in differing if url not in self.moved and url not in self.summary.withheld
        }


def stamp_from_ledger(config: Config, build: Build, *, start_today: bool) -> StampResult:
    with _kept_ledger(config) as ledger:
        result = StampResult(read_build(config, build, ledger, build.stand_ins()))
        result.is_first = result.summary.run == 1
        with ledger.open() as store:
            if (lost := Ledger(store.db).count_lost()) * 2 > result.summary.pages:
                raise IndexwhenError(
                    f"{lost:,} of the {result.summary.pages:,} pages are still in the sitemap, but no longer in the "
                    f"build. {UNTOUCHED} If that is meant, delete {ledger.store} to start a new baseline."
                )
            sitemaps = take_dates(result, store, config, build, start_today=start_today)
        result.written = files.replace_all(sitemaps.rewritten(result.dates, None, {}), dry_run=config.dry_run)
    return result


@contextmanager
def _kept_ledger(config: Config) -> Iterator[SiteFiles]:
    """A build that is refused is never deployed, so the ledger forgets it, and its faults move no date later."""
    ledger = ledger_files(config)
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


def read_build(
    config: Config, build: Build, ledger: SiteFiles, stand_ins: dict[str, bytes], *, holds: bool = False
) -> Summary:
    mirror = as_folder(config.site, stand_ins) if stand_ins else None
    summary = crawl(task_for(config, ledger, build, holds=holds), mirror)
    if summary.incidents and config.hold:
        raise refusal(" ".join(each["message"] for each in summary.incidents))
    checked(summary, after=UNTOUCHED)
    summary.warnings += [
        f"robots.txt names {url}, which is not in the folder: it is left to another build."
        for url in sorted(build.foreign)
    ]
    return summary


def refusal(incidents: str) -> IndexwhenError:
    return IndexwhenError(
        f"This build would de-index pages: {incidents} {UNTOUCHED} If it is meant, take them out of the sitemap, "
        "or stamp with --no-hold."
    )


def take_dates(result: StampResult, store: Store, config: Config, build: Build, *, start_today: bool) -> BuildSitemaps:
    """Fill in `result` from the ledger, once the build has been read into it."""
    now, summary, ledger = time(), result.summary, Ledger(store.db)
    sitemaps = BuildSitemaps(build, summary.sitemaps, (row.url for row in ledger.indexable()))
    stamped, changes = sitemaps.stamped(), ledger.changes()

    def lasts(url: str, lastmod: int) -> bool | None:
        """The folder has just been built, so an older date is not that of its build."""
        return lastmod < now - 2 * DAY or None

    facts, respelt = settle(store, rules_of(config), now, stamped, start_today=start_today, lasts=lasts)
    result.moved = {
        each.url: summary.changed.get(each.url, "it changed in an earlier build")
        for each in changes
        if each.page not in respelt
    }
    for _, url, is_live, date, lastmod in ledger.listed() if build.has_sitemap else ledger.indexable():
        result.found[url] = lastmod
        if is_live:
            result.dates[url] = date
        else:  # Such as a page that a server renders. The generator knows more of it than the build shows.
            result.dates[url] = stamped[url] if url in stamped else facts.date((), moment_of(lastmod), now) or date
    return sitemaps
