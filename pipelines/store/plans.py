"""A plan's changes in the record, and what `stamp` carries from one deploy's comparison to the next."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.store.record import NewChange, Record
from indexwhen.pipelines.values.outcomes import Decider, Fate
from indexwhen.pipelines.verdict.wording import Cause

LAST_PLAN = "last_plan"  # In the store's memory: the time of the newest plan that `submit` has taken up.
PLANNED_PAGES = "planned_pages"  # How many its build had.


class Planned(NamedTuple):
    change: NewChange
    fate: Fate
    causes: tuple[Cause, ...] = ()  # For which it is held.


class Plans:
    def __init__(self, db: Connection) -> None:
        self.db, self.record = db, Record(db)

    def fates(self) -> dict[tuple[str, float], Fate]:
        """Of each planned change, by its URL and the time of the plan that first had it."""
        query = "SELECT url, planned, fate FROM verdicts WHERE planned NOTNULL"
        return {(url, at): Fate(fate) for url, at, fate in self.db.execute(query)}

    def add(self, planned: Iterable[Planned], by: Decider, now: float) -> None:
        """A change that is there already takes the fate that is given, unless it has had its own."""
        ids: dict[Fate, list[int]] = {Fate.WAITING: [], Fate.HELD: [], Fate.UNDONE: [], Fate.DISCARDED: []}
        with self.db:
            for change, fate, causes in planned:
                query = "SELECT id, fate FROM verdicts WHERE url = ? AND planned = ?"
                known = self.db.execute(query, (change.url, change.planned)).fetchone()
                if known is None:
                    known = self.record.add(change, by, now), Fate.HELD
                    self._note_causes(known[0], change.url, causes, now)
                if known[1] == Fate.HELD:
                    ids[fate].append(known[0])
                elif fate == Fate.UNDONE and known[1] in (Fate.WAITING, Fate.SENT):
                    ids[Fate.WAITING] += self._reversal(change, by, now)
            self.record.release(going := self.record.choose(ids[Fate.WAITING]), by, now)
            earlier = f"SELECT id FROM verdicts WHERE fate = 'held' AND url IN (SELECT url FROM verdicts WHERE id IN ({going}))"
            self.record.close(earlier, Fate.REPLACED, by, now)
            for fate in (Fate.UNDONE, Fate.DISCARDED):
                self.record.close(self.record.choose(ids[fate]), fate, by, now)

    def _reversal(self, change: NewChange, by: Decider, now: float) -> list[int]:
        """It was approved after `stamp` had found it undone, so engines must hear that the page went back."""
        outcome = {"added": "removed", "removed": "added"}.get(change.outcome, change.outcome)
        back = NewChange(
            change.url, outcome, "it went back after it was approved", planned=(change.planned or 0) + 1e-4
        )
        query = "SELECT 1 FROM verdicts WHERE url = ? AND planned = ?"
        return [] if self.db.execute(query, (back.url, back.planned)).fetchone() else [self.record.add(back, by, now)]

    def _note_causes(self, change: int, url: str, causes: Iterable[Cause], now: float) -> None:
        for each in causes:
            values = vars(each) | {"url": url, "now": now, "change": change}
            for statement in (
                "INSERT OR IGNORE INTO pages (url, announce, start, listed, first_seen) VALUES (:url, 0, 0, 0, :now)",
                """INSERT INTO causes (id, headline, place, url, old, new, evidence, is_broad, first_seen, seen)
                VALUES (:id, :headline, :place, :url, :old, :new, '', :is_broad, :now, :now)
                ON CONFLICT (id) DO UPDATE SET seen = :now""",
                "INSERT INTO cause_pages SELECT 'held', :id, id, :change, 0, :now FROM pages WHERE url = :url",
            ):
                self.db.execute(statement, values)

    def each(self) -> Iterator[Planned]:
        """In the store of one comparison: what it was given as held, and what it found."""
        rows = self.db.execute(
            """SELECT id, fate, url, outcome, reason, code, revision, deploy, planned, drift, old_fingerprint
            FROM verdicts WHERE fate IN ('waiting', 'held', 'undone') ORDER BY id"""
        )
        causes = """SELECT id, headline, place, old, new, NULL, '', is_broad FROM cause_pages JOIN causes ON id = cause
            WHERE change = ? AND +state = 'held'"""
        for number, fate, *change in rows.fetchall():
            found = tuple(Cause(*row[:-1], is_broad=bool(row[-1])) for row in self.db.execute(causes, (number,)))  # type: ignore[misc]
            yield Planned(NewChange(*change), Fate(fate), found)
