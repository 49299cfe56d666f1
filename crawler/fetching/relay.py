"""Answer a rendered page's requests through the fetcher, so that its limits and its care with logins hold for them."""

import asyncio
from base64 import b64decode
from contextlib import suppress
from time import monotonic

from playwright.async_api import Error, Request, Route
from playwright.async_api import Page as Tab
from scrapy.http import Response

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import Failure, FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import normal_url

MOST_REQUESTS = 1000  # Of one page.

_DATA = ("xhr", "fetch")
# Pages run other code when an image or a style sheet fails, so these seem to load.
_STAND_INS = {
    "image": ("image/gif", b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")),
    "stylesheet": ("text/css", b""),
}
_NOT_PASSED_ON = {"host", "connection", "accept-encoding", "content-encoding", "content-length", "transfer-encoding"}
_AT_ONCE = 6  # As a browser would.
_KEPT_BYTES = 50 * 2**20


class Scripts(dict[str, Response]):
    """The pages of an application share its bundle, which is fetched once in a run."""

    size = 0

    def keep(self, url: str, response: Response) -> None:
        if response.status == 200 and self.size + len(response.body) <= _KEPT_BYTES and url not in self:
            self[url] = response
            self.size += len(response.body)


class Relay:
    def __init__(self, fetcher: Fetcher, shell: Response, scripts: Scripts) -> None:
        self.fetcher, self.scripts = fetcher, scripts
        self.tab: Tab | None = None
        self.failure: Reason | None = None  # Why what the page shows is not to be believed.
        self.missing: dict[str, str] = {}  # Failed requests that the page may do without, each with a clause about it.
        self.onward: str | None = None  # Where a script sent the browser.
        self.awaited: str | None = None  # A request that was under way at the end.
        self._shell: Response | None = shell
        self._under_way: dict[asyncio.Task[Response], str] = {}
        self._answered: set[tuple[str, bytes | None]] = set()
        self._last_news = monotonic()
        self._asked = 0
        self._turns = asyncio.Semaphore(min(_AT_ONCE, fetcher.config.concurrency))

    def is_idle_since(self, moment: float) -> bool:
        return not self._under_way and self._last_news < moment

    async def stop(self) -> None:
        self.awaited = next(iter(self._under_way.values()), None)
        self._asked = MOST_REQUESTS
        await asyncio.gather(*(task for task in self._under_way if task.cancel()), return_exceptions=True)

    async def answer(self, route: Route, request: Request) -> None:
        with suppress(Error, asyncio.CancelledError):  # The tab has been closed.
            if stand_in := _STAND_INS.get(request.resource_type):
                await route.fulfill(content_type=stand_in[0], body=stand_in[1])
            elif response := await self._response(request):
                headers = _headers_of(response)
                if request.resource_type == "document" and "html" not in headers.get("content-type", "").lower():
                    headers["content-type"] = "text/html"  # Or the browser would show its markup as text.
                await route.fulfill(status=response.status, headers=headers, body=response.body)
            else:
                await route.abort("aborted")

    async def _response(self, request: Request) -> Response | None:
        url = normal_url(request.url)
        if request.resource_type == "document":
            shell, self._shell = self._shell, None
            with suppress(Error):  # A new window has no frame yet.
                if not shell and self.tab and request.frame == self.tab.main_frame:
                    self.onward = url
            return shell
        if url is None or request.resource_type not in (*_DATA, "script"):
            return None
        if request.resource_type == "script" and url in self.scripts:
            self._last_news = monotonic()
            return self.scripts[url]
        self._asked += 1
        if self._asked > MOST_REQUESTS:
            self.failure = self.failure or Failure.TOO_MANY_REQUESTS(most=MOST_REQUESTS)
            return None
        return await self._fetch(url, request)

    async def _fetch(self, url: str, request: Request) -> Response | None:
        name = url.partition("?")[0]  # A query can hold a token, and differ on every visit.
        task = asyncio.create_task(self._ask(url, request))
        self._under_way[task] = name
        try:
            response = await task
        except FetchError as error:
            self._note(name, request, error.reason, is_outage=True)
            return None
        finally:
            del self._under_way[task]
            if (asked := (url, request.post_data_buffer)) not in self._answered:  # A page that polls still settles.
                self._answered.add(asked)
                self._last_news = monotonic()
        is_outage = response.status >= 500 or response.status in (408, 429) or replies.is_challenge(response)
        if is_outage or response.status >= 400:
            self._note(name, request, replies.refusal(response), is_outage=is_outage)
        elif request.resource_type == "script":
            self.scripts.keep(url, response)
        return response

    async def _ask(self, url: str, request: Request) -> Response:
        asked = await request.all_headers()
        headers = {name.title(): value for name, value in asked.items() if name not in _NOT_PASSED_ON}
        async with self._turns:
            return await self.fetcher.relay(url, request.method, headers, request.post_data_buffer or b"")

    def _note(self, name: str, request: Request, why: Reason, *, is_outage: bool) -> None:
        """Pages do without other hosts' counters and widgets, and expect a 401 or 404 from some of their own requests."""
        is_beacon = request.method != "GET" and "json" not in request.headers.get("content-type", "")
        is_needed = self.fetcher.config.site.has_host(name) or (request.resource_type in _DATA and not is_beacon)
        clause = Failure.REQUEST_FAILED(url=name, why=why)
        if is_outage and is_needed:
            self.failure = self.failure or clause
        else:
            self.missing[name] = str(clause)


def _headers_of(response: Response) -> dict[str, str]:
    """Playwright takes the values of a repeated header on separate lines."""
    headers = {name.decode("latin-1").lower(): values for name, values in response.headers.items()}
    return {
        name: (b"\n" if name == "set-cookie" else b", ").join(values).decode(errors="replace")
        for name, values in headers.items()
        if name not in _NOT_PASSED_ON
    }
