"""The first pipeline: what a reader sees of a page, and its digest."""

from indexwhen.pipelines.base import Item, Pipeline
from indexwhen.pipelines.examine import examine, find_splice
from indexwhen.pipelines.items import Examination, Page, Visit
from indexwhen.pipelines.reading.thresholds import EVERYWHERE, SPLICED


class FingerprintPipeline(Pipeline):
    async def process_item(self, item: Item) -> Item:
        if isinstance(item, Visit) and item.status in (200, 203) and not item.failure:
            job, page, body, item.body = self.job, item.page, item.body, b""
            item.examined = await job.workers.run(examine, page, item.content_type, body, job.rules, job.seen.splices)
            if job.seen.staged >= EVERYWHERE and page.fingerprint not in (None, item.examined.fingerprint):
                await self._study(page, item.examined)
        return item

    async def _study(self, page: Page, examined: Examination) -> None:
        """In a wave, learn each change of markup that two pages share, so that later pages are known by it."""
        job, seen = self.job, self.job.seen
        if examined.splice is not None or not examined.source or len(seen.studied) >= SPLICED:
            return
        sources = job.store.pages.source(page.id), examined.source
        splice = await job.workers.run(find_splice, page.url, *sources, job.rules)
        first = seen.studied.setdefault(splice or page.id, page.id)
        if first != page.id and splice not in seen.splices:
            seen.splices += (splice,)
