"""What the console's buttons do. Each ends in a redirect, so that reloading repeats nothing."""

import asyncio
from collections.abc import Callable
from time import time
from typing import TYPE_CHECKING, TypeVar

from aiohttp import web

from indexwhen.cli.output import counted
from indexwhen.console.exchange import Asked, redirect
from indexwhen.console.links import page_link, site_link
from indexwhen.pipelines.deciding import answers
from indexwhen.pipelines.running.audit_log import AuditLog
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.outcomes import Decider, Event

if TYPE_CHECKING:
    from indexwhen.server.served_site import ServedSite

_EVENTS = {"approve": Event.APPROVED, "discard": Event.DISCARDED}
_STALE = "That has been answered or has ended since you saw it, so nothing was changed."

Result = TypeVar("Result")


async def check(asked: Asked) -> web.Response:
    served, now = asked.served, int(time())
    if not served.check_now(asked["url"]):
        raise UsageError("That page is not on this site.")
    return redirect(f"{page_link(served.name, asked['url'])}&after={now}")


async def answer(asked: Asked) -> web.Response:
    """The server sees the answer in the audit log, and delivers."""
    event, always = _EVENTS.get(asked["answer"].removeprefix("always-")), asked["answer"].startswith("always-")
    if event is None:
        raise UsageError("That is no answer: approve or discard.")

    def give(store: Store, log: AuditLog) -> str:
        shown = (each for each in answers.questions(store) if each.id == asked["cause"])
        if not (question := next((each for each in shown if asked["state"] in ("", each.state)), None)):
            return _STALE
        urls = counted(len(answers.answer(store, log, event, Decider.CONSOLE, question=question, always=always)), "URL")
        done = f"Approved: {urls} to be sent." if event == Event.APPROVED else f"Discarded on {urls}."
        return done + (" The answer is remembered." if always else "")

    asked.login.notice = await _write(asked.served, give)
    return redirect(site_link(asked.served.name))


async def withdraw(asked: Asked) -> web.Response:
    was_known = await _write(asked.served, lambda store, log: answers.withdraw(store, log, asked["cause"]))
    asked.login.notice = "The answer is withdrawn." if was_known else _STALE
    return redirect(site_link(asked.served.name))


async def _write(served: "ServedSite", change: Callable[[Store, AuditLog], Result]) -> Result:
    def write() -> Result:
        if not served.files.store.exists():
            raise UsageError("This site has not been run yet.")
        with served.files.open() as store:
            return change(store, served.files.audit_log(served.config))

    return await asyncio.to_thread(write)
