"""Ask for a site's things through Scrapy's engine, and tell our middlewares and handlers what each request needs."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import time
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response

from indexwhen.crawler.addon import is_chosen
from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import Failure, FetchError, TooLate
from indexwhen.crawler.fetching.throttle import Throttle
from indexwhen.crawler.jobs import Task
from indexwhen.crawler.middlewares.credentials import Credentials
from indexwhen.crawler.middlewares.redirects import MAX_REDIRECTS
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.source import MAX_PAGE_BYTES
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import origin_of

__all__ = ["MAX_REDIRECTS", "Fetcher"]

_LEAST_TIMEOUT = 2


class Fetcher:
    def __init__(self, engine: ExecutionEngine, task: Task) -> None:
        config = task.config
        self.engine, self.config, self.build = engine, config, task.build
        self._deadline = time() + (config.max_time or inf)
        settings = engine.settings
        self._timeout = (
            settings.getfloat("DOWNLOAD_TIMEOUT") if is_chosen(settings, "DOWNLOAD_TIMEOUT") else config.timeout
        )
        self._maxsize = (
            (settings.getint("DOWNLOAD_MAXSIZE") or None) if is_chosen(settings, "DOWNLOAD_MAXSIZE") else None
        )
        chosen = settings.getpriority("CONCURRENT_REQUESTS") and settings.getint("CONCURRENT_REQUESTS")
        most = min(config.concurrency, chosen or config.concurrency)
        self._throttle = Throttle(config.site, most, self._deadline)
        self._credentials = Credentials.of(config)
        self._origin, self._host = f"{config.site.origin}/", urlsplit(config.site.url).hostname
        self._meta: dict[str, Any] = {"verbatim_url": True, "credentials": self._credentials}
        if self.build:
            self._meta |= {"download_handler": "build", "build": (config.site, self.build)}
        else:
            self._meta |= {"throttle": self._throttle, "home": self._host}

    @property
    def halted(self) -> Reason | None:
        """Why nothing more is asked of the site."""
        return self._throttle.halted

    @property
    def not_before(self) -> float:
        return self._throttle.not_before

    @property
    def page_timeout(self) -> float:
        """Shorter near the end of --max-time, so that one page that hangs cannot stretch the run."""
        most, timeout = self.config.max_time, self._timeout
        return min(timeout, round(max(self._deadline - time(), most / 2, _LEAST_TIMEOUT))) if most else timeout

    def _time_allowed(self) -> float:
        return self.page_timeout

    def resume(self) -> None:
        self._throttle.resume()

    async def get(self, url: str, conditions: dict[str, str] | None = None) -> Response:
        """One request, with no second try and no redirect followed."""
        return await self._download(url, conditions, {"is_over": bool, "dont_retry": True, "dont_redirect": True})

    async def page(
        self, url: str, conditions: dict[str, str] | None = None, is_over: Callable[[], bool] = bool
    ) -> Response:
        """What the address itself answers, be that a redirect. `TooLate` if the crawl is over before its turn."""
        return await self._download(
            url, conditions, {"is_over": is_over, "follow": None, "time_allowed": self._time_allowed}
        )

    async def fetch(
        self,
        url: str,
        most: int = MAX_PAGE_BYTES,
        allowed: Callable[[str], bool] | None = None,
        conditions: dict[str, str] | None = None,
    ) -> Response:
        """Follow redirects, and return one that is not `allowed`. Larger things get more time."""
        meta = {"is_over": bool, "follow": allowed or bool, "download_maxsize": most}
        if most > MAX_PAGE_BYTES:
            meta["download_timeout"] = self._timeout * 3
        return await self._download(url, conditions, meta)

    async def relay(self, url: str, method: str, headers: dict[str, str], body: bytes) -> Response:
        """A request of a page's scripts. It takes no turn, since its page has had one, but it obeys any pause."""
        if self.build and not self.config.site.has_host(url):
            raise FetchError(Failure.NO_NETWORK())
        return await self._download(url, headers, {"dont_retry": True}, method, body)

    async def visit(self, page: Page, is_over: Callable[[], bool] = bool) -> Visit:
        try:
            response = await self.page(page.url, _conditions_of(page) if page.conditional else None, is_over)
            if response.status == 304 and page.conditional and replies.names_other_version(response, page.etag):
                page = page._replace(conditional=False)
                response = await self.page(page.url, is_over=is_over)
        except FetchError as error:
            return Visit(page, failure=error.reason)
        visit = replies.visit_of(page, response)
        if visit.status in (401, 403) and self._credentials.headers and not self._credentials.are_for(page.url):
            own = self.config.site.origin
            visit.failure = Failure.LOGIN_WITHHELD(status=visit.status, own=own, origin=origin_of(page.url))
        return visit

    async def status_of(self, url: str) -> tuple[int, str | None]:
        """With where it leads. The status is 0 if there is no answer to go by."""
        visit = await self.visit(Page(0, url))
        return 0 if visit.failure else visit.status, visit.location

    async def denies_change(self, page: Page) -> bool:
        """Whether the site answers 304 to the old validators of a page that is known to have changed."""
        with suppress(FetchError):
            return (await self.get(page.url, _conditions_of(page))).status == 304
        return False

    async def _download(
        self, url: str, headers: dict[str, str] | None, meta: dict[str, Any], method: str = "GET", body: bytes = b""
    ) -> Response:
        meta = {"download_maxsize": MAX_PAGE_BYTES, "download_timeout": self.page_timeout, **self._meta, **meta}
        if self._maxsize:  # It can lower our limits, and not raise them.
            meta["download_maxsize"] = min(meta["download_maxsize"], self._maxsize)
        if url.startswith(self._origin):  # Spares the downloader a parse of each address.
            meta["download_slot"] = self._host
            meta.setdefault("download_handler", url.partition(":")[0])
        try:
            return await self.engine.download_async(Request(url, None, method, headers, body, meta=meta))
        except (FetchError, TooLate):
            raise
        except Exception as error:
            if isinstance(error, DownloadCancelledError) or not self.engine.running:
                raise asyncio.CancelledError from None
            raise FetchError(Failure.COMPONENT_FAILED(detail=repr(error)[:200])) from error


def _conditions_of(page: Page) -> dict[str, str]:
    return replies.conditions(page.etag, page.modified)
