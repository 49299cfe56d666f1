"""The server's addresses, but for the console's."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import unquote

from aiohttp import web
from aiohttp.http import HttpProcessingError
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from indexwhen.config.locations import is_url
from indexwhen.pipelines.values.errors import StoreError, UsageError
from indexwhen.pipelines.values.site import Site
from indexwhen.server.health import SiteMetrics, health
from indexwhen.server.hook import Announced, Deploy, Hook, Ignored, PagesNamed
from indexwhen.server.senders import SENDERS, announced, is_authentic, is_ping
from indexwhen.server.served_site import ServedSite

MAX_BODY = 2_000_000  # A pipeline of a thousand jobs fits; the other events are a few kB.
MAX_PAGES = 10_000
_BODY_TIMEOUT = 30

Result = tuple[str, str]  # With its reason.

# Where sites answer differently, the sender is told the first of these.
_STATUS = {
    "failed": 503,
    "oversized": 413,
    "unreadable": 400,
    "refused": 401,
    "accepted": 200,
    "repeated": 200,
    "ignored": 200,
}
_NOT_HERE = ("ignored", "it names no page of this site")
_UNSIGNED, _NO_SECRET = "its signature is missing or wrong", "the site has no webhook_secret"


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
        sender, site = request.match_info["sender"], request.match_info.get("site", "")
        if sender not in SENDERS:
            raise web.HTTPNotFound(text=f"The sender must be one of {', '.join(SENDERS)}.\n")
        named = self._served(site)
        hook = await _receive(request) if named or not site else None
        results = self._share(hook, sender, named) if hook else {}
        if not results:
            raise web.HTTPNotFound(text=f"Name one of this server's sites, as in /hooks/{sender}/example.com.\n")
        for served, (result, reason) in results.items():
            served.hooks[sender, result] += 1
            served.output.say_hook(
                served.name, f"A {sender} hook: {result}, as {reason}.", sender=sender, result=result
            )
        result, reason = min(results.values(), key=lambda each: list(_STATUS).index(each[0]))
        return web.json_response({"result": result, "reason": reason}, status=_STATUS[result])

    def _share(self, hook: Hook | Result, sender: str, named: ServedSite | None) -> dict[ServedSite, Result]:
        """Pages find their own sites, among those whose secret signed the hook. A deploy must name its site."""
        addressed = [named] if named else self.served_sites
        if not isinstance(hook, Hook):
            return dict.fromkeys(addressed, hook)
        if is_ping(SENDERS[sender], hook):
            return dict.fromkeys(addressed, ("ignored", "it is a ping"))
        signed = [each for each in addressed if _is_signed_for(each, sender, hook)]
        if not signed:
            return {each: ("refused", _UNSIGNED if each.config.webhook_secret else _NO_SECRET) for each in addressed}
        news = announced(SENDERS[sender], hook, signed[0].config)
        if not isinstance(news, PagesNamed):
            return {signed[0]: _take(signed[0], sender, news)} if named or not isinstance(news, Deploy) else {}
        results = {each: _take(each, sender, news) for each in signed}
        if named and len(news.events) <= MAX_PAGES:  # A path or a slug is the named site's own.
            urls = news._replace(events=tuple(each for each in news.events if is_url(each.page)))
            others = (each for each in self.served_sites if urls.events and each is not named)
            results |= {each: _take(each, sender, urls) for each in others if _is_signed_for(each, sender, hook)}
        return {each: result for each, result in results.items() if result != _NOT_HERE} or {signed[0]: _NOT_HERE}

    def _served(self, site: str) -> ServedSite | None:
        """By its name, or by its address without the scheme."""
        if not site:
            return self.served_sites[0] if len(self.served_sites) == 1 else None
        with suppress(UsageError, ValueError):
            return self._by_name.get(site) or self._by_name.get(unquote(Site.parse(site).name))
        return None


def _is_signed_for(served: ServedSite, sender: str, hook: Hook) -> bool:
    secret = served.config.webhook_secret
    return bool(secret and is_authentic(SENDERS[sender], hook, secret))


async def _receive(request: web.Request) -> Hook | Result:
    try:
        if (request.content_length or 0) > MAX_BODY:
            raise web.HTTPRequestEntityTooLarge(MAX_BODY, request.content_length or 0)
        async with asyncio.timeout(_BODY_TIMEOUT):
            return Hook(request.headers, await request.read())
    except web.HTTPRequestEntityTooLarge:
        return "oversized", f"its body is over {MAX_BODY:,} bytes"
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        return "unreadable", "its body did not arrive whole"


def _take(served: ServedSite, sender: str, news: Announced) -> Result:
    if isinstance(news, Ignored):
        return "unreadable" if news.is_mistake else "ignored", news.reason
    if isinstance(news, PagesNamed):
        if len(news.events) > MAX_PAGES:
            return "oversized", f"it names over {MAX_PAGES:,} pages"
        news = news._replace(events=served.own_pages(news.events))
        if not news.events:
            return _NOT_HERE
    try:
        if not served.trigger(sender, news):
            return "repeated", "this delivery came before"
    except StoreError:
        return "failed", "it could not be written to the state folder"
    return "accepted", "it names pages to check" if isinstance(news, PagesNamed) else "a deploy went live"
