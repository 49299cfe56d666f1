"""Ask the site for things through Scrapy's engine: politely, within limits, and with credentials for its host alone."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from math import inf
from time import time

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response

from crawler.fetching import replies
from crawler.fetching.failures import FetchError, TooLate
from crawler.fetching.pace import Pace
from crawler.jobs import Task
from pipelines.indexnow.protocol import USER_AGENT, retry_after
from pipelines.items import Page, Visit
from pipelines.reading.source import MAX_PAGE_BYTES
from pipelines.site import host_of, is_local
from pipelines.verdict.life import REDIRECTS

MAX_REDIRECTS = 8
LONGEST_PAUSE = 120  # Seconds. A site that asks for more ends the crawl, and the next run waits out the rest.
RETRY_PAUSES = (0.2, 1.0)

_LONGEST_BAN = 86_400
_GIVE_UP_AFTER = 20  # Signs of overload in a row.


class Fetcher:
    def __init__(self, engine: ExecutionEngine, task: Task) -> None:
        config = task.config
        self.engine, self.config, self.build = engine, config, task.build
        self.pace = Pace(config.concurrency)
        self.halted: str | None = None  # Why nothing more is asked of the site.
        self.not_before = 0.0
        self._overloads = 0
        self._deadline = time() + (config.max_time or inf)
        self._headers = {"User-Agent": USER_AGENT, "Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
        self._own_headers = self._headers | {name.title(): value for name, value in config.header}
        if config.auth:
            self._own_headers["Authorization"] = f"Basic {b64encode(config.auth.encode()).decode()}"
        host = host_of(config.site.url)
        self._own_origins = (f"{config.site.origin}/", f"https://{host}/")

    async def get(
        self,
        url: str,
        conditions: dict[str, str] | None = None,
        most: int = MAX_PAGE_BYTES,
        is_over: Callable[[], bool] = bool,
    ) -> Response:
        """One request, with no redirect followed. Larger things get more time."""
        headers = self._own_headers if url.startswith(self._own_origins) else self._headers
        meta = {
            "verbatim_url": True,
            "headers": headers | conditions if conditions else headers,
            "download_maxsize": most,
            "download_timeout": self.config.timeout * (3 if most > MAX_PAGE_BYTES else 1),
        }
        if self.build:
            meta |= {"download_handler": "build", "build": (self.config.site, self.build)}
            return await self.engine.download_async(Request(url, meta=meta))
        began, overloaded = await self.pace.enter(), False
        try:
            if is_over():
                raise TooLate
            if self.halted:
                raise FetchError(self.halted)
            response = await self.engine.download_async(Request(url, meta=meta))
            overloaded = response.status in (429, 503) and self._obey(response)
        except FetchError as error:
            overloaded = error.overload
            raise
        finally:
            self._overloads = self._overloads + 1 if overloaded else 0
            if self._overloads >= _GIVE_UP_AFTER:
                self.halted = self.halted or "the site stopped answering, or kept asking for fewer requests"
            self.pace.leave(began, overloaded=overloaded)
        return response

    def _obey(self, response: Response) -> bool:
        """Slow down as asked. False if the reply is about one page, and not about the load."""
        wait = retry_after(replies.header(response, b"Retry-After"), time())
        longest = min(LONGEST_PAUSE, max(1, self._deadline - time()))
        if replies.is_challenge(response) or (response.status == 503 and (wait is None or wait > longest)):
            return False
        if wait is not None and wait > longest:
            self.not_before = time() + min(wait, _LONGEST_BAN)
            self.halted = f"the site asked for a pause of {wait:,.0f} s (429)"
        else:
            self.pace.pause(1 if wait is None else wait)
        return True

    async def visit(self, page: Page, is_over: Callable[[], bool] = bool) -> tuple[Visit, bool]:
        """One look at a page, and whether another might go better."""
        conditions = None
        if page.conditional:
            conditions = {"If-None-Match": page.etag} if page.etag else {"If-Modified-Since": page.modified or ""}
        try:
            response = await self.get(page.url, conditions, is_over=is_over)
        except FetchError as error:
            return Visit(page, failure=str(error)), error.passing and not self.halted
        return replies.visit_of(page, response), _is_passing(response) and not self.halted

    async def fetch(
        self, url: str, most: int = MAX_PAGE_BYTES, allowed: Callable[[str], bool] | None = None
    ) -> Response:
        """Follow redirects, and try again after a passing failure. A redirect that is not `allowed` is returned."""
        for _ in range(MAX_REDIRECTS):
            if is_local(url) and not is_local(self.config.site.url):
                raise FetchError("it is on a private network, and the site is not")
            response = await self._persist(url, most)
            onward = replies.location(response) if response.status in REDIRECTS else None
            if onward is None or (allowed and not allowed(onward)):
                return response
            url = onward
        raise FetchError(f"it redirects more than {MAX_REDIRECTS} times")

    async def _persist(self, url: str, most: int) -> Response:
        for pause in RETRY_PAUSES:
            try:
                response = await self.get(url, most=most)
                if not _is_passing(response):
                    return response
            except FetchError as error:
                if not error.passing:
                    raise
            await asyncio.sleep(pause)
        return await self.get(url, most=most)


def _is_passing(response: Response) -> bool:
    if response.status in replies.PASSING_STATUSES:
        wait = retry_after(replies.header(response, b"Retry-After"), time()) or 0
        return wait <= LONGEST_PAUSE and not replies.is_challenge(response)
    return replies.is_stale(response)
