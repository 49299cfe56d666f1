"""Scrapy's downloader, less its queues, slots and middlewares. The fetcher has paced each request already."""

import asyncio

from scrapy import Request
from scrapy.core.downloader.handlers import DownloadHandlers
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred


class DirectDownloader:
    def __init__(self, crawler: Crawler) -> None:
        self.handlers = DownloadHandlers(crawler)  # They close themselves when the engine stops.
        self.active: set[asyncio.Task[Response]] = set()

    def fetch(self, request: Request) -> Deferred[Response]:
        if request.url.startswith(("http:", "https:")):  # Or Scrapy would parse the whole address for its scheme.
            request.meta.setdefault("download_handler", request.url.partition(":")[0])
        download = asyncio.create_task(self.handlers.download_request_async(request))
        self.active.add(download)
        download.add_done_callback(self.active.discard)
        return Deferred.fromFuture(download)

    def needs_backout(self) -> bool:
        """Spares the engine a look into its empty scheduler after each reply."""
        return bool(self.active)

    async def stop(self) -> int:
        return sum(download.cancel() for download in self.active)

    def close(self) -> None:
        """The engine has waited for every download by now."""
