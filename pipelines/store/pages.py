"""What is known of each page, and the order in which a run visits them."""

from collections import Counter
from collections.abc import Iterator
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.items import Page
from indexwhen.pipelines.outcomes import Outcome, State
from indexwhen.pipelines.store.schema import WORKING_TABLES

BATCH = 500

_COLUMNS = "id, url, state, announce, listed = :run, fingerprint, quick, checksum, etag, modified, target"
_DUE = "checked < :run AND (listed = :run OR (start = :start AND state = 'live'))"
# Pages that no fetch brings up to date are left out, or they would fill the unconditional sample for ever.
_VALIDATED = """state = 'live' AND rules = :rules AND coalesce(redated, 0) <= fetched AND listed = :run
    AND coalesce(etag, modified) IS NOT NULL AND outcome NOT IN ('skipped', 'unknown')"""
# The site gave it a new date, or stopped listing it, since it was checked; or its change is still to be confirmed.
_LIKELY_CHANGED = """(coalesce(redated, 0) > checked OR (listed < :run AND listed >= checked)
    OR (outcome IS 'unknown' AND reason GLOB 'it seems to have changed*'))"""
_CHECKED = "checked = ? AND state = 'live' AND (outcome != 'unknown' OR id IN (SELECT page FROM candidates))"
_STATES = {state.value: state for state in State}


class Version(NamedTuple):
    """A reading of a page, with the validators that belong to it. They are only ever stored together."""

    fingerprint: str | None
    quick: bytes | None
    checksum: int | None
    etag: str | None
    modified: str | None


def _page(row: tuple[object, ...]) -> Page:
    return Page(row[0], row[1], _STATES[row[2]], *row[3:])  # type: ignore[arg-type,index]


class Pages:
    """Writes gather in memory, and `flush` commits them."""

    def __init__(self, db: Connection) -> None:
        self.db = db
        self._run, self._now, self._rules = 0, 0.0, ""
        self._outcomes: list[tuple[object, ...]] = []
        self._versions: list[tuple[object, ...]] = []
        self._sources: list[tuple[int, bytes]] = []
        self._visited: list[tuple[int]] = []

    def begin(self, run: int, now: float, rules: str) -> None:
        self._run, self._now, self._rules = run, now, rules
        self.db.executescript(WORKING_TABLES)

    def due(self, start: int | None, unconditional: int | None, *, by_hints: bool) -> tuple[int, Iterator[Page]]:
        """The pages that this run has yet to check: new and likely-changed ones first, then those longest unchecked.

        With `start`, also the live pages that this start no longer lists. Of the rest, the `unconditional` that have
        gone longest without a full fetch may not be answered with 304; if it is None, none may. Among equals, pages
        that failed go last, so that they cannot end every run before the others' turn.
        """
        self.flush()
        values = {"run": self._run, "start": start, "rules": self._rules, "sample": unconditional, "hints": by_hints}
        with self.db:
            self.db.execute("DELETE FROM queue")
            count = self.db.execute(
                f"""INSERT INTO queue SELECT id,
                    :sample IS NOT NULL AND {_VALIDATED} AND id NOT IN (
                        SELECT id FROM pages WHERE {_DUE} AND {_VALIDATED} ORDER BY fetched, id LIMIT coalesce(:sample, 0))
                FROM pages WHERE {_DUE}
                ORDER BY NOT (state = 'new' AND announce AND NOT checked), NOT (:hints AND {_LIKELY_CHANGED}), checked,
                    outcome IS 'unknown', id""",
                values,
            ).rowcount
        return count, self._queued()

    def count_likely_changed(self, start: int | None) -> int:
        query = f"SELECT count(*) FROM pages WHERE {_DUE} AND {_LIKELY_CHANGED}"
        return int(self.db.execute(query, {"run": self._run, "start": start}).fetchone()[0])

    def _queued(self) -> Iterator[Page]:
        query = f"""SELECT {_COLUMNS}, conditional FROM queue CROSS JOIN pages ON id = page
            WHERE queue.rowid > :done ORDER BY queue.rowid LIMIT {BATCH}"""
        done = 0
        while rows := self.db.execute(query, {"run": self._run, "done": done}).fetchall():
            done += len(rows)
            yield from map(_page, rows)

    def get(self, page: int) -> Page:
        query = f"SELECT {_COLUMNS} FROM pages WHERE id = :id"
        return _page(self.db.execute(query, {"run": self._run, "id": page}).fetchone())

    def any_live(self) -> bool:
        return bool(self.db.execute("SELECT 1 FROM pages WHERE state = 'live' LIMIT 1").fetchone())

    def count_known(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM pages WHERE state != 'new'").fetchone()[0])

    def count_live(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM pages WHERE state = 'live'").fetchone()[0])

    def record(self, page: int, outcome: Outcome, reason: str, state: State, target: str | None) -> None:
        self._outcomes.append((outcome.value, reason, state.value, target, page))
        if len(self._outcomes) >= BATCH:
            self.flush()

    def visited(self, page: int) -> None:
        """For a candidate, whose outcome the verdict will give."""
        self._visited.append((page,))
        if len(self._visited) >= BATCH:
            self.flush()

    def accept(self, page: int, version: Version, source: bytes = b"") -> None:
        """Call before `record`, so that both land in one commit."""
        self._versions.append((*version, self._rules, page))
        if source:
            self._sources.append((page, source))

    def flush(self) -> None:
        with self.db:
            self.db.executemany("INSERT OR REPLACE INTO sources VALUES (?, ?)", self._sources)
            self.db.executemany(
                f"""UPDATE pages SET fingerprint = ?, quick = ?, checksum = ?, etag = ?, modified = ?, rules = ?,
                fetched = {self._run:d} WHERE id = ?""",
                self._versions,
            )
            self.db.executemany(
                f"""UPDATE pages SET checked = {self._run:d},
                since = CASE WHEN outcome IS ?1 THEN since ELSE {self._now:f} END,
                outcome = ?1, reason = ?2, state = ?3, target = ?4,
                announce = announce AND (?1 != 'skipped' OR ?3 != 'new') WHERE id = ?5""",
                self._outcomes,
            )
            self.db.executemany(f"UPDATE pages SET checked = {self._run:d} WHERE id = ?", self._visited)
        self._outcomes, self._versions, self._sources, self._visited = [], [], [], []

    def leave_unvisited(self, start: int | None, outcome: Outcome, reason: str) -> None:
        """Give an outcome to the pages that the run did not reach. They stay first in line for the next."""
        self.flush()
        with self.db:
            self.db.execute(
                f"""UPDATE pages SET reason = :reason, outcome = :outcome,
                since = CASE WHEN outcome IS :outcome THEN since ELSE :now END WHERE {_DUE}""",
                {"run": self._run, "start": start, "outcome": outcome, "reason": reason, "now": self._now},
            )

    def recheck_unfetched(self) -> None:
        """Make the pages that answered 304 due again."""
        self.flush()
        with self.db:
            self.db.execute(
                "UPDATE pages SET checked = ?1 - 1 WHERE checked = ?1 AND fetched < ?1 AND outcome = 'unchanged'"
                " AND id NOT IN (SELECT page FROM candidates)",
                (self._run,),
            )

    def shared_canonicals(self, fewest: int, *, accepted: bool = False) -> set[str]:
        """The canonicals that most listed pages name. With `accepted`, only those that were ignored before."""
        self.flush()
        rows = self.db.execute(
            """WITH read AS (
                SELECT CASE WHEN page IS NULL THEN pages.target ELSE candidates.target END AS target
                FROM pages LEFT JOIN candidates ON page = id
                WHERE listed = ? AND coalesce(candidates.state, pages.state) IN ('live', ?))
            SELECT target FROM read WHERE target IS NOT NULL GROUP BY target
            HAVING count(*) >= ? AND count(*) * 2 >= (SELECT count(*) FROM read)""",
            (self._run, State.LIVE if accepted else State.CANONICAL, fewest),
        )
        return {target for (target,) in rows}

    def recheck_canonical(self, target: str) -> None:
        """Make the pages that were set aside for naming `target` due again, as if that had not been seen."""
        values = {"run": self._run, "target": target}
        aside = "state = 'canonical' AND target = :target"
        with self.db:
            self.db.execute(
                f"""UPDATE pages SET checked = :run - 1 WHERE checked = :run
                AND ({aside} OR id IN (SELECT page FROM candidates WHERE {aside}))""",
                values,
            )
            self.db.execute(f"UPDATE pages SET state = 'new' WHERE {aside} AND fingerprint IS NULL", values)
            self.db.execute(f"DELETE FROM candidates WHERE {aside}", values)

    def withdraw_identical_baseline(self, fewest: int, reason: str) -> None:
        """Take back the baseline of pages that make up most of the run and all read the same."""
        self.flush()
        with self.db:
            self.db.execute(
                """WITH mine AS (SELECT fingerprint, outcome FROM pages WHERE checked = :run AND state = 'live')
                UPDATE pages SET state = 'new', outcome = 'unknown', reason = :reason, fingerprint = NULL, quick = NULL
                WHERE checked = :run AND outcome = 'baseline' AND fetched = :run AND fingerprint IN (
                    SELECT fingerprint FROM mine WHERE outcome = 'baseline' GROUP BY fingerprint
                    HAVING count(*) >= :fewest AND count(*) * 2 > (SELECT count(*) FROM mine))""",
                {"run": self._run, "fewest": fewest, "reason": reason},
            )

    def source(self, page: int) -> bytes:
        row = self.db.execute("SELECT source FROM sources WHERE page = ?", (page,)).fetchone()
        return row[0] if row else b""

    def count_checked(self) -> int:
        """The known pages that this run has checked."""
        self.flush()
        return int(self.db.execute(f"SELECT count(*) FROM pages WHERE {_CHECKED}", (self._run,)).fetchone()[0])

    def sample(self, size: int) -> list[tuple[int, str]]:
        """An even sample of those pages."""
        self.flush()
        scattered = f"SELECT id, url FROM pages WHERE {_CHECKED} ORDER BY id * 2654435761 % 4294967296 LIMIT ?"
        return self.db.execute(scattered, (self._run, size)).fetchall()

    def tally(self) -> Counter[Outcome]:
        """This run's outcomes."""
        self.flush()
        rows = self.db.execute(
            "SELECT outcome, count(*) FROM pages WHERE ? IN (checked, listed) AND outcome IS NOT NULL GROUP BY 1",
            (self._run,),
        )
        return Counter({Outcome(outcome): count for outcome, count in rows})

    def reasons(self, outcome: Outcome, most: int) -> list[tuple[str, str]]:
        """A few of this run's URLs with one outcome, each with its reason."""
        query = "SELECT url, reason FROM pages WHERE ? IN (checked, listed) AND outcome = ? LIMIT ?"
        return self.db.execute(query, (self._run, outcome, most)).fetchall()

    def count_dead(self) -> int:
        query = "SELECT count(*) FROM pages WHERE listed = ?1 AND checked = ?1 AND state = 'gone'"
        return int(self.db.execute(query, (self._run,)).fetchone()[0])
