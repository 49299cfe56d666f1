"""Look at a page that is empty without JavaScript through Chromium, which is started for the first such page."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from typing import TYPE_CHECKING

from indexwhen.crawler.fetching.failures import Failure, FetchError, NoBrowser
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.replies import visit_of
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.verdict.walls import reads_like_shell

if TYPE_CHECKING:
    from indexwhen.crawler.fetching.chromium import Chromium

_TABS = 4
_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def is_shell(url: str, source: bytes, rules: Rules) -> bool:
    return reads_like_shell(read(url, source, rules), source)


class Browser:
    def __init__(self, fetcher: Fetcher, rules: Rules) -> None:
        self.fetcher, self.rules = fetcher, rules
        self.lack: str | None = None  # Why no page can be rendered, with the cure.
        self._chromium: Chromium | None = None
        self._opened = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._tabs = asyncio.Semaphore(min(_TABS, fetcher.config.concurrency))

    async def visit(self, page: Page, is_over: Callable[[], bool] = bool) -> Visit:
        async with self._tabs:
            try:
                visit = await self._visit(page, is_over)
            except FetchError as error:
                visit = Visit(page, failure=error.reason)
        visit.rendered = True
        return visit

    async def aclose(self) -> None:
        await self._opened.aclose()

    async def _visit(self, page: Page, is_over: Callable[[], bool]) -> Visit:
        chromium = await self._start()
        # Fetched anew, since the wait for a tab can be long and a deploy may have replaced the shell's scripts.
        response = await self.fetcher.page(page.url, is_over=is_over)
        visit = visit_of(page, response)
        if visit.body:
            visit.etag = visit.modified = None  # They speak for the shell, and not for the data that fills it.
            await chromium.render(visit, response, lambda source: is_shell(page.url, source, self.rules))
        return visit

    async def _start(self) -> "Chromium":
        async with self._starting:
            if not self.lack and not (self._chromium and self._chromium.is_running):
                try:
                    program = _find_program(self.fetcher.config.chromium)
                    from indexwhen.crawler.fetching.chromium import launch

                    await self.aclose()
                    self._chromium = await self._opened.enter_async_context(launch(program, self.fetcher))
                except NoBrowser as error:
                    self.lack = str(error)
        if self.lack or not self._chromium:
            raise FetchError(Failure.NEEDS_BROWSER(lack=self.lack))
        return self._chromium


def _find_program(chosen: Path | None) -> str:
    if not find_spec("scrapy_playwright"):
        raise NoBrowser("rendering needs the `render` extra (pip install '.[render]' in a checkout) and Chromium")
    if program := next(filter(None, map(which, [str(chosen)] if chosen else _NAMES)), None):
        return program
    if chosen:
        raise NoBrowser(f"the `chromium` setting names {chosen}, which is no program")
    raise NoBrowser("no Chromium was found to render it: install one, or name it in the `chromium` setting")
