"""A site's move to another origin: the question about it, and carrying the record over."""

from collections.abc import Callable
from sqlite3 import Connection

from indexwhen.pipelines.store.former_addresses import DATE_COLUMNS, DATES
from indexwhen.pipelines.store.record import Record
from indexwhen.pipelines.values.outcomes import Decider

_ON_OLD = "url >= :old || '/' AND url < :old || '0'"
_NEW_URL = ":new || substr(url, length(:old) + 1)"
_CARRY_OVER = (
    "DROP TABLE IF EXISTS temp.carried",
    f"""CREATE TEMP TABLE carried AS SELECT id AS page, url AS old, {_NEW_URL} AS new FROM pages
    WHERE {_ON_OLD} AND state IN ('live', 'new') AND {_NEW_URL} NOT IN (SELECT url FROM pages WHERE state = 'live')""",
    "DELETE FROM pages WHERE url IN (SELECT new FROM carried)",
    "DELETE FROM former_addresses WHERE address IN (SELECT new FROM carried)",
    f"""INSERT OR REPLACE INTO former_addresses (address, page, left_at, checked_at, answer, status, leads_to, new_page, {DATE_COLUMNS})
    SELECT old, page, :now, :now, 'good', 200, new, page, {DATES} FROM carried CROSS JOIN pages p ON p.id = page WHERE state = 'live'""",
    "UPDATE sources SET source = readdressed(source) WHERE page IN (SELECT page FROM carried)",
    f"UPDATE pages SET url = {_NEW_URL}, etag = NULL, modified = NULL, quick = NULL WHERE id IN (SELECT page FROM carried)",
    # A sitemap that lags behind still leads to the page.
    """INSERT INTO pages (url, state, target, outcome, reason, code, since, announce, start, listed, checked, checked_at, first_seen)
    SELECT old, 'redirect', new, 'removed', 'it redirects to ' || new, 'redirect', :now, 0, start, 0, checked, :now, first_seen
    FROM carried CROSS JOIN pages ON id = page WHERE state = 'live'""",
    f"UPDATE verdicts SET url = {_NEW_URL} WHERE fate IN ('waiting', 'held') AND url IN (SELECT old FROM carried)",
    f"UPDATE OR REPLACE outbox SET url = {_NEW_URL} WHERE url IN (SELECT old FROM carried)",
    f"INSERT OR IGNORE INTO sitemaps SELECT {_NEW_URL}, trusted, listed, lacks_alternates FROM sitemaps WHERE {_ON_OLD}",
    *(
        f"UPDATE OR REPLACE {table} SET url = {_NEW_URL} WHERE {_ON_OLD}"
        for table in ("top_sitemaps", "extended_sitemaps")
    ),
)
_TOLD = "FROM carried CROSS JOIN pages ON id = page WHERE state = 'live' AND outcome NOT IN ('skipped', 'delisted')"
_CHANGES = f"""INSERT INTO verdicts (run, at, url, outcome, reason, code, new_fingerprint, revision, fate, fated_at, fated_by)
    SELECT :run, :now, new, 'added', 'it moved here from ' || old, 'moved_here', fingerprint, revision, 'waiting', :now, :by {_TOLD}
    UNION ALL SELECT :run, :now, old, 'removed', 'it redirects to ' || new, 'redirect', NULL, 'moved-' || revision, 'waiting', :now, :by {_TOLD}"""


class SiteMove:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def live_pages_on(self, origin: str, most: int) -> list[str]:
        query = f"SELECT url FROM pages WHERE {_ON_OLD} AND state = 'live' LIMIT :most"
        return [url for (url,) in self.db.execute(query, {"old": origin, "most": most})]

    def hold_all(self, incident: str, reason: str) -> None:
        """Part of the caller's transaction."""
        self.db.execute(
            """INSERT OR REPLACE INTO incident_pages SELECT id, ?, 'held', ?, NULL, 0 FROM pages
            WHERE state = 'live' AND id NOT IN (SELECT page FROM incident_pages WHERE accepted)""",
            (incident, reason),
        )

    def carry_over(
        self, old: str, new: str, readdressed: Callable[[bytes], bytes], by: Decider, now: float
    ) -> list[str]:
        """It begins a transaction for the caller to end. Each page gets the new origin, and both its addresses wait to be sent."""
        self.db.execute("BEGIN IMMEDIATE")
        self.db.create_function("readdressed", 1, readdressed)
        (last, run) = self.db.execute("SELECT (SELECT max(id) FROM verdicts), (SELECT max(id) FROM runs)").fetchone()
        for statement in (*_CARRY_OVER, _CHANGES):
            self.db.execute(statement, {"old": old, "new": new, "now": now, "run": run or 0, "by": by})
        Record(self.db).release(f"SELECT id FROM verdicts WHERE id > {last or 0}", by, now)
        return [url for (url,) in self.db.execute(f"SELECT new {_TOLD}")]
