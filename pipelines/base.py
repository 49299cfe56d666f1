"""What the three pipelines have in common."""

from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from indexwhen.pipelines.job import Job


class Pipeline:
    """The spider's job is opened after Scrapy has built the pipelines, so each finds it when it is needed."""

    def __init__(self, crawler: "Crawler") -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: "Crawler") -> Self:
        return cls(crawler)

    @property
    def job(self) -> "Job":
        return self.crawler.spider.job  # type: ignore[union-attr,no-any-return]
