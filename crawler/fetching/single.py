"""Use the fetcher outside a run, with no store: for one page, or for a check of the site."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from typing import Any, TypeVar

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerRunner

from indexwhen.config.options import Config
from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.browser import Browser, is_shell
from indexwhen.crawler.fetching.failures import FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.jobs import Task
from indexwhen.crawler.runner import run_in_scrapy
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reading.source import to_source
from indexwhen.pipelines.review.examining import examine
from indexwhen.pipelines.values.errors import IndexwhenError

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


async def look(browser: Browser, url: str, *, reads_links: bool = False) -> Visit:
    """One look at a page with its examined, as a run's pipelines would give it."""
    visit = _examined(await browser.fetcher.visit(Page(0, url, reads_links=reads_links)), browser.rules)
    return _examined(await browser.visit(visit.page), browser.rules) if visit.needs_browser else visit


def _examined(visit: Visit, rules: Rules) -> Visit:
    if visit.status in (200, 203) and not visit.failure:
        visit.examined = examine(visit.page, visit.content_type, visit.body, rules)
    return visit


def fetch_page(url: str, config: Config) -> tuple[str, bytes, str]:
    return with_fetcher(Task(config), lambda fetcher: _as_seen(fetcher, url))


async def _as_seen(fetcher: Fetcher, url: str) -> tuple[str, bytes, str]:
    """The final address, body and content type of a page, rendered if it needs that."""
    try:
        response = await fetcher.fetch(url, allowed=fetcher.config.site.has_host)
    except FetchError as error:
        raise IndexwhenError(f"{url} could not be fetched: {error}.") from None
    page, rules = Page(0, response.url), Rules("", fetcher.config.all_selectors)
    visit = replies.visit_of(page, response)
    if visit.body and is_shell(page.url, to_source(visit.content_type, visit.body), rules):
        async with aclosing(Browser(fetcher, rules)) as browser:
            visit = await browser.visit(page)
    if visit.failure or visit.status not in (200, 203):
        why = visit.failure or (
            f"it redirects to {visit.location}" if visit.location else f"it answered {visit.status}"
        )
        raise IndexwhenError(f"{url} could not be fetched: {why}.")
    return page.url, visit.body, visit.content_type
