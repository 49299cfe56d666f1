"""URLs that wait to be sent. A row leaves only when an engine accepts it, or a person discards it."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.site import matches


class Backlog(NamedTuple):
    waiting: int
    held: int
    oldest: float | None  # When the longest-waiting row that is not held was queued.
    failing_since: float | None
    error: str | None  # Of the row that has failed for longest.


class Submission(NamedTuple):
    run: int | None
    at: float
    endpoint: str
    status: int | None
    reply: str


class Outbox:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def add(self, urls: Iterable[str], reason: str, now: float) -> None:
        with self.db:
            self.db.executemany(
                "INSERT INTO outbox (url, reason, queued) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET held = 0",
                ((url, reason, now) for url in urls),
            )

    def due(self, now: float, resend_after: float, after: str, most: int) -> list[tuple[str, int]]:
        """URLs that may be sent now, in order and past `after`, each with its number of failed attempts."""
        return self.db.execute(
            """SELECT url, attempts FROM outbox LEFT JOIN deliveries USING (url)
            WHERE url > ? AND NOT held AND not_before <= ?2 AND coalesce(at, 0) + ? <= ?2 ORDER BY url LIMIT ?""",
            (after, now, resend_after, most),
        ).fetchall()

    def next_due(self, resend_after: float) -> float | None:
        """When the next row falls due; None if nothing waits."""
        row = self.db.execute(
            """SELECT max(min(max(not_before, coalesce(at + ?, 0))),
                coalesce((SELECT CAST(value AS REAL) FROM meta WHERE name = 'endpoint_not_before'), 0))
            FROM outbox LEFT JOIN deliveries USING (url) WHERE NOT held""",
            (resend_after,),
        ).fetchone()
        return None if row[0] is None else float(row[0])

    def backlog(self) -> Backlog:
        waiting, held, oldest = self.db.execute(
            "SELECT total(NOT held), total(held), min(CASE WHEN NOT held THEN queued END) FROM outbox"
        ).fetchone()
        failing = self.db.execute("SELECT min(failing_since), error FROM outbox WHERE NOT held").fetchone()
        return Backlog(int(waiting), int(held), oldest, *failing)

    def record(self, submission: Submission, urls: Sequence[str], *, accepted: bool) -> None:
        with self.db:
            row = self.db.execute(
                "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?)", (*submission[:3], len(urls), *submission[3:])
            ).lastrowid
            if accepted:
                self.db.executemany(
                    "INSERT OR REPLACE INTO deliveries VALUES (?1, ?2, ?3, (SELECT reason FROM outbox WHERE url = ?1))",
                    ((url, submission.at, row) for url in urls),
                )
                self.db.executemany("DELETE FROM outbox WHERE url = ?", zip(urls, strict=True))

    def defer(self, urls: Iterable[str], error: str, now: float, not_before: float, *, posted: bool = True) -> None:
        """Only what was `posted` counts as an attempt, and so lengthens the back-off."""
        with self.db:
            self.db.executemany(
                """UPDATE outbox SET error = ?, not_before = ?, attempts = attempts + ?,
                failing_since = coalesce(failing_since, ?) WHERE url = ?""",
                ((error, not_before, posted, now, url) for url in urls),
            )

    def forget_waits(self) -> None:
        with self.db:
            self.db.execute("UPDATE outbox SET not_before = 0, attempts = 0 WHERE not_before")
            self.db.execute("DELETE FROM meta WHERE name = 'endpoint_not_before'")

    def approve(self, patterns: Sequence[str], now: float) -> list[str]:
        """Release the held URLs that match, or all of them."""
        with self.db:
            urls = self.releasable(patterns, refused=False)
            self.db.executemany("UPDATE outbox SET held = 0, queued = ? WHERE url = ?", ((now, url) for url in urls))
        return urls

    def discard(self, patterns: Sequence[str]) -> list[str]:
        """Drop the held URLs that match, or all of them. A pattern also drops URLs that keep failing."""
        with self.db:
            urls = self.releasable(patterns, refused=bool(patterns))
            self.db.executemany("DELETE FROM outbox WHERE url = ?", zip(urls, strict=True))
        return urls

    def releasable(self, patterns: Sequence[str], *, refused: bool) -> list[str]:
        rows = self.db.execute("SELECT url FROM outbox WHERE held OR (? AND error NOTNULL)", (refused,))
        return [url for (url,) in rows if not patterns or matches(url, patterns)]
