"""The server's three addresses."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from time import time
from urllib.parse import unquote

from aiohttp import web
from aiohttp.http import HttpProcessingError

from crawler.server.health import health, metrics
from crawler.server.hook import Hook, Ignored
from crawler.server.keeper import Keeper
from crawler.server.senders import SENDERS, live_deploy
from pipelines.errors import StoreError, UsageError
from pipelines.site import Site

MAX_BODY = 2_000_000  # A pipeline of a thousand jobs fits; the other events are a few kB.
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
    def __init__(self, keepers: Sequence[Keeper]) -> None:
        self.keepers = keepers
        self._by_name = {unquote(keeper.name): keeper for keeper in keepers}

    def application(self) -> web.Application:
        application = web.Application(client_max_size=MAX_BODY + 1)
        application.router.add_post("/hooks/{sender}", self._hook)
        application.router.add_post("/hooks/{sender}/{site:.*}", self._hook)
        application.router.add_get("/healthz", self._health)
        application.router.add_get("/metrics", self._metrics)
        return application

    async def _health(self, _: web.Request) -> web.Response:
        """200 even while a site fails, since restarting the server would not mend it."""
        return web.json_response(health(self.keepers, time()))

    async def _metrics(self, _: web.Request) -> web.Response:
        return web.Response(text=metrics(self.keepers, time()), content_type="text/plain; version=0.0.4")

    async def _hook(self, request: web.Request) -> web.Response:
        sender, keeper = request.match_info["sender"], self._keeper(request.match_info.get("site", ""))
        if sender not in SENDERS:
            raise web.HTTPNotFound(text=f"The sender must be one of {', '.join(SENDERS)}.\n")
        if keeper is None:
            raise web.HTTPNotFound(text=f"Name one of this server's sites, as in /hooks/{sender}/example.com.\n")
        result, reason = await _receive(request, keeper, sender)
        keeper.hooks[sender, result] += 1
        keeper.console.say_hook(keeper.name, f"A {sender} hook: {result}, as {reason}.", sender=sender, result=result)
        return web.json_response({"result": result, "reason": reason}, status=_STATUS[result])

    def _keeper(self, site: str) -> Keeper | None:
        """By its name, or by its address without the scheme."""
        if not site:
            return self.keepers[0] if len(self.keepers) == 1 else None
        with suppress(UsageError, ValueError):
            return self._by_name.get(site) or self._by_name.get(unquote(Site.parse(site).name))
        return None


async def _receive(request: web.Request, keeper: Keeper, sender: str) -> tuple[str, str]:
    try:
        if (request.content_length or 0) > MAX_BODY:
            raise web.HTTPRequestEntityTooLarge(MAX_BODY, request.content_length or 0)
        async with asyncio.timeout(_BODY_TIMEOUT):
            hook = Hook(request.headers, await request.read())
    except web.HTTPRequestEntityTooLarge:
        return "oversized", f"its body is over {MAX_BODY:,} bytes"
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        return "unreadable", "its body did not arrive whole"
    secret = keeper.config.webhook_secret
    if not secret:
        return "refused", "the site has no webhook_secret"
    if not SENDERS[sender].is_signed(hook, secret):
        return "refused", "its signature is missing or wrong"
    deploy = live_deploy(SENDERS[sender], hook, keeper.config)
    if isinstance(deploy, Ignored):
        return "ignored", deploy.reason
    try:
        is_new = keeper.trigger(sender, deploy.delivery)
    except StoreError:
        return "failed", "it could not be written to the state folder"
    return ("accepted", "a deploy went live") if is_new else ("repeated", "this delivery came before")
