"""Answer each request of a spider that has a `mirror` with what the mirror makes of the real copy's reply."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from indexwhen.crawler.fetching.mirror import Mirror


class MirroringMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.mirror: Mirror = crawler.spider.mirror  # type: ignore[union-attr]

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Request | Response | None:
        if "is_real" not in request.meta:
            return await self.mirror.fetch(request, self._download)
        if request.meta.get("trail") and request.url.startswith("http:") and self.mirror.real.url.startswith("https:"):
            return request.replace(url=request.url.replace("http:", "https:", 1))  # Its server is behind a TLS proxy.
        return None

    async def _download(self, request: Request) -> Response:
        """The request that it stands for is the one to be tried again."""
        real = request.replace(meta=request.meta | {"is_real": True, "dont_retry": True})
        return await self.crawler.engine.download_async(real)
