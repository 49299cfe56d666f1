"""Try again after a passing failure or an expired copy. Scrapy's own neither waits nor knows a cache's headers."""

import asyncio

from scrapy import Request
from scrapy.http import Response

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import FetchError, TooLate
from indexwhen.crawler.fetching.throttle import LONGEST_PAUSE

PAUSES = (0.2, 1.0)


class RetriesMiddleware:
    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if _is_passing(response) and (again := await _again(request, response)):
            return again
        return response

    async def process_exception(self, request: Request, exception: Exception) -> Request | Response | None:
        if isinstance(exception, TooLate) and request.meta.get("retry_times"):  # The last answer stands.
            request.meta["dont_retry"] = True
            answer: Response | FetchError = request.meta["last_answer"]
            if isinstance(answer, FetchError):
                raise answer
            return answer
        return await _again(request, exception) if isinstance(exception, FetchError) and exception.passing else None


def _is_passing(response: Response) -> bool:
    if response.status in replies.PASSING_STATUSES:
        return (replies.wait_asked(response) or 0) <= LONGEST_PAUSE and not replies.is_challenge(response)
    return replies.is_stale(response)


async def _again(request: Request, answer: Response | FetchError) -> Request | None:
    meta = request.meta
    tries = meta.get("retry_times", 0)
    if meta.get("dont_retry") or tries >= len(PAUSES) or (meta.get("throttle") and meta["throttle"].halted):
        return None
    await asyncio.sleep(PAUSES[tries])
    return request.replace(meta=meta | {"retry_times": tries + 1, "last_answer": answer}, dont_filter=True)
