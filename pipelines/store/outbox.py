"""What waits for each receiver, and until when. A row refers to its change, and leaves when that has had its fate."""

import json
from collections.abc import Collection, Iterable, Sequence
from math import inf
from sqlite3 import Connection
from time import time
from typing import NamedTuple

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.delivery.protocol import Account, Receiver

LONGEST_WAIT = DAY  # No longer one is ever set, so a later time comes from a clock that ran fast.
KEEP_UNSET = 7 * DAY  # One run by hand without a receiver's setting must not lose its changes.
KEEP_SUPERSEDED = 100_000  # Deliveries of URLs that have had a later one.

# To send a page while it is broken would be to announce the accident.
_NOT_BROKEN = """NOT EXISTS (SELECT 1 FROM pages p CROSS JOIN incident_pages i ON i.page = p.id
    WHERE p.url = outbox.url AND i.fate != 'sent'
    AND (i.fate = 'held' OR (SELECT outcome FROM verdicts WHERE id = outbox.change) != 'submitted'))"""
# A site that has only ever had other receivers keeps IndexNow's rows for a later key, but nothing waits for them.
_HAS_INDEXNOW = "(EXISTS (SELECT 1 FROM meta WHERE name = 'account') OR NOT EXISTS (SELECT 1 FROM receivers))"
# A page that is back after its removal was sent never rests, or engines would drop it meanwhile.
_RESTS_UNTIL = """coalesce((SELECT at + min(rest, :resend_after) FROM deliveries d
    WHERE d.url = outbox.url AND latest AND d.receiver = 'indexnow' AND outbox.receiver = 'indexnow' AND at <= :now AND rest
    AND NOT (d.outcome = 'removed' AND (SELECT outcome FROM verdicts WHERE id = outbox.change) = 'added')), 0)"""


class Backlog(NamedTuple):
    waiting: int
    held: int
    oldest: float | None  # When the row that has waited longest was queued.
    failing_since: float | None
    error: str | None  # Of the row that has failed for longest.
    error_code: str | None


class Due(NamedTuple):
    url: str
    attempts: int
    change: int
    outcome: str
    reason: str
    changed: float
    revision: str | None


class Submission(NamedTuple):
    run: int | None
    at: float
    endpoint: str
    status: int | None
    reply: str


def believable(column: str) -> str:
    """SQL for the end of a wait, given `:now`."""
    return f"iif({column} <= :now + {LONGEST_WAIT}, {column}, 0)"


_DUE_AT = f"max({believable('not_before')}, {_RESTS_UNTIL})"


class Queue:
    """One receiver's part of the outbox."""

    def __init__(self, db: Connection, receiver: Receiver) -> None:
        self.db, self.receiver = db, receiver
        self._rows = f"receiver = '{receiver}' AND {_NOT_BROKEN}"
        self._pause = f"{'endpoint' if receiver == Receiver.INDEXNOW else receiver}_not_before"  # Its name in `meta`.

    def enlist(self, now: float) -> None:
        """It gets the changes from here on."""
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO receivers VALUES (?, ?)", (self.receiver, now))

    def drop_if_abandoned(self, now: float) -> None:
        query = "SELECT 1 FROM receivers WHERE name = ? AND abs(? - seen) > ?"
        if self.db.execute(query, (self.receiver, now, KEEP_UNSET)).fetchone():
            with self.db:
                self.db.execute("DELETE FROM receivers WHERE name = ?", (self.receiver,))
                self.db.execute("DELETE FROM outbox WHERE receiver = ?", (self.receiver,))

    def due(self, now: float, most: int = -1, *, after: str = "", resend_after: float = 0) -> list[Due]:
        """What may be sent now, in the order of the URLs and past `after`."""
        rows = self.db.execute(
            f"""SELECT outbox.url, attempts, change, outcome, reason, verdicts.at, revision
            FROM outbox CROSS JOIN verdicts ON id = change
            WHERE outbox.url > :after AND {self._rows} AND {_DUE_AT} <= :now ORDER BY outbox.url LIMIT :most""",
            {"after": after, "now": now, "resend_after": resend_after, "most": most},
        )
        return list(map(Due._make, rows))

    def next_due(self, now: float, resend_after: float) -> float | None:
        query = f"SELECT min({_DUE_AT}) FROM outbox WHERE {self._rows}"
        first = self.db.execute(query, {"now": now, "resend_after": resend_after}).fetchone()[0]
        return None if first is None else max(float(first), self.paused_until(now))

    def backlog(self) -> Backlog:
        return _backlog(self.db, self._rows)

    def offer(self, changes: Iterable[Due], *, is_refused: bool = False) -> None:
        """Before they are sent. Until the receiver is known to have refused them, it may have heard of them."""
        with self.db:
            step = -1 if is_refused else 1
            statement = "UPDATE verdicts SET is_firm = is_firm + ? WHERE id = ?"
            self.db.executemany(statement, ((step, each.change) for each in changes))

    def note_refusal(self, changes: Sequence[Due], submission: Submission) -> None:
        """A gateway's error may hide that the receiver took them."""
        with self.db:
            self._note(submission, len(changes))
        if submission.status not in (None, 502, 504):
            self.offer(changes, is_refused=True)

    def _note(self, submission: Submission, urls: int) -> int | None:
        statement = "INSERT INTO submissions (run, at, endpoint, status, reply, urls) VALUES (?, ?, ?, ?, ?, ?)"
        return self.db.execute(statement, (*submission, urls)).lastrowid

    def accept(self, changes: Sequence[Due], now: float, account: Account, reply: Submission | None = None) -> None:
        with self.db:
            self._deliver(changes, now, account, self._note(reply, len(changes)) if reply else None)

    def _deliver(self, changes: Sequence[Due], now: float, account: Account, submission: int | None) -> None:
        """With `follow_up`, a URL earns a send in each `resend_after` and saves up two: a fix, but no stream."""
        shared = {"now": now, "submission": submission, "receiver": self.receiver, "gap": account.resend_after}
        rows = [each._asdict() | shared | {"least": 0 if account.follow_up else inf} for each in changes]
        rest = """max(:least, coalesce((SELECT iif(at > :now, 0, min(:gap, at + min(rest, :gap) + :gap - :now))
            FROM deliveries WHERE url = :url AND receiver = :receiver AND latest), 0))"""
        # Engines' visits are counted from the first time that any of them was told of a change.
        is_news = """:receiver = 'indexnow' OR (:receiver = 'google'
            AND NOT EXISTS (SELECT 1 FROM deliveries WHERE url = :url AND is_announcement AND at >= :changed))"""
        for statement in (
            f"""INSERT INTO deliveries (url, receiver, change, at, submission, outcome, rest, is_announcement)
            VALUES (:url, :receiver, :change, :now, :submission, :outcome, {rest}, {is_news})""",
            """UPDATE deliveries SET latest = 0 WHERE url = :url AND receiver = :receiver AND latest
            AND id < (SELECT max(id) FROM deliveries WHERE url = :url AND receiver = :receiver)""",
            f"""UPDATE verdicts SET fate = 'sent', fated_at = :now WHERE id = :change AND fate != 'sent'
            AND (:receiver = 'indexnow' OR NOT {_HAS_INDEXNOW})""",
            "DELETE FROM outbox WHERE url = :url AND receiver = :receiver AND change = :change",
        ):
            self.db.executemany(statement, rows)
        self.db.execute(
            """DELETE FROM deliveries WHERE NOT latest
            AND id <= (SELECT id FROM deliveries WHERE NOT latest ORDER BY id DESC LIMIT 1 OFFSET ?)""",
            (KEEP_SUPERSEDED,),
        )

    def defer(self, urls: Iterable[str], error: str, code: str, now: float, until: float, *, tried: bool) -> None:
        """Only what was `tried` on the receiver counts as an attempt, and so lengthens the back-off."""
        with self.db:
            self.db.execute(
                """UPDATE outbox SET error = ?, error_code = ?, not_before = ?, attempts = attempts + ?,
                failing_since = coalesce(failing_since, ?) WHERE receiver = ? AND url IN (SELECT value FROM json_each(?))""",
                (error, code, until, tried, now, self.receiver, json.dumps(list(urls))),
            )

    def drop(self, changes: Sequence[Due], now: float) -> None:
        """This receiver can never take them. The others still get theirs."""
        rows = [each._asdict() | {"receiver": self.receiver, "now": now} for each in changes]
        with self.db:
            self.db.executemany("DELETE FROM outbox WHERE url = :url AND receiver = :receiver", rows)
            self.db.executemany(
                "UPDATE verdicts SET fate = 'discarded', fated_at = :now, fated_by = 'run' WHERE id = :change AND fate = 'waiting'",
                rows,
            )

    def pause(self, until: float) -> None:
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (self._pause, str(until)))

    def paused_until(self, now: float) -> float:
        query = f"SELECT total({believable('CAST(value AS REAL)')}) FROM meta WHERE name = :name"
        return float(self.db.execute(query, {"now": now, "name": self._pause}).fetchone()[0])

    def forget_waits(self) -> None:
        with self.db:
            statement = "UPDATE outbox SET not_before = 0, attempts = 0 WHERE receiver = ? AND not_before"
            self.db.execute(statement, (self.receiver,))
            self.db.execute("DELETE FROM meta WHERE name = ?", (self._pause,))

    def mend_times(self, now: float) -> None:
        """Undo what a fast clock wrote, before the true time comes near enough to believe it."""
        with self.db:
            self.db.execute(
                f"""UPDATE outbox SET not_before = {believable("not_before")}, queued = min(queued, :now),
                failing_since = min(failing_since, :now) WHERE receiver = :receiver
                AND (not_before > :now + {LONGEST_WAIT} OR queued > :now OR failing_since > :now)""",
                {"now": now, "receiver": self.receiver},
            )
            if not self.paused_until(now):
                self.db.execute("DELETE FROM meta WHERE name = ?", (self._pause,))


class Outbox:
    def __init__(self, db: Connection) -> None:
        self.db = db
        self.queues = {receiver: Queue(db, receiver) for receiver in Receiver}

    def next_due(
        self, resend_after: float, receivers: Collection[Receiver] = tuple(Receiver), now: float | None = None
    ) -> float | None:
        """When the next row of these receivers falls due; None if nothing waits for them."""
        times = (self.queues[each].next_due(now or time(), resend_after) for each in receivers)
        return min((each for each in times if each is not None), default=None)

    def backlog(self) -> Backlog:
        """For IndexNow or the other program. Google is left out: it waits for the hour, with no fault."""
        changes = "verdicts WHERE fate IN ('waiting', 'held') AND fate = 'held'"
        held = f"""SELECT (SELECT count(DISTINCT url) FROM {changes}) + count(*)
            FROM incident_pages CROSS JOIN pages ON id = page
            WHERE fate = 'held' AND NOT EXISTS (SELECT 1 FROM {changes} AND url = pages.url)"""
        awaited = f"(receiver = 'on_change' OR (receiver = 'indexnow' AND {_HAS_INDEXNOW})) AND {_NOT_BROKEN}"
        return _backlog(self.db, awaited)._replace(held=self.db.execute(held).fetchone()[0])


def _backlog(db: Connection, rows: str) -> Backlog:
    waiting, oldest = db.execute(f"SELECT count(DISTINCT url), min(queued) FROM outbox WHERE {rows}").fetchone()
    failing = db.execute(f"SELECT min(failing_since), error, error_code FROM outbox WHERE {rows}").fetchone()
    return Backlog(waiting, 0, oldest, *failing)
