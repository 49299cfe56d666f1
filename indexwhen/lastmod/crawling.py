"""Run the spider for its verdicts alone: nothing is sent, queued or held."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from scrapy.crawler import AsyncCrawlerRunner

from indexwhen.config.options import Config
from indexwhen.crawler.fetching.mirror import Mirror
from indexwhen.crawler.jobs import Purpose, Task
from indexwhen.crawler.middlewares.mirroring import MirroringMiddleware
from indexwhen.crawler.runner import run_in_scrapy, run_tasks
from indexwhen.crawler.spider import SiteSpider
from indexwhen.lastmod.build import Build
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store import open_store
from indexwhen.pipelines.store.database import copy, explained
from indexwhen.pipelines.values.errors import IndexwhenError, StoreError, UsageError
from indexwhen.pipelines.values.site import Site
from indexwhen.state import SiteFiles


class _MirrorSpider(SiteSpider):
    custom_settings = {"DOWNLOADER_MIDDLEWARES": {MirroringMiddleware: 950}}  # noqa: RUF012

    def __init__(self, task: Task, mirror: Mirror) -> None:
        super().__init__(task)
        self.mirror = mirror


@contextmanager
def scratch(like: SiteFiles | None = None, *, expected: bool = False) -> Iterator[SiteFiles]:
    """A store that is thrown away. It starts as a copy of `like`, if that exists."""
    with TemporaryDirectory(prefix="indexwhen-") as folder:
        files = SiteFiles(Path(folder), "scratch")
        if like:
            like.check_reachable()
            if like.store.exists():
                with explained(like.store):
                    copy(like.store, files.store)
                with open_store(files.store, shown_as=like.store):
                    pass  # Damage is told now, under the name of the original.
            elif expected:
                raise StoreError(f"There is no baseline in {like.store}, and --expect-state requires one: restore it.")
        yield files


def task_for(config: Config, files: SiteFiles, build: Build | None = None, *, holds: bool = False) -> Task:
    """A run that is cut short would leave pages undated, whatever suits the site's scheduled runs."""
    whole = replace(config, max_time=None, sweep=None, only=(), dry_run=False, expect_state=False)
    return Task(whole, build.folder if build else None, files, Purpose.PLAN if holds else Purpose.DATES)


def as_folder(site: Site, stand_ins: Mapping[str, bytes]) -> Mirror:
    """Reads a site as its folder is read: with no headers, and with /a and /a/ as one."""
    home = Site(site.origin + site.folder)
    return Mirror(home, home, (home,), stand_ins=stand_ins)


def crawl(task: Task, mirror: Mirror | None = None) -> Summary:
    if mirror is None:
        return run_tasks([task])[0]

    async def main(runner: AsyncCrawlerRunner) -> Summary:
        crawler = runner.create_crawler(_MirrorSpider)
        await runner.crawl(crawler, task, mirror)
        assert isinstance(crawler.spider, SiteSpider)
        return crawler.spider.summary

    return run_in_scrapy(main)


def checked(summary: Summary, before: str = "", after: str = "") -> Summary:
    """Nothing may be concluded from a run that was not whole."""
    if summary.problems:
        message = " ".join([before, *summary.problems[:3], after]).strip()
        raise (UsageError if summary.misused else IndexwhenError)(message)
    return summary
