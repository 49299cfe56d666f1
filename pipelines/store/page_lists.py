"""The pages behind each count that people are shown."""

from collections.abc import Iterator
from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.store.outbox import _HAS_INDEXNOW, _NOT_BROKEN
from indexwhen.pipelines.store.past_runs import UNREADABLE
from indexwhen.pipelines.store.rows import ALWAYS, Span, maybe

# Each gives the columns of `Listed`, and then has its order.
_LISTS = {
    "cause": (
        """SELECT pages.url, max(c.at), coalesce(v.outcome, ''), coalesce(v.reason, ''), c.state
        FROM cause_pages c CROSS JOIN pages ON pages.id = page LEFT JOIN verdicts v ON v.id = change
        WHERE c.state = :state AND cause = :id GROUP BY page""",
        "page",
    ),
    "incident": (
        """SELECT url, (SELECT started FROM runs WHERE id = run), '', m.reason,
            CASE i.fate WHEN 'sent' THEN 'released' WHEN 'dropped' THEN 'discarded' ELSE coalesce(i.fate, 'over') END
        FROM incident_members m LEFT JOIN incident_pages i USING (page, incident)
        WHERE incident = :id AND (:state = '' OR i.fate IN ('held', 'watched'))""",
        "page",
    ),
    "sent": (
        """SELECT d.url, d.at, d.outcome, coalesce(reason, ''), 'sent' FROM deliveries d
        LEFT JOIN verdicts v ON v.id = change WHERE receiver = 'indexnow' AND d.at BETWEEN :since AND :until""",
        "d.id DESC",
    ),
    "held": (
        """SELECT url, max(at), outcome, reason, 'held' FROM verdicts
        WHERE fate IN ('waiting', 'held') AND fate = 'held' GROUP BY url
        UNION ALL SELECT url, since, outcome, i.reason, 'held' FROM incident_pages i CROSS JOIN pages ON id = page
        WHERE fate = 'held' AND NOT EXISTS (
            SELECT 1 FROM verdicts WHERE url = pages.url AND fate IN ('waiting', 'held') AND fate = 'held')""",
        "1",
    ),
    "waiting": (
        f"""SELECT outbox.url, min(queued), outcome, reason || coalesce('; ' || error, ''), 'waiting'
        FROM outbox CROSS JOIN verdicts ON id = change
        WHERE (receiver = 'on_change' OR (receiver = 'indexnow' AND {_HAS_INDEXNOW})) AND {_NOT_BROKEN} GROUP BY outbox.url""",
        "1",
    ),
    "unreadable": (
        f"SELECT url, since, outcome, reason, '' FROM pages WHERE {UNREADABLE} AND :id IN ('', reason)",
        "id",
    ),
    "tracked": ("SELECT url, since, outcome, coalesce(reason, ''), '' FROM pages WHERE state = 'live'", "id"),
}
# Where the pages can be counted without looking each one up.
_COUNTS = {
    "cause": "SELECT count(DISTINCT page) FROM cause_pages WHERE state = :state AND cause = :id",
    "held": """SELECT count(*) FROM (SELECT url FROM verdicts WHERE fate IN ('waiting', 'held') AND fate = 'held'
        UNION SELECT url FROM incident_pages CROSS JOIN pages ON id = page WHERE fate = 'held')""",
}


class Wanted(NamedTuple):
    kind: str
    id: str = ""  # Of a cause or an incident; or the reason why pages are unreadable.
    state: str = ""  # Of a cause's pages. For an incident, any leaves out the pages that are no longer in it.
    span: Span = ALWAYS

    @property
    def values(self) -> dict[str, object]:
        return {"id": self.id, "state": self.state, **self.span.bounds}


class Listed(NamedTuple):
    url: str
    at: datetime | None
    outcome: str | None
    reason: str
    fate: str


class PageLists:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def count(self, wanted: Wanted) -> int:
        query = _COUNTS.get(wanted.kind) or f"SELECT count(*) FROM ({_LISTS[wanted.kind][0]})"
        return int(self.db.execute(query, wanted.values).fetchone()[0])

    def rows(self, wanted: Wanted, most: int = -1, skip: int = 0) -> Iterator[Listed]:
        query, order = _LISTS[wanted.kind]
        rows = self.db.execute(f"{query} ORDER BY {order} LIMIT {most:d} OFFSET {skip:d}", wanted.values)
        return (Listed(url, maybe(at), *rest) for url, at, *rest in rows)
