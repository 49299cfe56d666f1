"""The first pipeline: what a reader sees of a page, and its digest."""

from indexwhen.pipelines.base import Item, Pipeline
from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.review.examining import examine
from indexwhen.pipelines.review.sampling import accepted_version, learn_profile
from indexwhen.pipelines.values.outcomes import State

_MANY_CHANGES = 50  # After so many, the rest are likely to differ too, and are compared as they are read.


class FingerprintPipeline(Pipeline):
    async def process_item(self, item: Item) -> Item:
        if isinstance(item, Visit) and item.status in (200, 203) and not item.failure:
            job, page, body, item.body = self.job, item.page, item.body, b""
            accepted = None
            if job.seen.staged >= _MANY_CHANGES and page.state == State.LIVE and not item.is_second_look:
                await learn_profile(job)
                accepted = accepted_version(job, page.id)
            item.examined = await job.workers.run(examine, page, item.content_type, body, job.rules, accepted)
        return item
