"""The console's views. Stores are read in a thread, since webhooks must be answered meanwhile."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import time
from typing import TYPE_CHECKING, Any, TypeVar

from aiohttp import web

from indexwhen.config.locations import address_on, unwrapped
from indexwhen.console.exchange import Asked, redirect, view
from indexwhen.console.links import page_link
from indexwhen.explain.changes import latest_changes
from indexwhen.explain.page_lookup import stored_spelling
from indexwhen.explain.site_status import Status, never_run, status_of, urgency
from indexwhen.explain.sites import Stored, open_site
from indexwhen.explain.story import story_of
from indexwhen.pipelines.store.rows import ALWAYS
from indexwhen.pipelines.values.errors import StoreError, UsageError
from indexwhen.pipelines.values.site import normal_url

if TYPE_CHECKING:
    from indexwhen.server.served_site import ServedSite

_CHANGES = 10
_DEPTH = 5000  # Verdicts, so that a wave of any size is passed over in time.
_FOUND = 50
_CHECK_SECONDS = 30  # For so long after "check now", a page's view reloads until the check is in.

Facts = TypeVar("Facts")


async def sites(asked: Asked) -> web.Response:
    async def standing(served: "ServedSite") -> tuple[str, Status]:
        try:
            return served.name, await _read(served, partial(status_of, brief=True)) or never_run(served.config.site.url)
        except StoreError as error:  # One damaged store must not hide the other sites.
            return served.name, Status(served.config.site.url, "failing", faults=[str(error)], attention=[str(error)])

    rows = await asyncio.gather(*map(standing, asked.sites.values()))
    return view("sites.html", asked, rows=sorted(rows, key=lambda row: urgency(row[1])))


async def site(asked: Asked) -> web.Response:
    served = asked.served
    nothing = {"status": never_run(served.config.site.url), "changes": [], "past": [], "remembered": []}
    facts = await _read(served, _site_facts) or nothing
    return view("site.html", asked, site=served.name, is_running=bool(served.running), focus=asked["focus"], **facts)


def _site_facts(stored: Stored) -> dict[str, Any]:
    return {
        "status": status_of(stored),
        "changes": latest_changes(stored.past_runs, ALWAYS, _CHANGES, _DEPTH),
        "past": [each for each in stored.past_causes.incidents_in(ALWAYS, _CHANGES) if each.ended],
        "remembered": stored.store.answers.remembered(),
    }


async def search(asked: Asked) -> web.Response:
    """A page that is named whole is opened; else those are listed whose address has all the words."""
    typed = unwrapped(asked["q"])[:2048]
    found: list[tuple[str, str]] = []
    for served in [asked.served] if asked["site"] else asked.sites.values():
        found += [(served.name, url) for url in await _read(served, lambda stored: _search(stored, typed)) or ()]
    if len(found) == 1:
        return redirect(page_link(*found[0]))
    return view("search.html", asked, site=asked["site"], typed=typed, found=found[:_FOUND], more=len(found) > _FOUND)


def _search(stored: Stored, typed: str) -> list[str]:
    if "/" in typed or "." in typed:
        with suppress(UsageError):
            url = address_on(stored.site, typed)
            if stored.site.has_host(url) and (known := stored_spelling(stored, url)):
                return [known]
    return stored.past_runs.resembling(typed.split(), _FOUND + 1)


async def page(asked: Asked) -> web.Response:
    served, url = asked.served, normal_url(asked["url"])
    story = (
        await _read(served, lambda stored: story_of(stored, url) if stored.site.has_host(url) else None)
        if url
        else None
    )
    if story is None:
        raise UsageError("Nothing is known of that page.")
    wanted = float(asked["after"]) if asked["after"].isdecimal() else 0
    is_checking = time() < wanted + _CHECK_SECONDS and (
        bool(served.running) or not story.checked or story.checked.timestamp() < wanted
    )
    return view("page.html", asked, site=served.name, story=story, is_checking=is_checking)


async def _read(served: "ServedSite", facts_of: Callable[[Stored], Facts]) -> Facts | None:
    """None before the site's first run."""

    def read() -> Facts | None:
        if not served.files.store.exists():
            return None
        with open_site(served.files, served.config, served.config.secrets) as stored:
            return facts_of(stored)

    return await asyncio.to_thread(read)
