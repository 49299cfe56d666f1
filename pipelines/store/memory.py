"""What earlier runs learnt about the site: facts, volatile places and evidence of template edits."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection

from indexwhen.pipelines.verdict.marks import STILL_RUNS, Extent, Mark


class Memory:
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
            self.db.executemany(
                "INSERT OR REPLACE INTO volatile VALUES (?, ?, ?, ?, NULL, ?)", ((page, *mark, run) for mark in marks)
            )

    def note_values(self, page: int, covered: Mapping[Mark, int], run: int) -> None:
        """A mark lives on while what it covers keeps moving."""
        if covered:
            with self.db:
                self.db.executemany(
                    """UPDATE volatile SET value = ?1, moved = ?2
                    WHERE page = ?3 AND place = ?4 AND extent = ?5 AND detail = ?6 AND value IS NOT ?1""",
                    ((value, run, page, *mark) for mark, value in covered.items()),
                )

    def witness(self, page: int, keys: Mapping[int, bool]) -> None:
        """Count a page for each key. The flag says whether the count also holds in later runs."""
        with self.db:
            self.db.executemany(
                "INSERT INTO witnesses VALUES (?, 1, ?, ?) ON CONFLICT (key) DO UPDATE SET pages = pages + 1",
                ((key, page, lasting) for key, lasting in keys.items()),
            )

    def support(self, key: int) -> int:
        """The witnesses of this run and of earlier ones. One page that flips back and forth counts once."""
        row = self.db.execute(
            """SELECT coalesce(w.pages, 0) + coalesce(e.pages, 0) - coalesce(w.page = e.page, 0)
            FROM (SELECT ? AS key) LEFT JOIN witnesses w USING (key) LEFT JOIN evidence e USING (key)""",
            (key,),
        ).fetchone()
        return int(row[0])

    def keep_evidence(self, now: float) -> None:
        with self.db:
            self.db.execute(
                """INSERT INTO evidence SELECT key, pages, page, ? FROM witnesses WHERE lasting
                ON CONFLICT (key) DO UPDATE SET pages = pages + excluded.pages - (page = excluded.page), at = excluded.at""",
                (now,),
            )
