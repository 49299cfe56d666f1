"""Bring the ledger up to date with the runs."""

from collections.abc import Mapping

from indexwhen.pipelines.dating.claims import claimed_dates
from indexwhen.pipelines.dating.facts import Facts
from indexwhen.pipelines.dating.moments import moment_of
from indexwhen.pipelines.examine import unpack
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.ledger import Ledger

Dates = Mapping[str, int | None]  # By URL.


def settle(store: Store, now: float, stamped: Dates, *, start_today: bool = False) -> Facts:
    """`stamped` is what an earlier `stamp` wrote. It stands, so that stamping twice is the same as stamping once."""
    ledger = Ledger(store.db)
    newcomers = ledger.newcomers()
    claims = {each.page: claimed_dates(unpack(store.pages.source(each.page))) for each in newcomers}
    facts = Facts(claims.values(), [moment_of(row.lastmod) for row in ledger.listed()])
    ledger.set_dates(
        (page, stamped[url] if url in stamped else facts.date(claims[page], moment_of(lastmod), first_seen))
        for page, url, first_seen, lastmod in newcomers
    )
    ledger.set_dates([(page, _moved(date, at, stamped.get(url))) for page, url, date, at in ledger.changes()])
    if start_today:
        undated = [row for row in ledger.indexable() if row.is_live and row.date is None]
        ledger.set_dates((row.page, _moved(None, now, stamped.get(row.url))) for row in undated)
    return facts


def _moved(date: int | None, changed_at: float, stamped: int | None) -> int:
    """Always later than before, whatever the clock says."""
    before = date or 0
    return stamped if stamped and stamped > before else max(int(changed_at), before + 1)
