"""The witnesses of a run, and what later runs are told: which edits were proved, and which lines keep moving."""

from collections.abc import Iterable, Mapping

from indexwhen.pipelines.reading.thresholds import HABIT, MANY
from indexwhen.pipelines.store.this_run import ThisRun
from indexwhen.pipelines.verdict.evidence import Comparison, Support, digest

COMMIT = (
    "INSERT OR REPLACE INTO proofs SELECT key, :run, :now FROM new_proofs",
    "INSERT INTO faded SELECT *, :now FROM new_faded WHERE true ON CONFLICT (fact) DO NOTHING",
    """INSERT INTO line_moves SELECT page, line, 1, :now FROM new_moves CROSS JOIN candidates USING (page) WHERE accept
    ON CONFLICT (page, line) DO UPDATE SET times = times + 1, at = :now""",
)


class Evidence:
    def __init__(self, this_run: ThisRun) -> None:
        self.db = this_run.db

    def add(self, page: int, comparison: Comparison, *, is_sampled: bool) -> None:
        places = {edit.shape: digest(edit.place) for edit in comparison.edits}
        with self.db:
            self.db.executemany(
                """INSERT INTO witnesses VALUES (?, ?, 1, ?)
                ON CONFLICT (key) DO UPDATE SET pages = pages + 1, sampled = sampled + excluded.sampled""",
                ((key, places.get(key), is_sampled) for key in comparison.shows),
            )
            lines = {edit.line for edit in comparison.edits if edit.line}
            self.db.executemany("INSERT INTO new_moves VALUES (?, ?)", ((page, line) for line in lines))

    def add_moved(self, keys: Iterable[int]) -> None:
        """Pages that came or went are their own witnesses."""
        with self.db:
            self.db.executemany("INSERT OR IGNORE INTO witnesses VALUES (?, NULL, 1, 0)", zip(keys := [*keys]))
        self.prove(keys, {})

    def prove(self, keys: Iterable[int], faded: Mapping[int, int]) -> None:
        """`faded` says on how many sampled pages each fact was true that these edits take away."""
        with self.db:
            self.db.executemany("INSERT OR IGNORE INTO new_proofs VALUES (?)", zip(keys))
            self.db.executemany("INSERT OR IGNORE INTO new_faded VALUES (?, ?)", faded.items())

    def faded(self) -> dict[int, int]:
        return dict(self.db.execute("SELECT fact, pages FROM faded"))

    def last_checked(self, page: int) -> int:
        return int(self.db.execute("SELECT checked FROM pages WHERE id = ?", (page,)).fetchone()[0])

    def support(self, key: int) -> Support:
        """The witnesses of a line are the pages on which it has moved again and again."""
        restless = f"SELECT count(*) FROM (SELECT 1 FROM line_moves WHERE line = ?1 AND times >= {HABIT} LIMIT {MANY})"
        query = f"""SELECT coalesce(pages, ({restless})), coalesce(sampled, 0),
                coalesce((SELECT run FROM proofs WHERE key = ?1), 0)
            FROM (SELECT ?1 AS key) LEFT JOIN witnesses USING (key)"""
        return Support(*self.db.execute(query, (key,)).fetchone())

    def moves(self, page: int) -> dict[int, int]:
        """How often each line has moved on a page."""
        return dict(self.db.execute("SELECT line, times FROM line_moves WHERE page = ?", (page,)))

    def shapes_at(self, place: str) -> tuple[int, int]:
        """How many unlike edits this run saw in one place, and on how many pages in all."""
        query = "SELECT count(*), coalesce(sum(pages), 0) FROM witnesses WHERE place = ? AND place NOTNULL"
        return self.db.execute(query, (digest(place),)).fetchone()  # type: ignore[no-any-return]
