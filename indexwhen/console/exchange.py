"""What a view or a button is asked, and the ways to reply."""

import secrets
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING

from aiohttp import web

from indexwhen.console.access import Login
from indexwhen.console.links import list_link, page_link, site_link
from indexwhen.explain.rendering import templates
from indexwhen.explain.words import legible
from indexwhen.pipelines.values.errors import UsageError

if TYPE_CHECKING:
    from indexwhen.server.served_site import ServedSite

_SCRIPT = (files(__package__) / "templates" / "watch.js").read_text("utf-8")
_SCRIPT_POLICY = f"script-src 'sha256-{b64encode(sha256(_SCRIPT.encode()).digest()).decode()}'; connect-src 'self'"

TEMPLATES = templates("indexwhen.console")
TEMPLATES.globals |= {"list_link": list_link, "page_link": page_link, "site_link": site_link}
TEMPLATES.globals |= {"script": _SCRIPT, "script_policy": _SCRIPT_POLICY}

_HEADERS = {
    # The layout's own policy forbids loading and any other script; the last parts work only as a header.
    "Content-Security-Policy": (
        f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; {_SCRIPT_POLICY}; "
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

    def number(self, name: str) -> int | None:
        return int(self[name]) if self[name].isdecimal() and len(self[name]) < 16 else None

    @property
    def served(self) -> "ServedSite":
        if self["site"] not in self.sites:
            raise UsageError("There is no such site here.")
        return self.sites[self["site"]]


def view(template: str, asked: Asked | None, code: int = 200, /, **facts: object) -> web.Response:
    pressed = asked and asked.login.presses.get(asked["said"])
    notice = pressed.result() if pressed and pressed.done() and not pressed.exception() else None
    shared = {"token": asked and asked.login.token, "notice": notice, "view_id": secrets.token_hex(8)}
    page = TEMPLATES.get_template(template).render(**shared, **facts)
    return web.Response(text=legible(page), status=code, content_type="text/html", headers=_HEADERS)


def download(table: str, name: str) -> web.Response:
    """The mark at its start tells a spreadsheet that it is UTF-8."""
    headers = _HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
    return web.Response(text=f"\ufeff{table}", content_type="text/csv", headers=headers)


def message_page(asked: Asked | None, message: str, status: int) -> web.Response:
    return view("message.html", asked, status, message=message)


def redirect(link: str) -> web.Response:
    return web.Response(status=303, headers=_HEADERS | {"Location": link})
