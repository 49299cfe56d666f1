"""What a view or a button is asked, and the two ways to reply."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from aiohttp import web

from indexwhen.console.access import Login
from indexwhen.console.links import page_link, site_link
from indexwhen.explain.rendering import templates
from indexwhen.pipelines.running.audit_log import printable
from indexwhen.pipelines.values.errors import UsageError

if TYPE_CHECKING:
    from indexwhen.server.served_site import ServedSite

TEMPLATES = templates("indexwhen.console")
TEMPLATES.globals |= {"page_link": page_link, "site_link": site_link}

_HEADERS = {
    # The layout's own policy forbids scripts and loading; these parts work only as a header.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Asked:
    """A request that has passed the door."""

    cookie: str
    login: Login
    sites: Mapping[str, "ServedSite"]  # Those that its password opens.
    fields: Mapping[str, str]

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")

    @property
    def served(self) -> "ServedSite":
        if self["site"] not in self.sites:
            raise UsageError("There is no such site here.")
        return self.sites[self["site"]]


def view(template: str, asked: Asked | None, code: int = 200, /, **facts: object) -> web.Response:
    notice = None
    if asked:
        notice, asked.login.notice = asked.login.notice, None
    page = TEMPLATES.get_template(template).render(token=asked and asked.login.token, notice=notice, **facts)
    return web.Response(text=printable(page), status=code, content_type="text/html", headers=_HEADERS)


def message_page(asked: Asked | None, message: str, status: int) -> web.Response:
    return view("message.html", asked, status, message=message)


def redirect(link: str) -> web.Response:
    return web.Response(status=303, headers=_HEADERS | {"Location": link})
