"""Run a page's scripts in Chromium. Only `browser` imports this, since it needs the `render` extra."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from time import monotonic

from playwright.async_api import Browser, Error
from playwright.async_api import Page as Tab
from scrapy.http import Response
from scrapy.settings import Settings
from scrapy_playwright.handler import Config  # type: ignore[import-untyped]
from scrapy_playwright.provider import PlaywrightBrowserProvider  # type: ignore[import-untyped]

from indexwhen.crawler.fetching.failures import Failure, FetchError, NoBrowser, too_large
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.relay import Relay, Scripts
from indexwhen.pipelines.delivery.protocol import USER_AGENT
from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.reading.source import MAX_PAGE_BYTES
from indexwhen.pipelines.values.site import normal_url

# Chromium gets no network of its own: what the relay does not fetch for it, such as a WebSocket, goes nowhere.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_SPELL = 500  # Milliseconds.
_PATIENCE = 8  # Spells without a request, after which a page that keeps redrawing, or stays empty, is read as it is.

# One spell. It is timed inside the page, so that a busy machine delays it as much as the page's own scripts.
_HOLDS_STILL = """milliseconds => new Promise(resolve => {
    let still = document.readyState != "loading";
    const observer = new MutationObserver(() => still = false);
    observer.observe(document, {subtree: true, childList: true, characterData: true});
    setTimeout(() => { observer.disconnect(); resolve(still) }, milliseconds);
})"""
# Web components keep their text in shadow roots, which plain serialising leaves out.
_SOURCE = """() => {
    const shadowRoots = [];
    const search = root => root.querySelectorAll("*").forEach(({shadowRoot}) => {
        if (shadowRoot) { shadowRoots.push(shadowRoot); search(shadowRoot) }
    });
    search(document);
    const open = [];
    return document.documentElement.getHTML({shadowRoots}).replace(/<(\\/?)template\\b[^>]*>/g, (tag, closes) => {
        if (!closes) open.push(tag.includes("shadowrootmode"));
        return (closes ? open.pop() : open.at(-1)) ? "" : tag;
    });
}"""


@asynccontextmanager
async def launch(program: str, fetcher: Fetcher) -> AsyncIterator["Chromium"]:
    """Through scrapy-playwright's provider: its download handler needs a Twisted reactor, and this Scrapy has none."""
    options = {"executable_path": program, "args": _NO_NETWORK, "handle_sigint": False, "timeout": 60_000}
    provider = PlaywrightBrowserProvider(Config.from_settings(Settings({"PLAYWRIGHT_LAUNCH_OPTIONS": options})))
    await provider.start()
    try:
        browser = await _open(provider)
        try:
            yield Chromium(browser, fetcher)
        finally:
            with suppress(Exception):  # Playwright raises a bare one if a signal has already ended its driver.
                await browser.close()
    finally:
        await provider.close()


async def _open(provider: PlaywrightBrowserProvider) -> Browser:
    options = provider.config.launch_options
    for sandbox in (True, False):  # Root, and most containers, cannot have the sandbox.
        options["chromium_sandbox"] = sandbox
        with suppress(Error):
            browser: Browser = await provider.launch_browser()
            return browser
    raise NoBrowser(f"{options['executable_path']} does not start: mend it, or name another in the `chromium` setting")


class Chromium:
    def __init__(self, browser: Browser, fetcher: Fetcher) -> None:
        self.browser, self.fetcher = browser, fetcher
        self.scripts = Scripts()

    @property
    def is_running(self) -> bool:
        return self.browser.is_connected()

    async def render(self, visit: Visit, shell: Response, is_shell: Callable[[bytes], bool]) -> None:
        """Put what the page has become in the place of the visit's body."""
        relay, seconds = Relay(self.fetcher, shell, self.scripts), self.fetcher.page_timeout
        try:
            async with self._tab(relay) as tab, asyncio.timeout(seconds):
                await tab.goto(shell.url, wait_until="commit", timeout=0)
                source = await _settled_source(tab, relay, is_shell)
                address = relay.onward or tab.url
        except TimeoutError:
            cause = f", waiting for {relay.awaited}" if relay.awaited else ""
            raise FetchError(Failure.RENDERING_TIMED_OUT(seconds=seconds, cause=cause)) from None
        except Error as error:
            raise FetchError(Failure.BROWSER_FAILED(detail=error.message.splitlines()[0])) from None
        if relay.failure:
            raise FetchError(relay.failure)
        if len(source) > MAX_PAGE_BYTES:
            raise too_large(MAX_PAGE_BYTES)
        visit.body, visit.content_type, visit.missing = source, "text/html; charset=utf-8", relay.missing
        if relay.onward or _place(address) != _place(shell.url):
            visit.status, visit.location, visit.body = 302, normal_url(address), b""

    @asynccontextmanager
    async def _tab(self, relay: Relay) -> AsyncIterator[Tab]:
        """Each page is a first visit, with no cookies or storage from another, and the same on any machine."""
        context = await self.browser.new_context(
            user_agent=USER_AGENT, locale="en-US", timezone_id="UTC", service_workers="block", accept_downloads=False
        )
        try:
            await context.route("**/*", relay.answer)
            relay.tab = await context.new_page()
            yield relay.tab
        finally:
            await relay.stop()
            with suppress(Exception):
                await context.close()


async def _settled_source(tab: Tab, relay: Relay, is_shell: Callable[[bytes], bool]) -> bytes:
    """Wait until no request is under way and the page holds still."""
    spells = 0
    while not (relay.failure or relay.onward):
        await asyncio.sleep(0.1)
        began = monotonic()
        if not relay.is_idle_since(began):
            continue
        holds_still = await tab.evaluate(_HOLDS_STILL, _SPELL)
        spells = spells + 1 if relay.is_idle_since(began) else 0
        if spells and (holds_still or spells >= _PATIENCE):
            source: bytes = (await tab.evaluate(_SOURCE)).encode(errors="replace")
            if spells >= _PATIENCE or len(source) > MAX_PAGE_BYTES or not is_shell(source):
                return source
    return b""


def _place(url: str) -> str:
    """Routers tidy the query and the last slash of an address, and that is no redirect."""
    return target(url, url.partition("?")[0])
