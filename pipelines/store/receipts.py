"""Which changes `submit --plan` has queued, so that none goes twice and the next plan knows what is still owed."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.dating.moments import DAY

LAST_PLAN = "last_plan"  # In the store's memory: the time of the newest plan that `submit` has taken up.

_KEEP = 90 * DAY  # Counted back from the newest, so a site that is seldom deployed keeps its last.


class Receipt(NamedTuple):
    at: float  # Of the plan that first had the change.
    plan: float  # Of the plan by which it was queued.
    deploy: str
    is_sent: bool


class Receipts:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def add(self, changes: Iterable[tuple[str, float]], plan: float, deploy: str) -> None:
        with self.db:
            self.db.executemany(
                "INSERT OR REPLACE INTO receipts VALUES (?, ?, ?, ?)", ((*each, plan, deploy) for each in changes)
            )
            self.db.execute("DELETE FROM receipts WHERE plan < ?", (plan - _KEEP,))

    def each(self) -> dict[str, Receipt]:
        rows = self.db.execute("SELECT url, at, plan, deploy, url NOT IN (SELECT url FROM outbox) FROM receipts")
        return {url: Receipt(*rest) for url, *rest in rows}

    def deploy_of(self, url: str) -> str | None:
        row = self.db.execute("SELECT deploy FROM receipts WHERE url = ?", (url,)).fetchone()
        return (row and row[0]) or None
