"""What waits for a person's answer, and what that answer does."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.store.verdicts import new_revision


class Question(NamedTuple):
    """A cause or an incident, as far as its pages are in one state."""

    id: str
    state: str
    headline: str
    pages: int
    place: str = ""
    url: str = ""  # Of the example.
    old: str = ""
    new: str = ""
    excuse: str | None = None
    evidence: str = ""
    is_broad: bool = False


class Remembered(NamedTuple):
    id: str
    answer: str
    at: float
    headline: str


_CAUSES = """SELECT id, state, headline, pages, place, url, old, new, excuse, evidence, is_broad FROM causes JOIN (
    SELECT cause, state, count(*) AS pages FROM {} GROUP BY state, cause) ON cause = id
    ORDER BY state, pages DESC, id LIMIT ?"""
_URL = "(SELECT url FROM pages WHERE id = page)"
_PAGE = "(SELECT id FROM pages WHERE url = :url)"
_UNSENT = f"page = {_PAGE} AND +state IN ('held', 'ignored')"
_LAST_RUN = "(SELECT max(id) FROM runs)"

# The page's date becomes that of its change, and not of the answer.
_APPROVE = (
    f"""INSERT INTO outbox (url, reason, queued)
    SELECT :url, 'removed: ' || reason, :now FROM incident_pages WHERE page = {_PAGE} AND fate = 'held' AND :whole
    UNION ALL SELECT :url, :overruled, :now WHERE :overruled NOTNULL
    ON CONFLICT (url) DO UPDATE SET reason = excluded.reason""",
    f"""INSERT INTO verdicts (run, at, url, outcome, reason, code, old_fingerprint)
    SELECT {_LAST_RUN}, :now, url, substr(o.reason, 1, 7), substr(o.reason, 10), 'approved', fingerprint
    FROM outbox o JOIN pages USING (url) WHERE url = :url AND NOT held""",
    "UPDATE outbox SET held = 0, queued = :now WHERE url = :url AND held",
    f"""UPDATE pages SET changed = run, changed_at = at, dated = min(dated, run - 1), liveliness = liveliness + 1,
        revision = {new_revision("fingerprint", "run")}
    FROM (SELECT coalesce(max(run), {_LAST_RUN}) AS run, coalesce(max(at), :now) AS at FROM cause_pages WHERE {_UNSENT})
    WHERE url = :url""",
    f"UPDATE cause_pages SET state = 'sent' WHERE {_UNSENT}",
    f"UPDATE incident_pages SET fate = 'sent' WHERE page = {_PAGE} AND fate = 'held' AND :whole",
)
_DISCARD = (
    f"UPDATE cause_pages SET state = 'discarded' WHERE {_UNSENT} AND coalesce(cause = :id, state = 'held')",
    f"""DELETE FROM outbox WHERE url = :url AND held
    AND NOT EXISTS (SELECT 1 FROM cause_pages WHERE page = {_PAGE} AND +state = 'held')""",
    f"UPDATE incident_pages SET fate = 'dropped' WHERE page = {_PAGE} AND fate = 'held' AND :whole",
)


def _question(row: tuple[object, ...]) -> Question:
    return Question._make((*row[:-1], bool(row[-1])))


class Answers:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def open_causes(self, most: int = -1) -> list[Question]:
        """Those that are held, and then those that were ignored."""
        rows = self.db.execute(_CAUSES.format("cause_pages WHERE state IN ('held', 'ignored')"), (most,))
        return list(map(_question, rows))

    def causes_of_run(self, most: int) -> list[Question]:
        """After its commit: those that are held, from any run, and those that it ignored or sent."""
        rows = """(SELECT cause, state FROM cause_pages WHERE state = 'held' UNION ALL
            SELECT cause, state FROM new_cause_pages CROSS JOIN cause_pages USING (page, cause)
            WHERE +state = 'ignored' OR (+state = 'sent' AND counts))"""
        found = map(_question, self.db.execute(_CAUSES.format(rows), (most,)))
        first: dict[str, Question] = {}
        return [each for each in found if first.setdefault(each.id, each) is each]

    def held_urls(self) -> list[str]:
        query = f"SELECT url FROM outbox WHERE held UNION SELECT {_URL} FROM incident_pages WHERE fate = 'held'"
        return [url for (url,) in self.db.execute(query)]

    def urls_of(self, question: Question) -> list[str]:
        rows = self.db.execute(
            f"""SELECT {_URL} FROM cause_pages WHERE state = ?2 AND cause = ?1
            UNION SELECT {_URL} FROM incident_pages WHERE fate = 'held' AND incident = ?1""",
            question[:2],
        )
        return [url for (url,) in rows]

    def settle(self, urls: Sequence[str], cause: Question | None, now: float, *, approve: bool) -> None:
        """Without a `cause`, all that is held of these pages."""
        overruled = f"changed: {cause.headline}, which was approved" if cause and cause.state == "ignored" else None
        values = {"id": cause and cause.id, "whole": cause is None, "now": now, "overruled": overruled}
        with self.db:
            before = self._holding_incidents()
            for statement in _APPROVE if approve else _DISCARD:
                self.db.executemany(statement, (values | {"url": url} for url in urls))
            self.db.executemany(
                "UPDATE incidents SET ended = ?, ending = ? WHERE id = ?",
                ((now, "approved" if approve else "discarded", each) for each in before - self._holding_incidents()),
            )

    def _holding_incidents(self) -> set[str]:
        return {name for (name,) in self.db.execute("SELECT DISTINCT incident FROM incident_pages WHERE fate = 'held'")}

    def remember(self, cause: str, answer: str | None, now: float) -> None:
        with self.db:
            self.db.execute("UPDATE causes SET answer = ?, answered = ? WHERE id = ?", (answer, answer and now, cause))

    def remembered(self) -> list[Remembered]:
        rows = self.db.execute(
            "SELECT id, answer, answered, headline FROM causes WHERE answer NOTNULL ORDER BY answered"
        )
        return list(map(Remembered._make, rows))
