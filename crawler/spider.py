"""The one spider. `indexwhen run`, `scrapy crawl site -a url=URL`, webhooks and build folders all come through it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from traceback import format_exc
from typing import Any

from scrapy import Spider

from indexwhen.config.loading import load_sites
from indexwhen.crawler.crawl import Crawl
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.jobs import Task, open_job
from indexwhen.pipelines.audit import masked
from indexwhen.pipelines.compare import ComparePipeline
from indexwhen.pipelines.errors import IndexwhenError, StoreError, UsageError
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import Event, Outcome
from indexwhen.pipelines.submit import IndexNowPipeline
from indexwhen.pipelines.summary import Summary

run_finished = object()  # A signal, sent with the `spider` once its summary is final. Handlers may add to that.

_INTERRUPTED = "The run was stopped before it finished. Nothing was lost: the next run finds the same changes."


class SiteSpider(Spider):
    """Takes a `Task`, or any settings as `-a name=value`."""

    name = "site"
    job: Job

    def __init__(self, task: Task | None = None, **given: Any) -> None:
        super().__init__()
        self.task = task
        self.given = {name: value for name, value in given.items() if not name.startswith("_")}  # Scrapyd adds its own.
        self.summary = Summary(task.config.site.url if task else str(given.get("url", "")))
        self.crawl: Crawl | None = None
        self._working: asyncio.Task[None] | None = None

    async def start(self) -> AsyncIterator[Any]:
        """The spider asks the engine for each page and feeds the pipelines itself.

        Requests that were yielded would pile up in the scheduler, and the verdict must wait for the last of them.
        """
        self._working = asyncio.create_task(self._work())
        await self._working
        return
        yield

    async def closed(self, reason: str) -> None:
        if self._working:
            await asyncio.wait([self._working])
        else:
            self.summary.problems.append(_INTERRUPTED)
        await self.crawler.signals.send_catch_log_async(run_finished, spider=self)
        stats = self.crawler.stats
        for outcome in Outcome:
            stats.set_value(f"outcome/{outcome}", self.summary.counts.get(outcome, 0))
        stats.set_value("indexnow/sent", len(self.summary.sent))
        stats.set_value("exit_code", self.summary.exit_code)
        for level, messages in ((logging.WARNING, self.summary.warnings), (logging.ERROR, self.summary.problems)):
            for message in messages:
                self.logger.log(level, "%s", message)

    async def _work(self) -> None:
        summary = self.summary
        try:
            task = self.task = self.task or self._task_from_arguments()
            summary.site, summary.dry_run = task.config.site.url, task.config.dry_run
            async with open_job(task, summary) as self.job:
                await self._run(task)
        except asyncio.CancelledError:
            summary.problems.append(_INTERRUPTED)
        except IndexwhenError as error:
            summary.misused = isinstance(error, UsageError)
            self._abort(str(error))
        except Exception as error:
            self._abort(f"The run failed on a fault in indexwhen, which should be reported: {error!r}")
            self.logger.critical("%s", self._masked(format_exc()))

    def _abort(self, message: str) -> None:
        self.summary.problems.append(self._masked(message))
        if task := self.task:
            task.site_files.log_afterwards(task.config, self.summary.run, Event.PROBLEM, message=message)

    def _masked(self, text: str) -> str:
        return masked(text, self.task.config.secrets if self.task else ())

    def _task_from_arguments(self) -> Task:
        sites = load_sites(self.given)
        if len(sites) > 1:
            raise UsageError("Several sites are configured: choose one with -a url=URL.")
        return Task(sites[0])

    async def _run(self, task: Task) -> None:
        job, engine = self.job, self.crawler.engine
        compare, indexnow = map(self.crawler.get_item_pipeline, (ComparePipeline, IndexNowPipeline))
        assert isinstance(compare, ComparePipeline)
        assert isinstance(indexnow, IndexNowPipeline)
        job.begin()
        try:
            self.crawl = Crawl(job, Fetcher(engine, task), compare, engine.scraper.itemproc.process_item_async)
            await self.crawl.run()
            await indexnow.deliver()
        except asyncio.CancelledError:
            job.store.pages.flush()
            job.fail(_INTERRUPTED)
        except StoreError:
            raise
        except IndexwhenError as error:
            job.summary.misused = isinstance(error, UsageError)
            job.fail(str(error))
        job.finish()
