"""The console's views. Stores are read in a thread, since webhooks must be answered meanwhile."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import unquote

from aiohttp import web

from indexwhen.config.locations import address_on, unwrapped
from indexwhen.console import progress
from indexwhen.console.exchange import Asked, redirect, view
from indexwhen.console.links import page_link
from indexwhen.explain.changes import latest_changes
from indexwhen.explain.page_lookup import stored_spelling
from indexwhen.explain.site_status import Status, never_run, status_of, urgency
from indexwhen.explain.sites import Stored, open_site, zone_for
from indexwhen.explain.story import story_of
from indexwhen.explain.words import in_zone, period
from indexwhen.pipelines.store.answers import Shown
from indexwhen.pipelines.store.page_lists import PageLists, Wanted
from indexwhen.pipelines.store.rows import ALWAYS
from indexwhen.pipelines.values.errors import StoreError, UsageError
from indexwhen.pipelines.values.site import normal_url

if TYPE_CHECKING:
    from indexwhen.server.served_site import ServedSite

_CHANGES = 10
_DEPTH = 5000  # Verdicts, so that a wave of any size is passed over in time.
_FOUND = 50
_UNKNOWN_PAGE = "Nothing is known of that page."

Facts = TypeVar("Facts")


async def sites(asked: Asked) -> web.Response:
    async def standing(served: "ServedSite") -> tuple[str, Status]:
        try:
            return served.name, await read(
                served, partial(status_of, brief=True, can_send=served.can_send)
            ) or never_run(served.config.site.url)
        except StoreError as error:  # One damaged store must not hide the other sites.
            return served.name, Status(served.config.site.url, "failing", faults=[str(error)], attention=[str(error)])

    rows = await asyncio.gather(*map(standing, asked.sites.values()))
    return view("sites.html", asked, rows=sorted(rows, key=lambda row: urgency(row[1])))


async def site(asked: Asked) -> web.Response:
    served = asked.served
    # First, so that a run that ends meanwhile is not shown as over beside what the store had before it.
    doing = {"progress": progress.of_site(served), "next_run": progress.next_run(served, zone_for(served.config))}
    nothing = {"formers": [], "changes": [], "past": [], "remembered": [], "sent_today": 0, "shown": Shown(0, 0)}
    facts = await read(served, partial(_site_facts, can_send=served.can_send))
    facts = facts or nothing | {"status": never_run(served.config.site.url)}
    is_watched = bool(asked["after"])
    failures = served.failures(asked.number("after")) if is_watched else []
    about = {"site": served.name, "focus": asked["focus"], "is_watched": is_watched, "failures": failures}
    return view("site.html", asked, **about, **doing, **facts)


def _site_facts(stored: Stored, *, can_send: bool) -> dict[str, Any]:
    return {
        "formers": stored.store.former_addresses.tally(),
        "shown": stored.store.answers.shown_now(),
        "status": status_of(stored, can_send=can_send),
        "sent_today": PageLists(stored.store.db).count(Wanted("sent", span=period("today", None, stored.zone))),
        "changes": latest_changes(stored.past_runs, ALWAYS, _CHANGES, _DEPTH),
        "past": [each for each in stored.past_causes.incidents_in(ALWAYS, _CHANGES) if each.ended],
        "remembered": stored.store.answers.remembered(),
    }


async def search(asked: Asked) -> web.Response:
    """A page that is named whole is opened; else those are listed whose address or title has all the words."""
    typed = unwrapped(asked["q"])[:2048]
    found: list[tuple[str, str, str | None]] = []
    for served in [asked.served] if asked["site"] else asked.sites.values():
        titles = await read(served, lambda stored: _search(stored, typed)) or {}
        found += [(served.name, *each) for each in titles.items()]
    if len(found) == 1:
        return redirect(page_link(*found[0][:2]))
    return view("search.html", asked, site=asked["site"], typed=typed, found=found[:_FOUND], more=len(found) > _FOUND)


def _search(stored: Stored, typed: str) -> dict[str, str | None]:
    if "/" in typed or "." in typed:
        with suppress(UsageError):
            url = address_on(stored.site, typed)
            if stored.site.has_host(url) and (known := stored_spelling(stored, url)):
                return {known: None}
    return stored.past_runs.resembling(unquote(typed).split(), _FOUND + 1)


async def page(asked: Asked) -> web.Response:
    served, url, after = asked.served, normal_url(asked["url"]), asked.number("after")
    if not url:
        raise UsageError(_UNKNOWN_PAGE)
    doing = progress.of_check(served, url, after) if after else None

    def facts_of(stored: Stored) -> dict[str, Any]:
        if not stored.site.has_host(url):
            raise UsageError(_UNKNOWN_PAGE)
        return {"shown": stored.store.answers.shown_now(), "story": story_of(stored, url, stored.zone)}

    if not (facts := await read(served, facts_of)):
        raise UsageError(_UNKNOWN_PAGE)
    about = {"site": served.name, "progress": doing, "is_watched": bool(after), "failures": served.failures(after)}
    return view("page.html", asked, **about, **facts)


async def read(served: "ServedSite", facts_of: Callable[[Stored], Facts]) -> Facts | None:
    """With their times in the site's zone. None before its first run."""

    def in_thread() -> Facts | None:
        if not served.files.store.exists():
            return None
        with open_site(served.files, served.config, served.config.secrets, zone_for(served.config)) as stored:
            return in_zone(facts_of(stored), stored.zone)

    return await asyncio.to_thread(in_thread)
