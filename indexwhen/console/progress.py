"""What the server is doing for a site, and why a check or a run that was asked for is not in yet."""

from datetime import UTC, datetime, tzinfo
from time import time
from typing import TYPE_CHECKING

from indexwhen.explain.words import clock, lasting
from indexwhen.server.schedule import RunKind

if TYPE_CHECKING:
    from indexwhen.server.served_site import ServedSite

_OF_PAGES = {RunKind.PAGES, RunKind.PAGES_AGAIN}
_OUTSIDE = "A run that was started outside the server goes first."


def of_site(served: "ServedSite") -> str | None:
    """None if no run of the whole site is under way or asked for."""
    if not served.running - _OF_PAGES - {RunKind.OUTBOX}:
        return "A run is asked for, and waits for its turn." if served.is_run_wanted else None
    done, total = served.progress
    so_far = f"{done:,} of {total:,} pages checked" if total else "reading the sitemaps"
    if not total and served.is_locked_out:
        return f"A run is asked for. {_OUTSIDE}"
    return f"A run is under way: {so_far}.{' Another follows it.' if served.is_run_wanted else ''}"


def of_check(served: "ServedSite", url: str, asked_at: float) -> str | None:
    """None once the page has had its look."""
    if not served.awaits_check(url):
        return None
    if RunKind.PAGES in served.running:
        slow = "The site has not answered yet; one that is slow is tried again before it counts as unreadable."
        why = _OUTSIDE if served.is_locked_out else slow
    elif served.running:
        why = "It waits for the run that is under way."
    elif not served.has_baseline:
        why = "It waits until a run has read the whole site, and none has yet."
    else:
        why = "It waits for its turn."
    return f"Checking this page, for {lasting(max(0, time() - asked_at))} so far. {why}"


def next_run(served: "ServedSite", zone: tzinfo) -> str:
    if served.next_run is None:
        return "No run is scheduled: the next comes with a webhook, or from outside this server."
    if (wait := served.next_run - time()) < 1:
        return "The next run is due now."
    return f"The next run is due in {lasting(wait)}, at {clock(datetime.fromtimestamp(served.next_run, UTC).astimezone(zone))}."
