"""Mount the console, and let no request past its door without a login."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from socket import gethostname
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, urlencode, urlsplit

from aiohttp import web
from aiohttp.http import HttpProcessingError

from indexwhen.console import buttons, lists, views
from indexwhen.console.access import LOGIN_SECONDS, Logins, is_from_elsewhere
from indexwhen.console.exchange import TEMPLATES, Asked, message_page, redirect, view
from indexwhen.explain.words import lasting
from indexwhen.pipelines.values.errors import IndexwhenError, UsageError
from indexwhen.server.hook import is_same

if TYPE_CHECKING:
    from indexwhen.server.served_site import ServedSite

_COOKIE = "indexwhen_login"
_FORM_SECONDS = 30
_OWN_VIEW = re.compile(r"(?:site|page|search|list)\?[\w%&=+.~*-]*", re.ASCII)
_FORGED = "This form is out of date, or came from another site. Nothing was changed: open the console, and try again."

Handler = Callable[[Asked], Awaitable[web.Response]]


def mount(application: web.Application, served_sites: Sequence["ServedSite"]) -> bool:
    """Whether there is a console, which takes a site with a password."""
    sites = [served for served in served_sites if served.config.console_password]
    if not sites:
        return False
    for name in TEMPLATES.list_templates(["html", "css"]):  # Compiled now, so that no view waits for it.
        TEMPLATES.get_template(name)
    door, router = Door(sites), application.router
    router.add_get("/login", door.login_form)
    router.add_post("/login", door.log_in)
    router.add_post("/logout", partial(door.admit, door.log_out))
    for shown in (views.site, views.search, views.page):
        router.add_get(f"/{shown.__name__}", partial(door.admit, shown))
    router.add_get("/", partial(door.admit, views.sites))
    router.add_get("/list", partial(door.admit, lists.pages))
    for pressed in (buttons.check, buttons.run, buttons.answer, buttons.ignore, buttons.withdraw):
        router.add_post(f"/{pressed.__name__}", partial(door.admit, pressed))
    return True


def link_alerts(served_sites: Sequence["ServedSite"], url: str) -> None:
    """Without `console_url`, alerts link to where the server listens."""
    parts = urlsplit(url)
    own = f"http://{gethostname()}:{parts.port}" if parts.hostname in ("0.0.0.0", "::") else url
    for served in served_sites:
        if served.config.console_password and not served.config.console_url:
            served.config = replace(served.config, console_url=own)


class Door:
    def __init__(self, sites: Sequence["ServedSite"]) -> None:
        self._sites = sites
        self._logins = Logins({served.name: served.config.console_password or "" for served in sites})
        self._public_hosts = {urlsplit(url).netloc for served in sites if (url := served.config.console_url)}

    async def admit(self, handler: Handler, request: web.Request) -> web.Response:
        cookie, is_button = request.cookies.get(_COOKIE, ""), request.method == "POST"
        login = self._logins.find(cookie)
        if login is None and is_button:
            return _login_page("", "Your login has ended, so nothing was changed.", 403)
        if login is None:
            wanted = request.path[1:] and f"{request.path[1:]}?{urlencode(request.query)}"
            return redirect("login" + (wanted and f"?{urlencode({'next': wanted})}"))
        fields = await _form(request) if is_button else dict(request.query)
        sites = {served.name: served for served in self._sites if served.name in login.sites}
        asked = Asked(cookie, login, sites, fields)
        if is_button and (self._is_forged(request) or not is_same(asked["token"], login.token)):
            return message_page(None, _FORGED, 403)
        try:
            return await handler(asked)
        except IndexwhenError as error:
            return message_page(asked, str(error), 404 if isinstance(error, UsageError) else 503)

    async def login_form(self, request: web.Request) -> web.Response:
        return _login_page(request.query.get("next", ""))

    async def log_in(self, request: web.Request) -> web.Response:
        if self._is_forged(request):
            return message_page(None, _FORGED, 403)
        fields = await _form(request)
        wanted, address = fields.get("next", ""), request.remote or ""
        # Nothing is awaited from here on, so guesses that arrive together are still counted one by one.
        if wait := self._logins.wait_for(address):
            reply = _login_page(wanted, f"Too many wrong passwords. Try again in {lasting(wait)}.", 429)
            reply.headers["Retry-After"] = str(wait)
            return reply
        cookie = self._logins.start(fields.get("password", ""), address)
        if cookie is None:
            return _login_page(wanted, "That is not the password.", 403)
        reply = redirect(wanted if _OWN_VIEW.fullmatch(wanted) else "./")
        # Behind a proxy, only the browser knows whether it uses HTTPS. Lax lets a link in an alert find the login.
        is_https = request.headers.get("Origin", "").startswith("https:")
        # With no path, it goes only to the folder under which a proxy serves the console.
        reply.set_cookie(
            _COOKIE, cookie, max_age=LOGIN_SECONDS, path="", httponly=True, samesite="Lax", secure=is_https
        )
        return reply

    async def log_out(self, asked: Asked) -> web.Response:
        self._logins.end(asked.cookie)
        reply = redirect("login")
        reply.del_cookie(_COOKIE, path="")
        return reply

    def _is_forged(self, request: web.Request) -> bool:
        return is_from_elsewhere(request.headers, {request.host, *self._public_hosts})


def _login_page(wanted: str, fault: str | None = None, status: int = 200) -> web.Response:
    return view("login.html", None, status, wanted=wanted, fault=fault)


async def _form(request: web.Request) -> dict[str, str]:
    try:
        async with asyncio.timeout(_FORM_SECONDS):
            return dict(parse_qsl((await request.read()).decode(), max_num_fields=20))
    except (OSError, ValueError, HttpProcessingError, web.RequestPayloadError):
        raise web.HTTPBadRequest(text="The form could not be read.\n") from None
