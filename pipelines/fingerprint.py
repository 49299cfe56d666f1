"""The first pipeline: what a reader sees of a page, and its digest."""

from indexwhen.pipelines.base import Item, Pipeline
from indexwhen.pipelines.examine import examine
from indexwhen.pipelines.items import Visit


class FingerprintPipeline(Pipeline):
    async def process_item(self, item: Item) -> Item:
        if isinstance(item, Visit) and item.status in (200, 203) and not item.failure:
            job, page, body, item.body = self.job, item.page, item.body, b""
            item.examined = await job.workers.run(examine, page, item.content_type, body, job.rules)
        return item
