"""Whether a sitemap's date and its page moved together."""

from enum import StrEnum
from typing import NamedTuple

from indexwhen.pipelines.dating.moments import DAY, has_time, leeway, moment_of


class Fault(StrEnum):
    DATE_MOVED = "the date moved without its page"
    PAGE_MOVED = "the page moved without its date"


class Movements(NamedTuple):
    """What the runs have seen of one page and of its date in the site's sitemap."""

    url: str
    lastmod: str
    first_lastmod: str | None
    first_seen: float
    redated: int | None  # The run in which the date last moved.
    changed: int | None  # The run in which the page last changed or was added,
    changed_at: float | None  # its time,
    looked_before: float | None  # and that of the run before it.
    was_edited: bool  # False if it was added.
    redated_with_page: bool  # Whether the page also changed in the run `redated`.


def fault_of(page: Movements) -> Fault | None:
    date = moment_of(page.lastmod)
    if date is None:
        return None
    if page.changed is None or page.changed_at is None:
        # A date that goes back, as when a site stops stamping its builds, claims no change.
        before = moment_of(page.first_lastmod) or page.first_seen
        return Fault.DATE_MOVED if page.redated and date > before else None
    if page.redated == page.changed:
        return None
    # Caches let a page and its sitemap through at different times, so they may move in different runs.
    since = page.looked_before or page.changed_at
    fits = since - DAY <= date <= page.changed_at + (0 if has_time(page.lastmod) else leeway(page.lastmod))
    if page.redated and page.redated > page.changed:
        return None if fits else Fault.DATE_MOVED
    came_early = page.redated and not page.redated_with_page
    is_same_day = not has_time(page.lastmod)  # A bare date cannot show a second edit on its day.
    return None if not page.was_edited or (fits and (came_early or is_same_day)) else Fault.PAGE_MOVED
