"""What earlier runs learnt about the site: facts and volatile places."""

from collections.abc import Iterable
from sqlite3 import Connection

from indexwhen.pipelines.reading.thresholds import STILL_RUNS
from indexwhen.pipelines.verdict.volatile import Extent, Mark


class SiteFacts:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def get(self, name: str) -> str | None:
        row = self.db.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def set(self, name: str, value: object) -> None:
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, str(value)))

    def time(self, name: str) -> float:
        return float(self.get(name) or 0)

    def marks(self, page: int, run: int) -> list[Mark]:
        rows = self.db.execute(
            "SELECT place, extent, detail FROM volatile WHERE page = ? AND moved >= ?", (page, run - STILL_RUNS)
        )
        return [Mark(place, Extent(extent), detail) for place, extent, detail in rows]

    def add_marks(self, page: int, marks: Iterable[Mark], run: int) -> None:
        with self.db:
            rows = ((page, *mark, run) for mark in marks)
            self.db.executemany("INSERT OR REPLACE INTO volatile VALUES (?, ?, ?, ?, ?)", rows)
