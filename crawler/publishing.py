"""Hand a run's verdicts to Scrapy as items, and hear what became of each."""

import asyncio
from collections.abc import AsyncIterator, Iterable

from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from indexwhen.pipelines.items import PageVerdict
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import SENT_OUTCOMES, Event
from indexwhen.pipelines.reasons import Code

_AT_ONCE = 100  # Scrapy takes items from a spider as fast as they come, however slow its pipelines are.


class Mishap(Code):
    PIPELINE_FAILED = "an item pipeline failed on it"
    PIPELINE_ERROR = "An item pipeline failed, so the changes that it met are left for the next run: {error}"


class Publisher:
    def __init__(self, crawler: Crawler) -> None:
        self._batches = asyncio.Queue[list[PageVerdict] | None]()
        self._settled = asyncio.Queue[tuple[object, BaseException | None, bool]]()
        crawler.signals.connect(self._scraped, signals.item_scraped)
        crawler.signals.connect(self._dropped, signals.item_dropped)
        crawler.signals.connect(self._failed, signals.item_error)

    async def items(self) -> AsyncIterator[PageVerdict]:
        while batch := await self._batches.get():
            for item in batch:
                yield item

    def close(self) -> None:
        self._batches.put_nowait(None)

    async def publish(self, job: Job, verdicts: Iterable[PageVerdict]) -> None:
        """Return when all have been through the pipelines."""
        remaining = iter(verdicts)
        while batch := [item for _, item in zip(range(_AT_ONCE), remaining, strict=False)]:
            self._batches.put_nowait(batch)
            for _ in batch:
                item, error, is_dropped = await self._settled.get()
                if error and isinstance(item, PageVerdict):
                    (_drop if is_dropped else _withdraw)(job, item, error)

    def _scraped(self, item: object) -> None:
        self._settled.put_nowait((item, None, False))

    def _dropped(self, item: object, exception: BaseException) -> None:
        self._settled.put_nowait((item, exception, True))

    def _failed(self, item: object, failure: Failure) -> None:
        self._settled.put_nowait((item, failure.value, False))


def _drop(job: Job, item: PageVerdict, why: BaseException) -> None:
    if item.outcome in SENT_OUTCOMES:
        job.store.candidates.drop(item.url)
        job.log.write(Event.DROPPED, url=item.url, outcome=item.outcome, reason=str(why))


def _withdraw(job: Job, item: PageVerdict, error: BaseException) -> None:
    if item.outcome in SENT_OUTCOMES:
        job.store.candidates.withdraw(item.url, Mishap.PIPELINE_FAILED())
    job.fail(Mishap.PIPELINE_ERROR(error=repr(error)))
