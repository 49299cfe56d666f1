"""Deploys that webhooks announced. They have a file of their own, so that a crawl's writes never delay a reply."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.store.database import explained

KEEP_DELIVERIES = 7 * DAY  # Longer than any sender goes on repeating one.

# A commit is in the system's hands when it returns, and so outlives this process without a wait for the disk.
_TABLES = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS triggers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        sender TEXT NOT NULL,
        delivery BLOB UNIQUE,
        looks INTEGER NOT NULL DEFAULT 0,
        at REAL NOT NULL
    );
    CREATE INDEX IF NOT EXISTS triggers_by_looks ON triggers (looks);
"""


class Pending(NamedTuple):
    """Triggers that have had the same number of looks. Their times are those of arrival, or of the last look."""

    hooks: dict[str, int]  # How many came from each sender.
    first: float
    last: float
    newest: int


class Triggers:
    """Each is owed two looks at the site: the deploy's run, and a later one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with explained(path):
            self.db = sqlite3.connect(path)
            self.db.executescript(_TABLES)

    def close(self) -> None:
        self.db.close()

    def add(self, sender: str, delivery: bytes | None, now: float) -> bool:
        """False if this delivery came before."""
        with explained(self.path), self.db:
            statement = "INSERT INTO triggers (sender, delivery, at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
            return bool(self.db.execute(statement, (sender, delivery, now)).rowcount)

    def pending(self, looks: int) -> Pending | None:
        with explained(self.path):
            rows = self.db.execute(
                "SELECT sender, count(*), min(at), max(at), max(id) FROM triggers WHERE looks = ? GROUP BY sender",
                (looks,),
            ).fetchall()
        if not rows:
            return None
        senders, counts, firsts, lasts, ids = zip(*rows, strict=True)
        return Pending(dict(zip(senders, counts, strict=True)), min(firsts), max(lasts), max(ids))

    def looked(self, newest: int, looks: int, now: float) -> None:
        """Those that came after `newest` came during the run, and still wait for their own."""
        with explained(self.path), self.db:
            self.db.execute("UPDATE triggers SET looks = ?, at = ? WHERE looks < 2 AND id <= ?", (looks, now, newest))
            self.db.execute("DELETE FROM triggers WHERE looks = 2 AND at < ?", (now - KEEP_DELIVERIES,))
