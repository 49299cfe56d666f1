"""The server's addresses, but for the console's."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import unquote

from aiohttp import web
from aiohttp.http import HttpProcessingError
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from indexwhen.pipelines.values.errors import StoreError, UsageError
from indexwhen.pipelines.values.site import Site
from indexwhen.server.health import SiteMetrics, health
from indexwhen.server.hook import Announced, Hook, Ignored, PagesNamed
from indexwhen.server.senders import SENDERS, announced, is_authentic, is_ping
from indexwhen.server.served_site import ServedSite

MAX_BODY = 2_000_000  # A pipeline of a thousand jobs fits; the other events are a few kB.
MAX_PAGES = 10_000
_BODY_TIMEOUT = 30

_STATUS = {
    "accepted": 200,
    "ignored": 200,
    "repeated": 200,
    "unreadable": 400,
    "refused": 401,
    "oversized": 413,
    "failed": 503,
}


class Routes:
    def __init__(self, served_sites: Sequence[ServedSite]) -> None:
        self.served_sites = served_sites
        self._by_name = {unquote(served.name): served for served in served_sites}

    def application(self) -> web.Application:
        application = web.Application(client_max_size=MAX_BODY + 1)
        application.router.add_post("/hooks/{sender}", self._hook)
        application.router.add_post("/hooks/{sender}/{site:.*}", self._hook)
        application.router.add_get("/healthz", self._health)
        application.router.add_get("/metrics", self._metrics)
        return application

    async def _health(self, _: web.Request) -> web.Response:
        """200 even while a site fails, since restarting the server would not mend it."""
        return web.json_response(health(self.served_sites))

    async def _metrics(self, _: web.Request) -> web.Response:
        body = generate_latest(SiteMetrics(self.served_sites))
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def _hook(self, request: web.Request) -> web.Response:
        sender, served = request.match_info["sender"], self._served(request.match_info.get("site", ""))
        if sender not in SENDERS:
            raise web.HTTPNotFound(text=f"The sender must be one of {', '.join(SENDERS)}.\n")
        if served is None:
            raise web.HTTPNotFound(text=f"Name one of this server's sites, as in /hooks/{sender}/example.com.\n")
        result, reason = await _receive(request, served, sender)
        served.hooks[sender, result] += 1
        served.output.say_hook(served.name, f"A {sender} hook: {result}, as {reason}.", sender=sender, result=result)
        return web.json_response({"result": result, "reason": reason}, status=_STATUS[result])

    def _served(self, site: str) -> ServedSite | None:
        """By its name, or by its address without the scheme."""
        if not site:
            return self.served_sites[0] if len(self.served_sites) == 1 else None
        with suppress(UsageError, ValueError):
            return self._by_name.get(site) or self._by_name.get(unquote(Site.parse(site).name))
        return None


async def _receive(request: web.Request, served: ServedSite, sender: str) -> tuple[str, str]:
    try:
        if (request.content_length or 0) > MAX_BODY:
            raise web.HTTPRequestEntityTooLarge(MAX_BODY, request.content_length or 0)
        async with asyncio.timeout(_BODY_TIMEOUT):
            hook = Hook(request.headers, await request.read())
    except web.HTTPRequestEntityTooLarge:
        return "oversized", f"its body is over {MAX_BODY:,} bytes"
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        return "unreadable", "its body did not arrive whole"
    secret = served.config.webhook_secret
    if is_ping(SENDERS[sender], hook):
        return "ignored", "it is a ping"
    if not secret:
        return "refused", "the site has no webhook_secret"
    if not is_authentic(SENDERS[sender], hook, secret):
        return "refused", "its signature is missing or wrong"
    return _take(served, sender, announced(SENDERS[sender], hook, served.config))


def _take(served: ServedSite, sender: str, news: Announced) -> tuple[str, str]:
    if isinstance(news, Ignored):
        return "unreadable" if news.is_mistake else "ignored", news.reason
    if isinstance(news, PagesNamed):
        if len(news.events) > MAX_PAGES:
            return "oversized", f"it names over {MAX_PAGES:,} pages"
        news = news._replace(events=served.own_pages(news.events))
        if not news.events:
            return "ignored", "it names no page of this site"
    try:
        if not served.trigger(sender, news):
            return "repeated", "this delivery came before"
    except StoreError:
        return "failed", "it could not be written to the state folder"
    return "accepted", "it names pages to check" if isinstance(news, PagesNamed) else "a deploy went live"
