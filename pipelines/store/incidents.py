"""Listed pages that are in trouble, and the incidents that they belong to."""

import json
from collections.abc import Iterator

from indexwhen.pipelines.deciding.values import Incident
from indexwhen.pipelines.store.pages import IS_CANDIDATE, STILL_LISTED
from indexwhen.pipelines.store.this_run import ThisRun

_EXAMPLES = 3
_BY_CODE = """CASE code WHEN 'server_error' THEN 'failing' WHEN 'disallowed' THEN 'disallowed'
    WHEN 'wall' THEN 'notice' WHEN 'one_notice' THEN 'notice' WHEN 'collapsed' THEN 'notice'
    WHEN 'nothing_to_read' THEN 'notice' END"""
_GATHER = (
    "DELETE FROM troubles",
    f"""INSERT INTO troubles (page, url, kind, reason, is_fresh)
    SELECT id, url, {_BY_CODE} AS kind, reason, since > :lately FROM pages
    WHERE checked >= :resume AND kind NOTNULL AND state = 'live' AND {STILL_LISTED} AND {{mine}} AND NOT {IS_CANDIDATE}""",
    # The verdict lets a notice through in the end, though its incident may last.
    f"""INSERT INTO troubles (page, url, kind, reason, likeness, target, is_fresh)
    SELECT page, url, kind, reason, iif(kind = 'notice', likeness, NULL), target, 1 FROM (
        SELECT *, CASE WHEN state != 'live' AND (outcome = 'removed' OR code = 'one_notice') THEN state
            WHEN outcome = 'changed' AND likeness = (SELECT likeness FROM incident_pages WHERE page = c.page) THEN 'notice'
            ELSE {_BY_CODE} END AS kind FROM candidates c)
    WHERE kind NOTNULL AND EXISTS (SELECT 1 FROM pages WHERE id = page AND state = 'live' AND {STILL_LISTED})""",
    """UPDATE troubles SET is_open = is_fresh AND NOT EXISTS (
        SELECT 1 FROM incident_pages i LEFT JOIN incidents ON incidents.id = incident
        WHERE i.page = troubles.page AND NOT accepted
            AND (fate = 'sent' OR (fate = 'dropped' AND coalesce(incidents.kind = troubles.kind, 1))))""",
)
# The decision is also about pages that gave no answer to go by, and about those of earlier incidents.
_AS_CANDIDATES = """INSERT OR IGNORE INTO candidates
    (page, url, outcome, reason, code, state, target, fingerprint, quick, checksum, etag, modified, accept)
    SELECT id, url, outcome, reason, code, state, target, fingerprint, quick, checksum, etag, modified,
        outcome = 'unchanged' FROM pages
    WHERE checked >= :resume AND id IN (SELECT page FROM troubles UNION SELECT page FROM incident_pages)"""

COMMIT = (
    "DELETE FROM incident_pages WHERE page IN (SELECT page FROM candidates WHERE stance IS NULL)",
    # A person may have answered while the run was deciding.
    """INSERT INTO incident_pages SELECT page, incident, stance, coalesce(t.reason, c.reason), t.likeness, is_accepted
    FROM candidates c LEFT JOIN troubles t USING (page) WHERE stance NOTNULL AND (t.page NOTNULL OR is_accepted)
    ON CONFLICT (page) DO UPDATE SET (incident, reason, likeness, accepted) =
        (excluded.incident, excluded.reason, coalesce(excluded.likeness, likeness), excluded.accepted),
        fate = iif(fate IN ('held', 'watched') OR incident != excluded.incident, excluded.fate, fate)""",
)


class Incidents:
    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run

    def open(self) -> list[Incident]:
        query = "SELECT id, kind, started, pages, examples, reason, is_exact FROM incidents WHERE ended IS NULL"
        return [
            Incident(name, kind, started, pages, tuple(json.loads(urls)), reason, bool(is_exact))
            for name, kind, started, pages, urls, reason, is_exact in self.db.execute(query)
        ]

    def count_held(self, incident: str) -> int:
        query = "SELECT count(*) FROM incident_pages WHERE fate = 'held' AND incident = :incident"
        return self.this_run.number(query, incident=incident)

    def gather(self, lately: float) -> None:
        """Find the pages that this run has seen in trouble."""
        with self.db:
            for statement in _GATHER:
                self.this_run.execute(statement.format(mine=self.this_run.mine), lately=lately)

    def make_candidates(self) -> None:
        with self.db:
            self.this_run.execute(_AS_CANDIDATES)

    def troubled(self, *, new: bool = False) -> Iterator[tuple[str, str]]:
        """The kind and URL of each that has had no answer. With `new`, only those in no incident of that kind yet."""
        known = "SELECT page, kind FROM incident_pages JOIN incidents ON id = incident"
        only_new = f"AND (page, kind) NOT IN ({known})" if new else ""
        return self.db.execute(f"SELECT kind, url FROM troubles WHERE is_open {only_new}")

    def count_sent(self, kind: str, since: float) -> int:
        """Listed pages that turned so lately, and were sent since they were too few to be an incident."""
        query = f"""SELECT count(*) FROM pages WHERE state = :kind AND changed_at > :since AND {STILL_LISTED}
            AND id NOT IN (SELECT page FROM incident_pages)"""
        return self.this_run.number(query, kind=kind, since=since)

    def has_moved(self) -> bool:
        """Whether a page has left or joined an incident that is still open, or its size is yet to be counted."""
        query = """SELECT EXISTS (SELECT 1 FROM incident_pages CROSS JOIN pages ON pages.id = page
                JOIN incidents i ON i.id = incident WHERE ended IS NULL AND NOT accepted AND fate IN ('held', 'watched')
                AND ((checked >= :resume AND outcome != 'unknown') OR page IN (SELECT page FROM candidates))
                AND page NOT IN (SELECT page FROM troubles))
            OR EXISTS (SELECT 1 FROM troubles JOIN incidents USING (kind)
                WHERE ended IS NULL AND is_open AND page NOT IN (SELECT page FROM incident_pages))
            OR EXISTS (SELECT 1 FROM incidents WHERE ended IS NULL AND NOT is_exact)"""
        return bool(self.this_run.number(query))

    def count_unknown(self) -> tuple[int, int]:
        """The unknown pages that an incident accounts for, and those of them that could not be read at all."""
        pages, unreadable = self.db.execute(
            """SELECT count(*), total(code IN ('server_error', 'wall', 'one_notice', 'nothing_to_read'))
            FROM candidates WHERE stance IN ('held', 'watched') AND outcome = 'unknown'"""
        ).fetchone()
        return pages, int(unreadable)

    def as_it_stands(self, incident: Incident, *, with_sent: bool) -> Incident:
        """For the transaction of the commit, as are `save` and `end`."""
        fates = "'held', 'watched', 'sent'" if with_sent else "'held', 'watched'"
        pages = f"incident_pages i CROSS JOIN pages ON id = page WHERE fate IN ({fates}) AND incident = ?"
        count = self.db.execute(f"SELECT count(*) FROM {pages}", (incident.id,)).fetchone()[0]
        query = f"SELECT url, i.reason FROM {pages} ORDER BY length(url), url LIMIT {_EXAMPLES}"
        some = self.db.execute(query, (incident.id,)).fetchall()
        return incident._replace(pages=count, examples=tuple(url for url, _ in some), reason=some[0][1] if some else "")

    def save(self, incident: Incident) -> None:
        self.db.execute(
            """INSERT INTO incidents (id, kind, started, pages, most_pages, examples, reason, is_exact)
            VALUES (?, ?, ?, ?, ?4, ?, ?, ?) ON CONFLICT (id) DO UPDATE
            SET pages = ?4, most_pages = max(most_pages, ?4), examples = ?5, reason = ?6, is_exact = ?7""",
            (*incident[:4], json.dumps(incident.examples), incident.reason, incident.is_exact),
        )

    def end(self, incident: Incident, ending: str, now: float) -> None:
        self.db.execute("DELETE FROM incident_pages WHERE fate IN ('held', 'watched') AND incident = ?", (incident.id,))
        query = "UPDATE incidents SET ended = :now, ending = :ending WHERE id = :id AND ended IS NULL"
        self.this_run.execute(query, ending=ending, id=incident.id, now=now)
