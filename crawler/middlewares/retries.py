"""Try again after a passing failure or an expired copy. Scrapy's own neither waits nor knows a cache's headers."""

import asyncio
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings

from indexwhen.crawler.addon import is_chosen
from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import FetchError, TooLate
from indexwhen.crawler.fetching.throttle import LONGEST_PAUSE

PAUSES = (0.2, 1.0)  # The last is repeated for any further try.


class RetriesMiddleware:
    def __init__(self, settings: BaseSettings) -> None:
        self.times = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        chosen = settings.getlist("RETRY_HTTP_CODES") if is_chosen(settings, "RETRY_HTTP_CODES") else None
        self.statuses = set(map(int, replies.PASSING_STATUSES if chosen is None else chosen))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if self._is_passing(response) and (again := await self._again(request, response)):
            return again
        return response

    async def process_exception(self, request: Request, exception: Exception) -> Request | Response | None:
        if isinstance(exception, TooLate) and request.meta.get("retry_times"):  # The last answer stands.
            request.meta["dont_retry"] = True
            answer: Response | FetchError = request.meta["last_answer"]
            if isinstance(answer, FetchError):
                raise answer
            return answer
        return (
            await self._again(request, exception) if isinstance(exception, FetchError) and exception.passing else None
        )

    def _is_passing(self, response: Response) -> bool:
        if response.status in self.statuses:
            return (replies.wait_asked(response) or 0) <= LONGEST_PAUSE and not replies.is_challenge(response)
        return replies.is_stale(response)

    async def _again(self, request: Request, answer: Response | FetchError) -> Request | None:
        meta = request.meta
        tries = meta.get("retry_times", 0)
        if meta.get("dont_retry") or tries >= self.times or (meta.get("throttle") and meta["throttle"].halted):
            return None
        await asyncio.sleep(PAUSES[min(tries, len(PAUSES) - 1)])
        return request.replace(meta=meta | {"retry_times": tries + 1, "last_answer": answer}, dont_filter=True)
