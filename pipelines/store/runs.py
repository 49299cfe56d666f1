"""Past runs, and the pruning that keeps the store's size in step with the site's."""

import json
from collections.abc import Mapping
from itertools import pairwise

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.reading.thresholds import STILL_RUNS
from indexwhen.pipelines.store.this_run import ThisRun

KEEP_HISTORY = 400 * DAY
KEEP_RUNS = 5_000  # Whole. Of older ones, what a report needs is kept as long as all history.
KEEP_VERDICTS = 100_000
KEEP_PROOFS = 14 * DAY  # Longer than any cache holds a page.
KEEP_MOVES = 35 * DAY  # So that monthly runs, too, learn which lines keep moving.
KEEP_CAUSES = 30 * DAY  # Unless they are held, or have an answer that is remembered.
KEEP_UNLISTED = 30 * DAY  # A delisted page is watched this long, in case it is then deleted.

_REPORTED = ("bytes_changed", "changed", "sent", "held", "site_wide", "warnings", "problems", "codes")
_SHORTENED = ", ".join(f"'{name}', json_extract(summary, '$.{name}')" for name in _REPORTED)


class Runs:
    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run

    def start_run(self, now: float, deploy: str | None = None, named: bool = False, sweep: float | None = None) -> int:
        with self.db:
            run = (
                self.db.execute(
                    "INSERT INTO runs (started, deploy, named, sweep) VALUES (?, ?, ?, ?)", (now, deploy, named, sweep)
                ).lastrowid
                or 0
            )
            # Here, since failed runs count too.
            self.db.execute(
                f"""INSERT OR IGNORE INTO old_runs
                SELECT id, started, exit_code, json_object({_SHORTENED}), deploy, named, sweep FROM runs WHERE id <= ?""",
                (run - KEEP_RUNS,),
            )
            self.db.execute("DELETE FROM runs WHERE id <= ?", (run - KEEP_RUNS,))
        return run

    def finish_run(self, run: int, now: float, exit_code: int, summary: Mapping[str, object]) -> None:
        with self.db:
            self.db.execute(
                "UPDATE runs SET finished = ?, exit_code = ?, summary = ? WHERE id = ?",
                (now, exit_code, json.dumps(summary), run),
            )

    def gaps(self, since: float) -> list[float]:
        """The times between the runs since then that looked at the whole site or swept it, the latest first."""
        rows = self.this_run.execute(
            """SELECT started FROM runs WHERE NOT named AND (id = :run OR finished) AND started <= :now
            AND id >= coalesce((SELECT max(id) FROM runs WHERE started < :since AND NOT named AND finished), 0)
            ORDER BY id DESC""",
            since=since,
        )
        return [later - earlier for (later,), (earlier,) in pairwise(rows)]

    def note_setbacks(self) -> None:
        """Add to a page's history that it has just become unknown, skipped, delisted or volatile."""
        with self.db:
            self.this_run.execute(
                f"""INSERT INTO verdicts (run, at, url, outcome, reason, code, old_fingerprint, deploy)
                SELECT :run, :now, url, outcome, reason, code, fingerprint, (SELECT deploy FROM runs WHERE id = :run) FROM pages
                WHERE checked = :run AND since >= :now - 0.001 AND {self.this_run.mine}
                AND outcome IN ('unknown', 'skipped', 'delisted', 'volatile') AND fingerprint IS NOT NULL LIMIT 1000"""
            )

    def prune(self) -> None:
        left = f"""start = :start AND listed < :listing AND coalesce(since, first_seen) < :now - {KEEP_UNLISTED}
            AND (state != 'live' OR outcome IN ('delisted', 'skipped', 'unknown'))
            AND url NOT IN (SELECT url FROM verdicts WHERE fate IN ('waiting', 'held'))
            AND url NOT IN (SELECT address FROM former_addresses)"""
        surplus = f"SELECT id FROM verdicts WHERE fate IS NOT 'ignored' ORDER BY id DESC LIMIT 1 OFFSET {KEEP_VERDICTS}"
        statements = (
            "DELETE FROM old_runs WHERE id < coalesce((SELECT min(id) FROM old_runs WHERE started >= :old), :run)",
            f"""DELETE FROM submissions WHERE at < :old
            OR (id <= (SELECT max(id) FROM submissions) - {KEEP_RUNS} AND coalesce(status, 0) NOT IN (200, 202))""",
            "DELETE FROM deliveries WHERE at < :old",
            "DELETE FROM former_addresses WHERE left_at < :old",
            f"""DELETE FROM verdicts WHERE coalesce(fate, '') NOT IN ('waiting', 'held') AND id NOT IN (SELECT change FROM outbox)
            AND (at < iif(fate IS 'ignored', :now - {KEEP_CAUSES}, :old) OR (run < :run AND fate IS NOT 'ignored' AND id <= ({surplus})))""",
            f"DELETE FROM proofs WHERE at < :now - {KEEP_PROOFS}",
            f"DELETE FROM faded WHERE at < :now - {KEEP_PROOFS}",
            f"DELETE FROM line_moves WHERE at < :now - {KEEP_MOVES}",
            f"DELETE FROM volatile WHERE moved < :run - {STILL_RUNS}",
            f"DELETE FROM sitemaps WHERE listed <= :run - {KEEP_RUNS}",
            f"DELETE FROM cause_pages WHERE state != 'held' AND at < :now - {KEEP_CAUSES}",
            f"""DELETE FROM causes WHERE seen < :now - {KEEP_CAUSES} AND answer IS NULL
            AND NOT EXISTS (SELECT 1 FROM cause_pages WHERE state = 'held' AND cause = id)""",
            "DELETE FROM incidents WHERE ended < :old",
            "DELETE FROM signal_changes WHERE at < :old",
            f"DELETE FROM pages WHERE {left}",
        )
        with self.db:
            for statement in statements:
                self.this_run.execute(statement, old=self.this_run.now - KEEP_HISTORY)
