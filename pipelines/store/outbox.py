"""URLs that wait to be sent. A row leaves only when its receiver accepts it, or a person discards it."""

from collections.abc import Collection, Sequence
from math import inf
from sqlite3 import Connection
from time import time
from typing import NamedTuple

from indexwhen.pipelines.indexnow.protocol import Account, Receiver
from indexwhen.pipelines.site import matches
from indexwhen.pipelines.store.queues import IN_INCIDENT, Backlog, Copies, ReceiverQueue, believable
from indexwhen.pipelines.store.visits import Visits

_DELIVERED = "LEFT JOIN deliveries USING (url)"
# A page that is back after its removal was sent never rests, or engines would drop it meanwhile.
_RESTS = "at <= :now AND NOT (deliveries.reason GLOB 'removed:*' AND outbox.reason GLOB 'added:*')"
# A site that has only ever had other receivers keeps its rows for a later key, but nothing waits for them.
AWAITED = "NOT held AND (EXISTS (SELECT 1 FROM meta WHERE name = 'account') OR NOT EXISTS (SELECT 1 FROM receivers))"
_DUE_AT = f"max({believable('not_before')}, iif({_RESTS} AND rest, at + min(rest, :resend_after), 0))"


class Submission(NamedTuple):
    run: int | None
    at: float
    endpoint: str
    status: int | None
    reply: str


class Outbox(ReceiverQueue):
    """Every change comes in here, and is held here. What is not held waits for IndexNow, and is copied for the rest."""

    def __init__(self, db: Connection) -> None:
        super().__init__(db, "outbox", f"NOT held AND url NOT IN ({IN_INCIDENT})", "endpoint_not_before")
        self.copies = {receiver: Copies(db, receiver) for receiver in (Receiver.ON_CHANGE, Receiver.GOOGLE)}

    def add(self, urls: Collection[str], reason: str, now: float, revision: str | None = None) -> None:
        """A `reason` that starts with its outcome, as `changed: ...` does, is a change, and goes to every receiver."""
        with self.db:
            self.db.executemany(
                """INSERT INTO outbox (url, reason, queued) VALUES (?1, ?2, ?3) ON CONFLICT (url)
                DO UPDATE SET held = 0, reason = iif(instr(?2, ':'), ?2, reason) WHERE held OR instr(?2, ':')""",
                ((url, reason, now) for url in urls),
            )
            self.db.executemany(
                "UPDATE outbox_copies SET revision = ? WHERE receiver = ? AND url = ?",
                ((revision, Receiver.ON_CHANGE, url) for url in urls if revision),
            )

    def due(self, now: float, resend_after: float, after: str, most: int) -> list[tuple[str, int]]:
        """URLs that may be sent now, in order and past `after`, each with its number of failed attempts."""
        return self.db.execute(
            f"""SELECT url, attempts FROM outbox {_DELIVERED}
            WHERE url > :after AND {self._rows} AND {_DUE_AT} <= :now ORDER BY url LIMIT :most""",
            {"after": after, "now": now, "resend_after": resend_after, "most": most},
        ).fetchall()

    def next_due(
        self, resend_after: float, receivers: Collection[Receiver] = tuple(Receiver), now: float | None = None
    ) -> float | None:
        """When the next row of these receivers falls due; None if nothing waits for them."""
        now = now or time()
        times = [copies.next_due(now) for receiver, copies in self.copies.items() if receiver in receivers]
        if Receiver.INDEXNOW in receivers:
            times.append(self._first_due(now, _DUE_AT, _DELIVERED, resend_after=resend_after))
        return min((each for each in times if each is not None), default=None)

    def backlog(self) -> Backlog:
        """For IndexNow or the other program. Google's copies are left out: they wait for the hour, with no fault."""
        columns = "queued, failing_since, error, error_code"
        rows = f"""(SELECT {columns} FROM outbox WHERE {AWAITED} UNION ALL SELECT {columns} FROM outbox_copies c
            WHERE receiver = '{Receiver.ON_CHANGE}' AND NOT EXISTS (SELECT 1 FROM outbox WHERE url = c.url AND {AWAITED}))"""
        held = self.db.execute(
            f"""SELECT (SELECT count(*) FROM outbox WHERE held) + count(*) FROM ({IN_INCIDENT}) troubled
            WHERE NOT EXISTS (SELECT 1 FROM outbox WHERE url = troubled.url AND held)"""
        ).fetchone()[0]
        return self._backlog(rows)._replace(held=held)

    def record(self, submission: Submission, urls: Sequence[str], account: Account, *, accepted: bool) -> None:
        """IndexNow's reply."""
        with self.db:
            row = self.db.execute(
                "INSERT INTO submissions (run, at, endpoint, status, reply, urls) VALUES (?, ?, ?, ?, ?, ?)",
                (*submission, len(urls)),
            ).lastrowid
            if accepted:
                reason = "SELECT max(reason) FROM outbox WHERE url = ?"
                changes = [(url, self.db.execute(reason, (url,)).fetchone()[0]) for url in urls]
                self._note_deliveries(changes, submission.at, row, account)
                Visits(self.db).announce(changes, submission.at)
                self.db.executemany("DELETE FROM outbox WHERE url = ? AND NOT held", zip(urls, strict=True))

    def _note_deliveries(self, changes: list[tuple[str, str]], now: float, row: int | None, account: Account) -> None:
        """With `follow_up`, a URL earns a send in each `resend_after` and saves up two: a fix, but no stream."""
        values = {"now": now, "row": row, "gap": account.resend_after, "least": 0 if account.follow_up else inf}
        self.db.executemany(
            """INSERT INTO deliveries (url, at, submission, reason, rest) VALUES (:url, :now, :row, :reason, :least)
            ON CONFLICT (url) DO UPDATE SET at = :now, submission = :row, reason = :reason,
                rest = max(:least, iif(at > :now, 0, min(:gap, at + min(rest, :gap) + :gap - :now)))""",
            (values | {"url": url, "reason": reason} for url, reason in changes),
        )

    def discard_failing(self, patterns: Sequence[str]) -> list[str]:
        """Drop the URLs that match, for each receiver that has failed to take them."""
        failing = ("outbox WHERE NOT held AND error NOTNULL", "outbox_copies WHERE error NOTNULL") if patterns else ()
        return list(dict.fromkeys(url for rows in failing for url in self._drop(rows, patterns)))

    def _drop(self, rows: str, patterns: Sequence[str]) -> list[str]:
        with self.db:
            urls = self._matching(rows, patterns)
            self.db.executemany(f"DELETE FROM {rows} AND url = ?", zip(urls, strict=True))
        return urls

    def _matching(self, rows: str, patterns: Sequence[str]) -> list[str]:
        return [url for (url,) in self.db.execute(f"SELECT url FROM {rows}") if not patterns or matches(url, patterns)]
