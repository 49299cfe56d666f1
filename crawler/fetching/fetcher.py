"""Ask the site for things through Scrapy's engine: politely, within limits, and with credentials for its host alone."""

import asyncio
from base64 import b64encode
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import inf
from time import monotonic, time

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import FetchError, TooLate
from indexwhen.crawler.fetching.pace import Pace
from indexwhen.crawler.jobs import Task
from indexwhen.pipelines.indexnow.protocol import USER_AGENT, retry_after
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.source import MAX_PAGE_BYTES
from indexwhen.pipelines.site import host_of, is_local, origin_of
from indexwhen.pipelines.verdict.life import REDIRECTS

MAX_REDIRECTS = 8
LONGEST_PAUSE = 120  # Seconds. A site that asks for more ends the crawl, and the next run waits out the rest.
RETRY_PAUSES = (0.2, 1.0)

_LONGEST_BAN = 86_400
_GIVE_UP_AFTER = 20  # Signs of overload in a row.
_LEAST_TIMEOUT = 2
_LOGINS = ("Authorization", "Cookie")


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
        self._given = {name.title(): value for name, value in config.header}
        if config.auth:
            self._given["Authorization"] = f"Basic {b64encode(config.auth.encode()).decode()}"
        self._own_headers = self._headers | self._given
        host = host_of(config.site.url)
        self._own_origins = (f"{config.site.origin}/", f"https://{host}/")

    @property
    def page_timeout(self) -> float:
        """Shorter near the end of --max-time, so that one page that hangs cannot stretch the run."""
        most, timeout = self.config.max_time, self.config.timeout
        return min(timeout, round(max(self._deadline - time(), most / 2, _LEAST_TIMEOUT))) if most else timeout

    def withholds_login_from(self, url: str) -> bool:
        return bool(self._given) and not url.startswith(self._own_origins)

    def resume(self) -> None:
        """Try again after giving up, unless the site has named a time."""
        if not self.not_before:
            self.halted, self._overloads = None, 0

    async def get(
        self,
        url: str,
        conditions: dict[str, str] | None = None,
        most: int = MAX_PAGE_BYTES,
        is_over: Callable[[], bool] = bool,
    ) -> Response:
        """One request, with no redirect followed. Larger things get more time."""
        headers = self._own_headers if url.startswith(self._own_origins) else self._headers
        if self.build:
            return await self._download(url, headers, most)
        began = await self.pace.enter()
        is_over_now = is_over()
        if is_over_now or self.halted:
            self.pace.leave(-inf)  # It tells nothing of the site's speed.
            raise TooLate if is_over_now else FetchError(self.halted or "")
        overloaded = unavailable = False
        try:
            response = await self._download(url, headers | conditions if conditions else headers, most)
            if response.status in (429, 503):
                overloaded = self._obey(response)
                unavailable = _wait_asked(response) is not None
        except FetchError as error:
            overloaded = error.overload
            raise
        finally:
            self._overloads = self._overloads + 1 if overloaded or unavailable else 0
            if self._overloads >= _GIVE_UP_AFTER:
                self.halted = self.halted or "the site stopped answering, or kept asking for fewer requests"
            self.pace.leave(began, overloaded=overloaded)
        return response

    def _download(
        self, url: str, headers: dict[str, str], most: int, method: str = "GET", body: bytes = b""
    ) -> Awaitable[Response]:
        meta = {
            "verbatim_url": True,
            "headers": headers,
            "download_maxsize": most,
            "download_timeout": self.config.timeout * 3 if most > MAX_PAGE_BYTES else self.page_timeout,
        }
        if self.build:
            meta |= {"download_handler": "build", "build": (self.config.site, self.build)}
        return self.engine.download_async(Request(url, method=method, body=body, meta=meta))

    def _obey(self, response: Response) -> bool:
        """Slow down as asked. False if the reply is about one page, and not about the load."""
        wait = _wait_asked(response)
        longest = min(LONGEST_PAUSE, max(1, self._deadline - time()))
        if replies.is_challenge(response) or (response.status == 503 and (wait is None or wait > longest)):
            return False
        if wait is not None and wait > longest:
            self.not_before = max(self.not_before, time() + min(wait, _LONGEST_BAN))
            self.halted = f"the site asked for a pause of {wait:,.0f} s (429)"
        else:
            self.pace.pause(1 if wait is None else wait)
        return True

    async def persist(
        self,
        url: str,
        conditions: dict[str, str] | None = None,
        most: int = MAX_PAGE_BYTES,
        is_over: Callable[[], bool] = bool,
    ) -> Response:
        """Try again after a passing failure or an expired copy. When time runs out, the last answer stands."""
        answer: Response | FetchError | None = None
        for pause in (*RETRY_PAUSES, None):
            try:
                answer = await self.get(url, conditions, most, is_over)
                if not _is_passing(answer):
                    return answer
            except FetchError as error:
                if not error.passing:
                    raise
                answer = error
            except TooLate:
                if answer is None:
                    raise
                break
            if pause is None or self.halted:
                break
            await asyncio.sleep(pause)
        if isinstance(answer, Response):
            return answer
        raise answer or TooLate

    async def visit(self, page: Page, is_over: Callable[[], bool] = bool) -> Visit:
        try:
            response = await self.persist(page.url, conditions_of(page) if page.conditional else None, is_over=is_over)
            if response.status == 304 and page.conditional and replies.names_other_version(response, page):
                page = page._replace(conditional=False)
                response = await self.persist(page.url, is_over=is_over)
        except FetchError as error:
            return Visit(page, failure=str(error))
        visit = replies.visit_of(page, response)
        if visit.status in (401, 403) and self.withholds_login_from(page.url):
            own = self.config.site.origin
            visit.failure = (
                f"it answered {visit.status}, and headers and logins go only to {own}: start from {origin_of(page.url)}"
            )
        return visit

    async def denies_change(self, page: Page) -> bool:
        """Whether the site answers 304 to the old validators of a page that is known to have changed."""
        with suppress(FetchError):
            return (await self.get(page.url, conditions_of(page))).status == 304
        return False

    async def fetch(
        self, url: str, most: int = MAX_PAGE_BYTES, allowed: Callable[[str], bool] | None = None
    ) -> Response:
        """Follow redirects, and try again after a passing failure. A redirect that is not `allowed` is returned."""
        for _ in range(MAX_REDIRECTS):
            self._check_network(url)
            response = await self.persist(url, most=most)
            onward = replies.location(response) if response.status in REDIRECTS else None
            if onward is None or (allowed and not allowed(onward)):
                return response
            url = onward
        raise FetchError(f"it redirects more than {MAX_REDIRECTS} times")

    async def relay(self, url: str, method: str, headers: dict[str, str], body: bytes) -> Response:
        """A request of a page's scripts. It takes no turn, since its page has had one, but it obeys any pause."""
        for _ in range(MAX_REDIRECTS):
            response = await self._relay_once(url, method, headers, body)
            onward = replies.location(response) if response.status in REDIRECTS else None
            if onward is None:
                return response
            if origin_of(onward) != origin_of(url):
                headers = {name: value for name, value in headers.items() if name not in _LOGINS}
            if response.status not in (307, 308):
                method, body = "GET", b""
            url = onward
        raise FetchError(f"it redirects more than {MAX_REDIRECTS} times")

    async def _relay_once(self, url: str, method: str, headers: dict[str, str], body: bytes) -> Response:
        self._check_network(url)
        is_site = self.config.site.has_host(url)
        if self.build and not is_site:
            raise FetchError("a build folder is read with no network")
        if is_site:
            await asyncio.sleep(max(0, self.pace.resume_at - monotonic()))
            if self.not_before:
                raise FetchError(self.halted or "")
        if url.startswith(self._own_origins):
            # A script's own token for its own API stands.
            headers = headers | self._given | {name: headers[name] for name in ("Authorization",) if name in headers}
        response = await self._download(url, headers, MAX_PAGE_BYTES, method, body)
        if is_site and response.status in (429, 503):
            self._obey(response)
        return response

    def _check_network(self, url: str) -> None:
        if is_local(url) and not is_local(self.config.site.url):
            raise FetchError("it is on a private network, and the site is not")


def conditions_of(page: Page) -> dict[str, str]:
    return {"If-None-Match": page.etag} if page.etag else {"If-Modified-Since": page.modified or ""}


def _wait_asked(response: Response) -> float | None:
    return retry_after(replies.header(response, b"Retry-After"), time())


def _is_passing(response: Response) -> bool:
    if response.status in replies.PASSING_STATUSES:
        return (_wait_asked(response) or 0) <= LONGEST_PAUSE and not replies.is_challenge(response)
    return replies.is_stale(response)
