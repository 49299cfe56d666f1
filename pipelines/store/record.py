"""The record of changes. A change is one row of `verdicts`, and its fate is stored here when it happens."""

from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.values.outcomes import Decider, Fate

UNSENT = "fate IN ('waiting', 'held')"
FADING = 90 * DAY  # After this long, a change counts half towards a page's liveliness.


class NewChange(NamedTuple):
    """One that no run found: it is a plan's, a page of an incident, or a URL that is sent by hand."""

    url: str
    outcome: str
    reason: str
    code: str | None = None
    revision: str | None = None
    deploy: str | None = None
    planned: float | None = None  # The time of the plan that first had it.
    drift: int = 0
    old_fingerprint: str | None = ""  # None if there was no page, and empty if it is not known.


def new_revision(fingerprint: str, run: str) -> str:
    """SQL. With the run's number, a page that returns to an earlier text does not return to its revision."""
    return f"coalesce(substr({fingerprint}, 1, 16), 'gone') || '-' || {run}"


class Record:
    """Each method is part of its caller's transaction. `changes` is a query for the ids of some."""

    def __init__(self, db: Connection) -> None:
        self.db = db

    def add(self, change: NewChange, by: Decider, now: float) -> int:
        """It is held until it is released."""
        row = self.db.execute(
            """INSERT INTO verdicts (url, outcome, reason, code, revision, deploy, planned, drift, old_fingerprint,
                at, fate, fated_at, fated_by, run)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?10, 'held', ?10, ?, coalesce((SELECT max(id) FROM runs), 0))""",
            (*change, now, by),
        )
        return row.lastrowid or 0

    def choose(self, ids: list[int]) -> str:
        """A query for these changes, good until the next call."""
        self.db.execute("CREATE TEMP TABLE IF NOT EXISTS answered (change INTEGER PRIMARY KEY)")
        self.db.execute("DELETE FROM answered")
        self.db.executemany("INSERT OR IGNORE INTO answered VALUES (?)", zip(ids))
        return "SELECT change FROM answered"

    def release(self, changes: str, by: Decider | None, now: float) -> None:
        """They wait for every receiver, in the place of what waited for their URLs. A URL sent by hand replaces none."""
        values = {"by": by, "now": now}
        mine = f"FROM verdicts WHERE id IN ({changes})"
        self.db.execute(
            f"""UPDATE verdicts SET is_firm = 1 WHERE id IN ({changes}) AND EXISTS (
                SELECT 1 FROM verdicts other WHERE other.url = verdicts.url AND other.id != verdicts.id
                AND ({UNSENT} OR other.id IN (SELECT change FROM outbox WHERE url = other.url)))"""
        )
        self.db.execute(
            f"""UPDATE verdicts SET fate = 'waiting', fated_at = :now, fated_by = coalesce(:by, fated_by)
            WHERE id IN ({changes})""",
            values,
        )
        # Engines fetch the page as it is, with whatever else is held of it.
        self.db.execute(f"UPDATE verdicts SET is_firm = 1 WHERE fate = 'held' AND url IN (SELECT url {mine})")
        self.db.execute(
            f"""INSERT INTO outbox (url, receiver, change, queued)
            SELECT url, name, id, :now FROM (SELECT id, url, outcome {mine} ORDER BY id)
                JOIN (SELECT 'indexnow' AS name UNION SELECT name FROM receivers)
            WHERE name = 'indexnow' OR outcome != 'submitted'
            ON CONFLICT (url, receiver) DO UPDATE SET change = excluded.change""",
            values,
        )
        self.db.execute(f"UPDATE cause_pages SET state = 'sent' WHERE change IN ({changes})")
        superseded = f"""SELECT id FROM verdicts v WHERE fate = 'waiting' AND url IN (SELECT url {mine})
            AND id NOT IN (SELECT change FROM outbox WHERE url = v.url)"""
        self.close(superseded, Fate.REPLACED, by or Decider.RUN, now)

    def close(self, changes: str, fate: Fate, by: Decider, now: float) -> None:
        """They are discarded, replaced or undone, unless they have been sent meanwhile."""
        ids = [each for (each,) in self.db.execute(f"SELECT id FROM verdicts WHERE id IN ({changes}) AND {UNSENT}")]
        self.db.executemany(
            "UPDATE verdicts SET fate = ?, fated_at = ?, fated_by = ? WHERE id = ?",
            ((fate, now, by, each) for each in ids),
        )
        self.db.executemany(
            "DELETE FROM outbox WHERE url = (SELECT url FROM verdicts WHERE id = ?1) AND change = ?1", zip(ids)
        )
        self.db.executemany("UPDATE cause_pages SET state = ? WHERE change = ?", ((fate, each) for each in ids))

    def move_dates(self, changes: str) -> None:
        """A page's date becomes that of its change, and not of the answer."""
        self.db.execute(
            f"""UPDATE pages SET changed = run, changed_at = at, dated = min(dated, run - 1), liveliness = liveliness + 1,
                revision = {new_revision("fingerprint", "run")}
            FROM (SELECT url AS changed_url, max(run) AS run, max(at) AS at FROM verdicts WHERE id IN ({changes}) GROUP BY url)
            WHERE url = changed_url AND coalesce(changed, 0) <= run"""
        )
        self.db.execute(
            f"""UPDATE verdicts SET revision = (SELECT revision FROM pages WHERE url = verdicts.url)
            WHERE id IN ({changes}) AND planned IS NULL"""
        )
