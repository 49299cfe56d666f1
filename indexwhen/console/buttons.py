"""What the console's buttons do. Each ends in a redirect, so that reloading repeats nothing."""

import asyncio
import secrets
from collections.abc import Callable
from hashlib import sha256
from time import time
from typing import TYPE_CHECKING

from aiohttp import web

from indexwhen.cli.output import counted
from indexwhen.console.exchange import Asked, redirect
from indexwhen.console.links import page_link, site_link
from indexwhen.explain import noise
from indexwhen.pipelines.deciding import answers
from indexwhen.pipelines.running.audit_log import AuditLog
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.answers import EVERYTHING, Shown
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.outcomes import Decider, Event

if TYPE_CHECKING:
    from indexwhen.server.served_site import ServedSite

_EVENTS = {"approve": Event.APPROVED, "discard": Event.DISCARDED}
_STALE = "That has been answered or has ended since you saw it, so nothing was changed."
_PRESSES = 50


async def check(asked: Asked) -> web.Response:
    served, now = asked.served, int(time())
    if not served.check_now(asked["url"]):
        raise UsageError("That page is not on this site.")
    return redirect(f"{page_link(served.name, asked['url'])}&after={now}")


async def run(asked: Asked) -> web.Response:
    asked.served.run_now()
    return redirect(f"{site_link(asked.served.name)}&after={int(time())}")


async def answer(asked: Asked) -> web.Response:
    """The server sees the answer in the audit log, and delivers."""
    event, always = _EVENTS.get(asked["answer"].removeprefix("always-")), asked["answer"].startswith("always-")
    if event is None:
        raise UsageError("That is no answer: approve or discard.")

    change, member = asked.number("change"), asked.number("member")
    shown = EVERYTHING if change is None or member is None else Shown(change, member)

    def give(store: Store, log: AuditLog) -> str:
        named = (each for each in answers.questions(store) if each.id == asked["cause"])
        if not (question := next((each for each in named if asked["state"] in ("", each.state)), None)):
            return _STALE
        urls = answers.answer(store, log, event, Decider.CONSOLE, question=question, always=always, shown=shown)
        is_approved, count = event == Event.APPROVED, counted(len(urls), "URL")
        said = [f"Approved: {count} to be sent." if is_approved else f"Discarded on {count}."]
        if is_approved and not asked.served.can_send:
            said.append("They wait until the site has a key.")
        if always:
            said.append("The answer is remembered.")
        if new := len(store.answers.urls_of(question)):
            said.append(f"New since you looked, and not answered: {counted(new, 'page')}, shown below.")
        return " ".join(said)

    return await _once(asked, give)


async def ignore(asked: Asked) -> web.Response:
    def give(store: Store, log: AuditLog) -> str:
        urls = noise.ignore(store, log, Decider.CONSOLE, asked["cause"])
        return f"That place is ignored from now on, on {counted(len(urls), 'page')}." if urls else _STALE

    return await _once(asked, give)


async def withdraw(asked: Asked) -> web.Response:
    def give(store: Store, log: AuditLog) -> str:
        return "The answer is withdrawn." if answers.withdraw(store, log, asked["cause"]) else _STALE

    return await _once(asked, give)


async def _once(asked: Asked, change: Callable[[Store, AuditLog], str]) -> web.Response:
    """A second press of one button in one view, as in a double click, gets the result of the first."""
    served, presses = asked.served, asked.login.presses
    name = sha256(ascii((asked.fields, asked["view"] or secrets.token_hex())).encode()).hexdigest()[:16]
    if name not in presses or (presses[name].done() and presses[name].exception()):
        presses[name] = asyncio.ensure_future(asyncio.to_thread(_write, served, change))
    pressed = presses[name]
    if len(presses) > _PRESSES:
        del presses[next(iter(presses))]
    await asyncio.shield(pressed)
    return redirect(f"{site_link(served.name)}&said={name}")


def _write(served: "ServedSite", change: Callable[[Store, AuditLog], str]) -> str:
    if not served.files.store.exists():
        raise UsageError("This site has not been run yet.")
    with served.files.open() as store:
        return change(store, served.files.audit_log(served.config))
