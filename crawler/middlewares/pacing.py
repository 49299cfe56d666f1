"""Give each request its turn. This stands next to the downloader, so that it sees every try and every hop."""

from scrapy import Request
from scrapy.http import Response

from indexwhen.crawler.fetching.failures import FetchError


class PacingMiddleware:
    async def process_request(self, request: Request) -> None:
        meta = request.meta
        if throttle := meta.get("throttle"):
            if "is_over" in meta:
                meta["turn_began"] = await throttle.enter(meta["is_over"])
                if "time_allowed" in meta:  # The run may be nearer its end after the wait.
                    meta["download_timeout"] = meta["time_allowed"]()
            else:  # It is part of a page that has had its turn.
                await throttle.wait_out_pause(request.url)

    def process_response(self, request: Request, response: Response) -> Response:
        if throttle := request.meta.get("throttle"):
            throttle.answered(request.meta.pop("turn_began", None), response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if (began := request.meta.pop("turn_began", None)) is not None:
            request.meta["throttle"].failed(began, overloaded=isinstance(exception, FetchError) and exception.overload)
