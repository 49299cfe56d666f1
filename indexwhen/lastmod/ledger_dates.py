"""Bring the ledger up to date with the runs."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from indexwhen.config.options import Config
from indexwhen.lastmod.build import spelling_of
from indexwhen.pipelines.dating.moments import moment_of
from indexwhen.pipelines.dating.own_dates import Facts, claimed_dates
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.review.examining import unpack
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.ledger import FormerPage, Ledger, UndatedChange

Dates = Mapping[str, int | None]  # By URL.
Lasting = Callable[[str, int], bool | None]  # Whether a URL's date has outlived a build, if that is known.

_SAMPLE = 200  # Pages that show whether a new post's date is its own, or the template's.


class Settled(NamedTuple):
    facts: Facts
    respelt: set[int]  # Pages that took over the date of their former address.


def rules_of(config: Config) -> Rules:
    return Rules("", config.all_selectors)


def settle(
    store: Store, rules: Rules, now: float, stamped: Dates, *, start_today: bool = False, lasts: Lasting | None = None
) -> Settled:
    """`stamped` is what an earlier `stamp` wrote. It stands, so that stamping twice is the same as stamping once."""
    ledger = Ledger(store.db)
    newcomers, changes = ledger.newcomers(), ledger.changes()
    arrivals = [each for each in changes if each.has_arrived]
    unsealed = [each for each in newcomers if each.url not in stamped]
    pages = {each.page for each in (*(newcomers if unsealed else ()), *arrivals)}
    pages.update(ledger.sample(_SAMPLE) if arrivals else ())
    claims = {page: claimed_dates(unpack(store.pages.source(page))) for page in pages}
    facts = Facts(claims.values(), [moment_of(row.lastmod) for row in ledger.listed()], now)
    dates = {each.page: stamped.get(each.url) for each in newcomers}
    for page, url, seen, written in unsealed:
        lastmod = moment_of(written)
        dates[page] = facts.date(claims[page], lastmod, seen, lasts(url, lastmod) if lasts and lastmod else None)
    dates |= {each.page: _after(each, stamped.get(each.url), facts, claims) for each in changes}
    fresh = {each.page: each.url for each in unsealed} | {each.page: each.url for each in arrivals}
    inherited = _inherited(store, rules, fresh)
    for page, before in ledger.dates_before_moves(fresh).items():
        first = (
            before.date if before.is_dated else facts.date(claims[page], moment_of(before.lastmod), before.first_seen)
        )
        inherited[page] = moved(before.date, before.changed_at, None) if before.changed_at else first
    ledger.set_dates((dates | inherited).items())
    if start_today:
        undated = [row for row in ledger.indexable() if row.is_live and row.date is None]
        ledger.set_dates((row.page, moved(None, now, stamped.get(row.url))) for row in undated)
    return Settled(facts, set(inherited))


def _after(change: UndatedChange, stamped: int | None, facts: Facts, claims: Mapping[int, set[int]]) -> int:
    if change.has_arrived and change.is_first and not stamped:
        stamped = facts.new_post(claims[change.page], moment_of(change.lastmod), change.changed_at)
    return moved(change.date, change.changed_at, stamped)


def moved(date: int | None, changed_at: float, stamped: int | None) -> int:
    """Always later than before, whatever the clock says."""
    before = date or 0
    return stamped if stamped and stamped > before else max(int(changed_at), before + 1)


def _inherited(store: Store, rules: Rules, fresh: Mapping[int, str]) -> dict[int, int | None]:
    """The dates of pages that are new only in how their address is spelt."""
    former: dict[str, list[FormerPage]] = defaultdict(list)
    for each in Ledger(store.db).former_pages() if fresh else ():
        former[spelling_of(each.url)].append(each)

    def reads(page: int, url: str) -> str | None:
        return read(url, unpack(store.pages.source(page)), rules).fingerprint

    return {
        page: old.date
        for page, url in (fresh.items() if former else ())
        for old in former.get(spelling_of(url), ())
        # Its relative links may have been rewritten for the new address, or not.
        if reads(page, url) in (reads(old.page, old.url), reads(old.page, url))
    }
