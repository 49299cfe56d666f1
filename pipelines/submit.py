"""The last pipeline: queue each change that reaches it, and tell the search engines."""

import asyncio
from threading import Event

from itemadapter import ItemAdapter

from indexwhen.pipelines.base import Item, Pipeline
from indexwhen.pipelines.delivery.deliver import deliver
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES


class IndexNowPipeline(Pipeline):
    def process_item(self, item: Item) -> Item:
        fields = ItemAdapter(item) if ItemAdapter.is_item(item) else {}  # A user's pipeline may have made it a dict.
        if fields.get("outcome") in SENT_OUTCOMES:
            self.job.store.candidates.pass_on(fields.get("url", ""))
        return item

    async def deliver(self) -> None:
        """Once the run is committed: all that is due in the outbox, from this run and from earlier ones."""
        stopped = Event()
        sending = asyncio.ensure_future(asyncio.to_thread(deliver, self.job, stopped.is_set))
        try:
            await asyncio.shield(sending)
        except asyncio.CancelledError:
            stopped.set()
            await sending  # A reply that is on its way must be recorded, or its URLs would be sent twice.
            raise
