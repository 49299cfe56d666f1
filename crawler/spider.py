"""The one spider. `indexwhen run`, `scrapy crawl site -a url=URL`, webhooks and build folders all come through it."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from itertools import chain
from traceback import format_exc
from typing import Any

from scrapy import Spider
from scrapy.pipelines import ItemPipelineManager
from scrapy.settings import BaseSettings

from indexwhen.config.ci import deploy_id
from indexwhen.config.loading import load_sites
from indexwhen.crawler.addon import refuse_idle_settings
from indexwhen.crawler.crawl import Crawl
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.jobs import Task, open_job
from indexwhen.crawler.publishing import Publisher
from indexwhen.crawler.sitemaps.walk import Walk
from indexwhen.crawler.visiting import Visitor
from indexwhen.pipelines.compare import ComparePipeline
from indexwhen.pipelines.fingerprint import FingerprintPipeline
from indexwhen.pipelines.items import PageVerdict
from indexwhen.pipelines.running.audit_log import masked
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.submit import IndexNowPipeline
from indexwhen.pipelines.values.errors import IndexwhenError, StoreError, UsageError
from indexwhen.pipelines.values.outcomes import Event, Outcome
from indexwhen.pipelines.values.reasons import Code, Reason, code_of

run_finished = object()  # A signal, sent with the `spider` once its summary is final. Handlers may add to that.


class Ending(Code):
    INTERRUPTED = "The run was stopped before it finished. Nothing was lost: the next run finds the same changes."
    OWN_FAULT = "The run failed on a fault in indexwhen, which should be reported: {error}"
    SEVERAL_SITES = "Several sites are configured: choose one with -a url=URL."


class SiteSpider(Spider):
    """Takes a `Task`, or any settings as `-a name=value`."""

    name = "site"
    job: Job

    def __init__(self, task: Task | None = None, **given: Any) -> None:
        super().__init__()
        self.task = task
        self.given = {name: value for name, value in given.items() if not name.startswith("_")}  # Scrapyd adds its own.
        self._report_exit_code = given.get("_report_exit_code", bool)  # To `scrapy crawl`.
        self.summary = Summary(task.config.site.url if task else str(given.get("url", "")))
        self.visitor: Visitor | None = None
        self._has_audience = task is None  # Our own commands have no feed or pipeline that wants unchanged pages.
        self._working: asyncio.Task[None] | None = None

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """A user's `-s ADDONS` replaces the project's, and must not take our components with it."""
        super().update_settings(settings)
        settings["ADDONS"].set("indexwhen.crawler.addon.Addon", 0, "addon")

    async def start(self) -> AsyncIterator[PageVerdict]:
        """The spider asks the engine for each page itself, and yields the verdicts once it has seen them all.

        Requests that were yielded would pile up in the scheduler, and the verdict must wait for the last of them.
        """
        publisher = Publisher(self.crawler)
        self._working = asyncio.create_task(self._work(publisher))
        self._working.add_done_callback(lambda _: publisher.close())
        try:
            async for item in publisher.items():
                yield item
        finally:
            self._cancel()

    def _cancel(self) -> None:
        """Only once: a second time would cut short the recording of a delivery."""
        if self._working and not self._working.cancelling():
            self._working.cancel()

    async def closed(self, reason: str) -> None:
        if self._working:
            self._cancel()
            await asyncio.wait([self._working])
        else:
            self._stop()
        await self.crawler.signals.send_catch_log_async(run_finished, spider=self)
        stats = self.crawler.stats
        for outcome in Outcome:
            stats.set_value(f"outcome/{outcome}", self.summary.counts.get(outcome, 0))
        stats.set_value("indexnow/sent", len(self.summary.sent))
        stats.set_value("exit_code", self.summary.exit_code)
        self._report_exit_code(self.summary.exit_code)
        incidents = [each["message"] for each in self.summary.incidents]
        for level, messages in (
            (logging.WARNING, self.summary.warnings + incidents),
            (logging.ERROR, self.summary.problems),
        ):
            for message in messages:
                self.logger.log(level, "%s", message)

    async def _work(self, publisher: Publisher) -> None:
        summary = self.summary
        try:
            refuse_idle_settings(self.crawler.settings)
            task = self.task = self.task or self._task_from_arguments()
            summary.site, summary.dry_run = task.config.site.url, task.config.dry_run
            async with open_job(task, summary) as self.job:
                await self._run(task, publisher)
        except asyncio.CancelledError:
            self._stop()
        except IndexwhenError as error:
            summary.misused = isinstance(error, UsageError)
            self._abort(error.reason)
        except Exception as error:
            self._abort(Ending.OWN_FAULT(error=repr(error)))
            self.logger.critical("%s", self._masked(format_exc()))

    def _stop(self) -> None:
        self.summary.stopped = True
        if not (self.task and self.task.pausable):
            self._abort(Ending.INTERRUPTED())

    def _abort(self, reason: Reason | str) -> None:
        self.summary.problems.append(message := self._masked(str(reason)))
        if code := code_of(reason):
            self.summary.codes[message] = code
        if task := self.task:
            task.site_files.log_afterwards(task.config, self.summary.run, Event.PROBLEM, message=message, code=code)

    def _masked(self, text: str) -> str:
        return masked(text, self.task.config.secrets if self.task else ())

    def _task_from_arguments(self) -> Task:
        sites = load_sites(self.given)
        if len(sites) > 1:
            raise UsageError(Ending.SEVERAL_SITES())
        return Task(sites[0])

    async def _run(self, task: Task, publisher: Publisher) -> None:
        job, config, crawler = self.job, task.config, self.crawler
        verdicts = job.store.findings

        async def publish() -> None:
            await publisher.publish(job, chain(verdicts.changes(), verdicts.others() if self._has_audience else ()))

        job.begin(config.deploy or deploy_id(os.environ), named=bool(config.only), sweep=config.sweep)
        try:
            fetcher = Fetcher(crawler.engine, task)
            # A page's reply passes these two. Other pipelines and feeds get its verdict, once the crawl is over.
            pipelines = ItemPipelineManager(
                FingerprintPipeline.of(crawler), ComparePipeline.of(crawler), crawler=crawler
            )
            indexnow = IndexNowPipeline.of(crawler)
            self.visitor = Visitor(job, fetcher, Walk(job, fetcher), pipelines)
            await Crawl(task, self.visitor, publish).run()
            await indexnow.deliver()
        except asyncio.CancelledError:
            job.store.pages.flush()
            self.summary.left = self.visitor.total - self.visitor.done if self.visitor and self.visitor.total else None
            self._stop()
        except StoreError:
            raise
        except IndexwhenError as error:
            job.summary.misused = isinstance(error, UsageError)
            job.fail(error.reason)
        job.finish()
