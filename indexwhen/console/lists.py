"""The view that a count opens: its pages with their reasons, a hundred at a time or all as CSV."""

from datetime import datetime
from math import ceil
from typing import Any

from aiohttp import web

from indexwhen.console.exchange import Asked, download, view
from indexwhen.console.views import read
from indexwhen.explain.sites import Stored, zone_for
from indexwhen.explain.spreadsheet import pages_as_csv
from indexwhen.explain.words import period
from indexwhen.pipelines.store.page_lists import PageLists, Wanted
from indexwhen.pipelines.values.errors import UsageError

_AT_A_TIME = 100
_TITLES = {
    "cause": "Pages of a cause",
    "incident": "Pages of an incident",
    "sent": "Sent to IndexNow",
    "held": "Held",
    "waiting": "Waiting to be sent",
    "unreadable": "Unreadable",
    "tracked": "Pages tracked",
}


async def pages(asked: Asked) -> web.Response:
    served, kind = asked.served, asked["of"]
    if kind not in _TITLES:
        raise UsageError("There is no such list.")
    try:
        span = period(asked["since"] or None, asked["until"] or None, zone := zone_for(served.config))
    except UsageError:
        raise UsageError("A period runs from one day, such as 2026-03-01, to the same or a later one.") from None
    wanted = Wanted(kind, asked["id"], asked["state"], span)
    if asked["csv"]:
        table = await read(served, lambda stored: pages_as_csv(PageLists(stored.store.db).rows(wanted), zone))
        return download(table or pages_as_csv((), zone), f"{served.name}-{kind}.csv")

    def facts_of(stored: Stored) -> dict[str, Any]:
        lists = PageLists(stored.store.db)
        total = lists.count(wanted)
        last = max(1, ceil(total / _AT_A_TIME))
        number = min(max(1, asked.number("page") or 1), last)
        rows = [*lists.rows(wanted, _AT_A_TIME, (number - 1) * _AT_A_TIME)]
        return {"rows": rows, "total": total, "number": number, "last": last}

    facts = await read(served, facts_of) or {"rows": [], "total": 0, "number": 1, "last": 1}
    which = {name: asked[name] for name in ("id", "state", "since", "until")}
    days = ["" if each is None else f"{datetime.fromtimestamp(each, zone):%Y-%m-%d}" for each in span]
    about = {"site": served.name, "address": served.config.site.url, "title": _TITLES[kind], "of": kind}
    return view("list.html", asked, which=which, days=days, **about, **facts)
