"""Use the fetcher outside a run, with no store: for one page, or for a check of the site."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerRunner

from crawler.config.options import Config
from crawler.fetching import replies
from crawler.fetching.failures import FetchError
from crawler.fetching.fetcher import Fetcher
from crawler.jobs import Task
from crawler.runner import run_in_scrapy
from pipelines.errors import IndexwhenError

Result = TypeVar("Result")


class _Idle(Spider):
    name = "idle"

    async def start(self) -> AsyncIterator[Any]:
        await self.work()  # type: ignore[attr-defined]
        return
        yield


def with_fetcher(task: Task, work: Callable[[Fetcher], Awaitable[Result]]) -> Result:
    results: list[Result] = []
    errors: list[Exception] = []

    async def main(runner: AsyncCrawlerRunner) -> None:
        crawler = runner.create_crawler(_Idle)

        async def attempt() -> None:
            try:
                results.append(await work(Fetcher(crawler.engine, task)))
            except Exception as error:  # Scrapy would only log it.
                errors.append(error)

        await runner.crawl(crawler, work=attempt)

    run_in_scrapy(main)
    if errors:
        raise errors[0]
    return results[0]


def fetch_page(url: str, config: Config) -> tuple[str, bytes, str]:
    """The final address, body and content type."""

    async def fetch(fetcher: Fetcher) -> tuple[str, bytes, str]:
        try:
            response = await fetcher.fetch(url, allowed=config.site.has_host)
        except FetchError as error:
            raise IndexwhenError(f"{url} could not be fetched: {error}.") from None
        if response.status != 200 or replies.is_challenge(response):
            raise IndexwhenError(f"{url} could not be fetched: {replies.refusal(response)}.")
        return response.url, response.body, replies.header(response, b"Content-Type") or ""

    return with_fetcher(Task(config), fetch)
