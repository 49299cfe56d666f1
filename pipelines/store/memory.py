"""What earlier runs learnt about the site: facts, volatile places and evidence of template edits."""

from collections.abc import Iterable
from sqlite3 import Connection

from indexwhen.pipelines.reading.thresholds import STILL_RUNS
from indexwhen.pipelines.verdict.claims import Support, Testimony
from indexwhen.pipelines.verdict.marks import Extent, Mark

_PROVED = "(needed > 0 AND iif(needed = 1, judged, pages) >= needed)"
COMMIT = (
    f"""INSERT INTO evidence SELECT key, judged * adds_up, page, {_PROVED}, :now FROM witnesses
    WHERE {_PROVED} OR (adds_up AND judged) ON CONFLICT (key) DO UPDATE
    SET pages = max(pages, pages + excluded.pages - (page = excluded.page)), runs = runs + excluded.runs, at = :now""",
)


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
            rows = ((page, *mark, run) for mark in marks)
            self.db.executemany("INSERT OR REPLACE INTO volatile VALUES (?, ?, ?, ?, ?)", rows)

    def addresses(self, pages: Iterable[int]) -> list[tuple[int, str]]:
        query = "SELECT id, url FROM pages WHERE id = ? AND state = 'live'"
        return [row for page in pages for row in self.db.execute(query, (page,))]

    def unchecked_sample(self, size: int) -> list[tuple[int, str]]:
        """Live pages from all over the site that a partial run did not choose. The table is not scanned."""
        last = self.db.execute("SELECT max(id) FROM pages").fetchone()[0]
        query = (
            "SELECT id, url FROM pages WHERE id > ? AND state = 'live' AND id NOT IN (SELECT page FROM chosen) LIMIT 1"
        )
        return list({row: None for step in range(size) for row in self.db.execute(query, (last * step // size,))})

    def witness(self, page: int, given: Iterable[Testimony]) -> None:
        """Count a page once for each key. A page that is only called as a witness will testify again when it is judged."""
        with self.db:
            is_judged = not self.db.execute(
                "SELECT 1 FROM chosen WHERE page = ? AND role = 'witness'", (page,)
            ).fetchone()
            self.db.executemany(
                """INSERT INTO witnesses VALUES (?, ?, ?, ?, ?, 1, ?) ON CONFLICT (key) DO UPDATE
                SET pages = pages + 1, judged = judged + excluded.judged, needed = max(needed, excluded.needed)""",
                ((*each, page, is_judged) for each in {each.key: each for each in sorted(given)}.values()),
            )

    def support(self, key: int) -> Support:
        """One page that flips back and forth counts once."""
        row = self.db.execute(
            """SELECT coalesce(w.pages, 0), max(0, coalesce(e.pages, 0) - coalesce(w.page = e.page, 0)), coalesce(runs, 0)
            FROM (SELECT ? AS key) LEFT JOIN witnesses w USING (key) LEFT JOIN evidence e USING (key)""",
            (key,),
        ).fetchone()
        return Support(*row)

    def count_shapes(self, place: int) -> int:
        """How many unlike edits this run saw in one place."""
        return int(self.db.execute("SELECT count(*) FROM witnesses WHERE place = ? AND place", (place,)).fetchone()[0])
