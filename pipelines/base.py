"""What the three pipelines have in common."""

from typing import TYPE_CHECKING, Self, TypeVar

from indexwhen.pipelines.values.errors import UsageError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from indexwhen.pipelines.running.job import Job

# The first two pipelines work on a page's `Visit`, and the last on its `PageVerdict`. Each passes on anything else.
Item = TypeVar("Item")


class Pipeline:
    """The spider's job is opened after Scrapy has built the pipelines, so each finds it when it is needed."""

    def __init__(self, crawler: "Crawler") -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: "Crawler") -> Self:
        return cls(crawler)

    @classmethod
    def of(cls, crawler: "Crawler") -> Self:
        pipeline = crawler.get_item_pipeline(cls)
        if pipeline is None:
            raise UsageError(f"ITEM_PIPELINES switches {cls.__name__} off, and no run can do without it.")
        return pipeline

    @property
    def job(self) -> "Job":
        return self.crawler.spider.job  # type: ignore[union-attr,no-any-return]
