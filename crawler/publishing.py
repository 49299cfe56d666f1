"""Hand a run's verdicts to Scrapy as items, and hear what became of each."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from itertools import islice
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from indexwhen.pipelines.items import PageVerdict
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Event
from indexwhen.pipelines.values.reasons import Code

_AT_ONCE = 100  # Scrapy takes items from a spider as fast as they come, however slow its pipelines are.


class Mishap(Code):
    LOST_IN_PIPELINE = "an item pipeline did not pass it on"
    PIPELINE_ERROR = "An item pipeline failed: {error}"
    PIPELINE_LOSS = "Changes that an item pipeline neither returned nor dropped are left for the next run: {count:,}."


class Publisher:
    def __init__(self, crawler: Crawler) -> None:
        self._batches = asyncio.Queue[list[PageVerdict] | None]()
        self._settled = asyncio.Queue[tuple[object, BaseException | None]]()
        crawler.signals.connect(self._settle, signals.item_scraped)
        crawler.signals.connect(self._settle, signals.item_dropped)
        crawler.signals.connect(self._settle, signals.item_error)

    async def items(self) -> AsyncIterator[PageVerdict]:
        while batch := await self._batches.get():
            for item in batch:
                yield item

    def close(self) -> None:
        self._batches.put_nowait(None)

    async def publish(self, job: Job, verdicts: Iterable[PageVerdict]) -> None:
        """Return when all have been through the pipelines."""
        remaining = iter(verdicts)
        while batch := [*islice(remaining, _AT_ONCE)]:
            self._batches.put_nowait(batch)
            for _ in batch:
                item, error = await self._settled.get()
                if not isinstance(error, DropItem | None):
                    job.fail(Mishap.PIPELINE_ERROR(error=repr(error)))
                elif error and isinstance(item, PageVerdict) and item.outcome in SENT_OUTCOMES:
                    job.store.candidates.drop(item.url)
                    job.log.write(Event.DROPPED, url=item.url, reason=str(error))
        if count := job.store.candidates.withdraw_strays(Mishap.LOST_IN_PIPELINE()):
            job.fail(Mishap.PIPELINE_LOSS(count=count))

    def _settle(self, item: object, **sent: Any) -> None:
        self._settled.put_nowait((item, sent["failure"].value if "failure" in sent else sent.get("exception")))
