"""Listed pages that are in trouble, and the incidents that they belong to."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from indexwhen.pipelines.reasons import Reason
from indexwhen.pipelines.store.pages import IS_CANDIDATE
from indexwhen.pipelines.store.turn import Turn
from indexwhen.pipelines.store.verdicts import SENT

_UNANSWERED = "coalesce(was, 'held') IN ('held', 'watched')"
_PLAIN = "page IN (SELECT page FROM candidates WHERE outcome = 'removed')"
_BY_CODE = """CASE code WHEN 'server_error' THEN 'failing' WHEN 'disallowed' THEN 'disallowed'
    WHEN 'wall' THEN 'notice' WHEN 'one_notice' THEN 'notice' WHEN 'collapsed' THEN 'notice'
    WHEN 'nothing_to_read' THEN 'notice' END"""
_GATHER = (
    f"""INSERT INTO troubles (page, url, kind, reason, is_recent)
    SELECT id, url, {_BY_CODE} AS kind, reason, since > :recently FROM pages
    WHERE checked >= :resume AND kind NOTNULL AND state = 'live' AND listed >= :listing AND {{mine}} AND NOT {IS_CANDIDATE}""",
    # The verdict lets a notice through in the end, though its incident may last.
    f"""INSERT INTO troubles (page, url, kind, reason, likeness, is_recent)
    SELECT page, url, kind, reason, iif(kind = 'notice', likeness, NULL), 1 FROM (
        SELECT *, CASE WHEN state != 'live' AND (outcome = 'removed' OR code = 'one_notice') THEN state
            WHEN outcome = 'changed' AND likeness = (SELECT likeness FROM incident_pages WHERE page = c.page) THEN 'notice'
            ELSE {_BY_CODE} END AS kind FROM candidates c)
    WHERE kind NOTNULL AND EXISTS (SELECT 1 FROM pages WHERE id = page AND state = 'live' AND listed >= :listing)""",
    """UPDATE troubles SET (was, incident) = (SELECT fate, incident FROM incident_pages WHERE page = troubles.page
        AND NOT accepted)""",
    f"""INSERT INTO recovered SELECT i.page
    FROM incident_pages i CROSS JOIN pages p ON p.id = i.page LEFT JOIN candidates c ON c.page = i.page
    WHERE (p.checked >= :resume OR c.page NOTNULL) AND i.page NOT IN (SELECT page FROM troubles WHERE was NOTNULL)
        AND iif(accepted, c.{SENT} OR listed < :listing,
            coalesce(c.outcome, p.outcome) != 'unknown' OR listed < :listing)""",
)
# Engines were told that these had gone, so they must hear that they are back, though nothing else has changed.
_TOLD = "SELECT page FROM recovered CROSS JOIN incident_pages USING (page) WHERE fate = 'sent'"
_AS_CANDIDATE = """INSERT OR IGNORE INTO candidates
    (page, url, outcome, reason, code, state, target, fingerprint, quick, checksum, etag, modified, accept)
    SELECT id, url, outcome, reason, code, state, target, fingerprint, quick, checksum, etag, modified,
        outcome = 'unchanged' FROM pages"""

COMMIT = (
    "DELETE FROM incident_pages WHERE page IN (SELECT page FROM recovered)",
    # A person may have answered while the run was deciding.
    """INSERT INTO incident_pages SELECT page, incident, fate, t.reason, t.likeness, coalesce(accept, 0)
    FROM troubles t LEFT JOIN candidates USING (page) WHERE fate NOTNULL
    ON CONFLICT (page) DO UPDATE SET (incident, reason, likeness, accepted) =
        (excluded.incident, excluded.reason, excluded.likeness, excluded.accepted),
        fate = iif(fate IN ('held', 'watched'), excluded.fate, fate)""",
)


class Incident(NamedTuple):
    id: str
    kind: str
    started: float
    pages: int = 0
    examples: Sequence[str] = ()
    reason: str = ""  # Of the first example.


class Incidents:
    def __init__(self, turn: Turn) -> None:
        self.db, self.turn = turn.db, turn

    def open(self) -> list[Incident]:
        rows = self.db.execute("SELECT id, kind, started, pages, examples, reason FROM incidents WHERE ended IS NULL")
        return [Incident(*row[:4], json.loads(row[4]), row[5]) for row in rows]  # type: ignore[call-arg]

    def count_held(self) -> int:
        return self.turn.number("SELECT count(*) FROM incident_pages WHERE fate = 'held'")

    def gather(self, recently: float) -> None:
        """Find the pages that this run saw in trouble, and those of earlier incidents that it saw out of it."""
        with self.db:
            self.db.execute("DELETE FROM troubles")
            self.db.execute("DELETE FROM recovered")
            for statement in _GATHER:
                self.turn.execute(statement.format(mine=self.turn.mine), recently=recently)

    def troubled(self, kind: str) -> Iterator[str]:
        """The pages that have this trouble with no answer given, as this run or an earlier one last saw them."""
        rows = self.db.execute(
            f"""SELECT url FROM troubles WHERE kind = ?1 AND {_UNANSWERED} AND (is_recent OR was NOTNULL)
            UNION ALL SELECT url FROM incidents i CROSS JOIN incident_pages ON fate IN ('held', 'watched', 'sent')
                AND incident = i.id CROSS JOIN pages p ON p.id = page
            WHERE kind = ?1 AND ended IS NULL AND page NOT IN (SELECT page FROM recovered)
                AND page NOT IN (SELECT page FROM troubles WHERE {_UNANSWERED} AND (kind = ?1 OR {_PLAIN}))""",
            (kind,),
        )
        return (url for (url,) in rows)

    def has_moved(self) -> bool:
        """Whether a page has left or joined an incident that is still open."""
        return bool(
            self.turn.number(
                """SELECT EXISTS (SELECT 1 FROM recovered CROSS JOIN incident_pages USING (page)
                    JOIN incidents ON id = incident WHERE ended IS NULL)
                OR EXISTS (SELECT 1 FROM troubles JOIN incidents USING (kind)
                    WHERE ended IS NULL AND was IS NULL AND is_recent)"""
            )
        )

    def count_unknown(self) -> tuple[int, int]:
        """The unknown pages that an incident accounts for, and those of them that could not be read at all."""
        pages, unreadable = self.db.execute(
            """SELECT count(*), total(code IN ('server_error', 'wall', 'one_notice', 'nothing_to_read'))
            FROM troubles CROSS JOIN pages ON id = page WHERE fate IN ('held', 'watched') AND outcome = 'unknown'"""
        ).fetchone()
        return pages, int(unreadable)

    def assign(self, incident: Incident, removed: str, unreadable: str) -> None:
        """The fates of its pages that have plainly left, and of those that failed or stood behind a wall."""
        with self.db:
            self.db.execute(
                f"""UPDATE troubles SET incident = ?, fate = iif({_PLAIN}, ?, ?)
                WHERE kind = ? AND {_UNANSWERED} AND (is_recent OR was NOTNULL)""",
                (incident.id, removed, unreadable, incident.kind),
            )

    def apply(self, held: Reason, follows: Reason, back: Reason) -> None:
        """Give each page's candidate the outcome that its fate asks for."""
        sent_now = f"SELECT page FROM troubles WHERE fate = 'sent' AND {_UNANSWERED}"
        statements = (
            f"INSERT INTO recovered SELECT page FROM troubles WHERE fate IS NULL AND was IN ('held', 'watched') AND {_PLAIN}",
            "UPDATE troubles SET fate = was WHERE fate IS NULL AND page NOT IN (SELECT page FROM recovered)",
            f"""UPDATE candidates SET outcome = 'unknown', accept = 0, reason = reason || ', ' || :held, code = :held_code
            WHERE {SENT} AND page IN (SELECT page FROM troubles WHERE fate IN ('held', 'watched'))""",
            """UPDATE candidates SET outcome = 'unknown', accept = 0, reason = :follows, code = :follows_code
            WHERE outcome = 'added' AND url IN (
                SELECT target FROM troubles CROSS JOIN candidates USING (page) WHERE fate = 'held')""",
            f"{_AS_CANDIDATE} WHERE id IN ({sent_now})",
            f"""UPDATE candidates SET answered = 1, accept = accept OR state != 'live',
                outcome = iif(outcome = 'changed', outcome, 'removed') WHERE page IN ({sent_now})""",
            f"""UPDATE candidates SET outcome = iif(state = 'live', 'baseline', 'skipped'), accept = 1
            WHERE ({SENT} OR state != 'live')
                AND page IN (SELECT page FROM troubles WHERE fate IN ('sent', 'dropped') EXCEPT {sent_now})""",
            f"{_AS_CANDIDATE} WHERE id IN ({_TOLD}) AND outcome = 'unchanged'",
            f"""UPDATE candidates SET outcome = 'added', reason = :back, code = :back_code
            WHERE outcome IN ('unchanged', 'template', 'volatile') AND page IN ({_TOLD})""",
            "UPDATE candidates SET answered = 1 WHERE page IN (SELECT page FROM recovered CROSS JOIN incident_pages USING (page) WHERE fate IN ('sent', 'dropped'))",
        )
        reasons = {"held": held, "follows": follows, "back": back}
        values = {name: str(each) for name, each in reasons.items()}
        values |= {f"{name}_code": each.code.id for name, each in reasons.items()}
        with self.db:
            for statement in statements:
                self.db.execute(statement, values)

    def as_it_stands(self, incident: Incident, most_examples: int) -> Incident:
        """For the transaction of the commit, as are `save` and `end`."""
        pages = (
            "incident_pages i CROSS JOIN pages ON id = page WHERE fate IN ('held', 'watched', 'sent') AND incident = ?"
        )
        count = self.db.execute(f"SELECT count(*) FROM {pages}", (incident.id,)).fetchone()[0]
        query = f"SELECT url, i.reason FROM {pages} ORDER BY length(url), url LIMIT ?"
        some = self.db.execute(query, (incident.id, most_examples)).fetchall()
        return incident._replace(pages=count, examples=[url for url, _ in some], reason=some[0][1] if some else "")

    def save(self, incident: Incident) -> None:
        self.db.execute(
            """INSERT INTO incidents (id, kind, started, pages, most_pages, examples, reason) VALUES (?, ?, ?, ?, ?4, ?, ?)
            ON CONFLICT (id) DO UPDATE SET pages = ?4, most_pages = max(most_pages, ?4), examples = ?5, reason = ?6""",
            (*incident[:4], json.dumps(incident.examples), incident.reason),
        )

    def end(self, incident: Incident, ending: str) -> None:
        self.db.execute("DELETE FROM incident_pages WHERE fate IN ('held', 'watched') AND incident = ?", (incident.id,))
        query = "UPDATE incidents SET ended = :now, ending = :ending WHERE id = :id AND ended IS NULL"
        self.turn.execute(query, ending=ending, id=incident.id)
