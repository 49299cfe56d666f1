"""Past runs, and the pruning that keeps the store's size in step with the site's."""

import json
from collections.abc import Mapping
from sqlite3 import Connection

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.verdict.marks import STILL_RUNS

KEEP_HISTORY = 400 * DAY
KEEP_RUNS = 5_000
KEEP_VERDICTS = 100_000
KEEP_EVIDENCE = 14 * DAY  # Longer than any cache holds a page.
KEEP_UNLISTED = 30 * DAY  # A delisted page is watched this long, in case it is then deleted.


class History:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def start_run(self, now: float) -> int:
        with self.db:
            run = self.db.execute("INSERT INTO runs (started) VALUES (?)", (now,)).lastrowid or 0
            self.db.execute("DELETE FROM runs WHERE id <= ?", (run - KEEP_RUNS,))  # Here, since failed runs count too.
        return run

    def finish_run(self, run: int, now: float, exit_code: int, summary: Mapping[str, object]) -> None:
        with self.db:
            self.db.execute(
                "UPDATE runs SET finished = ?, exit_code = ?, summary = ? WHERE id = ?",
                (now, exit_code, json.dumps(summary), run),
            )

    def note_setbacks(self, run: int, now: float) -> None:
        """Add to a page's history that it has just become unknown, skipped, delisted or volatile."""
        with self.db:
            self.db.execute(
                """INSERT INTO verdicts (run, at, url, outcome, reason, old_fingerprint)
                SELECT ?1, ?2, url, outcome, reason, fingerprint FROM pages WHERE checked = ?1 AND since >= ?2 - 0.001
                AND outcome IN ('unknown', 'skipped', 'delisted', 'volatile') AND fingerprint IS NOT NULL LIMIT 1000""",
                (run, now),
            )

    def prune(self, run: int, now: float, start: int | None) -> None:
        """`start` is given after a complete listing, the only kind that shows which pages have left."""
        values = {"run": run, "old": now - KEEP_HISTORY, "now": now, "start": start}
        left = f"""start = :start AND listed < :run AND coalesce(since, first_seen) < :now - {KEEP_UNLISTED}
            AND (state != 'live' OR outcome IN ('delisted', 'skipped', 'unknown'))"""
        statements = (
            f"DELETE FROM submissions WHERE at < :old OR id <= (SELECT max(id) FROM submissions) - {KEEP_RUNS}",
            "DELETE FROM deliveries WHERE at < :old",
            f"DELETE FROM verdicts WHERE at < :old OR (id <= (SELECT max(id) FROM verdicts) - {KEEP_VERDICTS} AND run < :run)",
            f"DELETE FROM evidence WHERE at < :now - {KEEP_EVIDENCE}",
            f"DELETE FROM volatile WHERE moved < :run - {STILL_RUNS}",
            f"DELETE FROM sitemaps WHERE listed <= :run - {KEEP_RUNS}",
            f"DELETE FROM sources WHERE page IN (SELECT id FROM pages WHERE {left})",
            f"DELETE FROM pages WHERE {left}",
        )
        with self.db:
            for statement in statements:
                self.db.execute(statement, values)
