"""Run spiders from Python, side by side."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from typing import TypeVar

from scrapy.crawler import AsyncCrawlerRunner, Crawler
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from indexwhen.crawler.jobs import Task
from indexwhen.crawler.spider import SiteSpider
from indexwhen.pipelines.running.summary import Summary

SITES_AT_ONCE = 4
# What serves Scrapy's own log and command line is not even imported.
_UNWATCHED = {
    "EXTENSIONS_BASE": {},
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
        "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
    },
}

Result = TypeVar("Result")
Watcher = Callable[[list[Crawler]], Awaitable[None]]


def run_tasks(tasks: Sequence[Task], watch: Watcher | None = None) -> list[Summary]:
    """One summary for each task. A site that fails says so in its own, and does not stop the rest."""
    return run_in_scrapy(lambda runner: _run(runner, tasks, watch))


def run_in_scrapy(main: Callable[[AsyncCrawlerRunner], Coroutine[None, None, Result]]) -> Result:
    settings = Settings()
    settings.setmodule("indexwhen.crawler.settings", priority="project")
    settings.setdict(_UNWATCHED, priority="project")
    # The summaries carry every message; Scrapy's own log is for `scrapy crawl`.
    for name in ("scrapy", SiteSpider.name):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    loop = settings["ASYNCIO_EVENT_LOOP"]
    with asyncio.Runner(loop_factory=load_object(loop) if loop else None) as runner:
        return runner.run(main(AsyncCrawlerRunner(settings)))


async def _run(runner: AsyncCrawlerRunner, tasks: Sequence[Task], watch: Watcher | None) -> list[Summary]:
    crawlers = [runner.create_crawler(SiteSpider) for _ in tasks]
    turns = asyncio.Semaphore(SITES_AT_ONCE)
    stopping: list[asyncio.Task[None]] = []

    async def crawl(crawler: Crawler, task: Task) -> Summary:
        async with turns:
            if stopping:
                return Summary(task.config.site.url, problems=["The run was stopped before this site's turn."])
            await runner.crawl(crawler, task=task)
        assert isinstance(crawler.spider, SiteSpider)
        return crawler.spider.summary

    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError, ValueError, RuntimeError):  # On Windows, and outside the main thread.
            asyncio.get_running_loop().add_signal_handler(
                number, lambda: stopping.append(asyncio.create_task(runner.stop(mode="fast")))
            )
    watching = asyncio.ensure_future(watch(crawlers)) if watch else None
    try:
        return await asyncio.gather(*map(crawl, crawlers, tasks))
    finally:
        if watching:
            watching.cancel()
            await asyncio.wait([watching])
