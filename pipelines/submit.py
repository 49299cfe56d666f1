"""The last pipeline: tell the search engines."""

import asyncio
from threading import Event

from indexwhen.pipelines.base import Pipeline
from indexwhen.pipelines.indexnow.delivery import deliver


class IndexNowPipeline(Pipeline):
    """It takes no single item: what is sent comes from the outbox, after the verdict."""

    async def deliver(self) -> None:
        stopped = Event()
        sending = asyncio.ensure_future(asyncio.to_thread(deliver, self.job, stopped.is_set))
        try:
            await asyncio.shield(sending)
        except asyncio.CancelledError:
            stopped.set()
            await sending  # A reply that is on its way must be recorded, or its URLs would be sent twice.
            raise
