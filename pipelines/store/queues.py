"""What waits for each receiver, and until when."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.indexnow.protocol import Receiver

LONGEST_WAIT = DAY  # No longer one is ever set, so a later time comes from a clock that ran fast.
KEEP_UNSET = 7 * DAY  # One run by hand without a receiver's setting must not lose its changes.

# To send a page that is in an incident would be to announce the accident.
IN_INCIDENT = "SELECT url FROM incident_pages CROSS JOIN pages ON id = page WHERE fate = 'held'"


class Backlog(NamedTuple):
    waiting: int
    held: int
    oldest: float | None  # When the longest-waiting row that is not held was queued.
    failing_since: float | None
    error: str | None  # Of the row that has failed for longest.
    error_code: str | None


class Copy(NamedTuple):
    url: str
    reason: str  # With its outcome in front.
    changed: float
    attempts: int
    revision: str | None


def believable(column: str) -> str:
    """SQL for the end of a wait, given `:now`."""
    return f"iif({column} <= :now + {LONGEST_WAIT}, {column}, 0)"


class ReceiverQueue:
    """The `rows` of `table` that are one receiver's. `pause` names, in `meta`, the wait that holds for all of them."""

    def __init__(self, db: Connection, table: str, rows: str, pause: str) -> None:
        self.db, self._table, self._rows, self._pause = db, table, rows, pause

    def own_backlog(self) -> Backlog:
        return self._backlog(f"{self._table} WHERE {self._rows}")

    def _backlog(self, rows: str) -> Backlog:
        waiting, oldest = self.db.execute(f"SELECT count(*), min(queued) FROM {rows}").fetchone()
        failing = self.db.execute(f"SELECT min(failing_since), error, error_code FROM {rows}").fetchone()
        return Backlog(waiting, 0, oldest, *failing)

    def defer(self, urls: Iterable[str], error: str, code: str, now: float, until: float, *, tried: bool) -> None:
        """Only what was `tried` on the receiver counts as an attempt, and so lengthens the back-off."""
        with self.db:
            self.db.execute(
                f"""UPDATE {self._table} SET error = ?, error_code = ?, not_before = ?, attempts = attempts + ?,
                failing_since = coalesce(failing_since, ?)
                WHERE {self._rows} AND url IN (SELECT value FROM json_each(?))""",
                (error, code, until, tried, now, json.dumps(list(urls))),
            )

    def pause(self, until: float) -> None:
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (self._pause, str(until)))

    def paused_until(self, now: float) -> float:
        query = f"SELECT total({believable('CAST(value AS REAL)')}) FROM meta WHERE name = :name"
        return float(self.db.execute(query, {"now": now, "name": self._pause}).fetchone()[0])

    def forget_waits(self) -> None:
        with self.db:
            self.db.execute(f"UPDATE {self._table} SET not_before = 0, attempts = 0 WHERE {self._rows} AND not_before")
            self.db.execute("DELETE FROM meta WHERE name = ?", (self._pause,))

    def mend_times(self, now: float) -> None:
        """Undo what a fast clock wrote, before the true time comes near enough to believe it."""
        with self.db:
            self.db.execute(
                f"""UPDATE {self._table} SET not_before = {believable("not_before")}, queued = min(queued, :now),
                failing_since = min(failing_since, :now)
                WHERE {self._rows} AND (not_before > :now + {LONGEST_WAIT} OR queued > :now OR failing_since > :now)""",
                {"now": now},
            )
            if not self.paused_until(now):
                self.db.execute("DELETE FROM meta WHERE name = ?", (self._pause,))

    def _first_due(self, now: float, when: str, joined: str = "", **values: float) -> float | None:
        query = f"SELECT min({when}) FROM {self._table} {joined} WHERE {self._rows}"
        first = self.db.execute(query, {"now": now, **values}).fetchone()[0]
        return None if first is None else max(float(first), self.paused_until(now))


class Copies(ReceiverQueue):
    """The changes that wait for a receiver besides IndexNow. The outbox's triggers put them here."""

    def __init__(self, db: Connection, receiver: Receiver) -> None:
        super().__init__(
            db, "outbox_copies", f"receiver = '{receiver}' AND url NOT IN ({IN_INCIDENT})", f"{receiver}_not_before"
        )
        self.receiver = receiver

    def enlist(self, now: float) -> None:
        """Changes are copied from here on."""
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO receivers VALUES (?, ?)", (self.receiver, now))

    def drop_if_abandoned(self, now: float) -> None:
        if self.db.execute(
            "SELECT 1 FROM receivers WHERE name = ? AND abs(? - seen) > ?", (self.receiver, now, KEEP_UNSET)
        ).fetchone():
            with self.db:
                self.db.execute("DELETE FROM receivers WHERE name = ?", (self.receiver,))
                self.db.execute("DELETE FROM outbox_copies WHERE receiver = ?", (self.receiver,))

    def due(self, now: float, most: int = -1) -> list[Copy]:
        rows = self.db.execute(
            f"""SELECT url, reason, changed, attempts,
                coalesce(revision, (SELECT revision FROM pages WHERE url = c.url)) FROM outbox_copies c
            WHERE {self._rows} AND not_before <= ? ORDER BY url LIMIT ?""",
            (now, most),
        )
        return list(map(Copy._make, rows))

    def next_due(self, now: float) -> float | None:
        return self._first_due(now, believable("not_before"))

    def remove(self, accepted: Sequence[Copy]) -> None:
        """One that `approve` has renewed meanwhile stays."""
        with self.db:
            self.db.executemany(
                "DELETE FROM outbox_copies WHERE receiver = ? AND url = ? AND changed = ?",
                ((self.receiver, each.url, each.changed) for each in accepted),
            )
