"""The pages behind each count that people are shown."""

from collections.abc import Iterator
from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.store.outbox import _HAS_INDEXNOW, _NOT_BROKEN
from indexwhen.pipelines.store.past_runs import UNREADABLE
from indexwhen.pipelines.store.rows import ALWAYS, Span, maybe

_HELD = "fate IN ('waiting', 'held') AND fate = 'held'"
_PAGES = "SELECT url, since, outcome, reason, NULL FROM chosen CROSS JOIN pages ON id = key"

# Each list has a query for its keys, in order, and one that gives the columns of `Listed` for the keys in `chosen`.
# Only the rows that are shown are then looked up.
_LISTS = {
    "cause": (
        "SELECT DISTINCT page FROM cause_pages WHERE state = :state AND cause = :id",
        "page",
        """SELECT pages.url, c.at, v.outcome, v.reason, :state FROM chosen CROSS JOIN pages ON pages.id = key
        CROSS JOIN cause_pages c ON (c.state, cause, page, change) = (:state, :id, key, (
            SELECT max(change) FROM cause_pages WHERE state = :state AND cause = :id AND page = key))
        LEFT JOIN verdicts v ON v.id = change""",
    ),
    "incident": (
        """SELECT page FROM incident_members WHERE incident = :id
        AND (:state = '' OR page IN (SELECT page FROM incident_pages WHERE fate IN ('held', 'watched') AND incident = :id))""",
        "page",
        """SELECT url, (SELECT started FROM runs WHERE id = run), NULL, m.reason,
            CASE i.fate WHEN 'sent' THEN 'released' WHEN 'dropped' THEN 'discarded' ELSE coalesce(i.fate, 'over') END
        FROM chosen CROSS JOIN incident_members m ON m.incident = :id AND m.page = key
        LEFT JOIN incident_pages i USING (page, incident)""",
    ),
    "sent": (
        "SELECT id FROM deliveries WHERE receiver = 'indexnow' AND at BETWEEN :since AND :until",
        "at DESC, id DESC",
        """SELECT d.url, d.at, d.outcome, reason, 'sent' FROM chosen CROSS JOIN deliveries d ON d.id = key
        LEFT JOIN verdicts v ON v.id = change""",
    ),
    "held": (
        f"""SELECT url FROM verdicts WHERE {_HELD}
        UNION SELECT url FROM incident_pages CROSS JOIN pages ON id = page WHERE fate = 'held'""",
        "1",
        f"""SELECT key, iif(i.page, since, v.at), iif(i.page, p.outcome, v.outcome), coalesce(i.reason, v.reason), 'held'
        FROM chosen LEFT JOIN pages p ON p.url = key LEFT JOIN incident_pages i ON i.page = p.id AND i.fate = 'held'
        LEFT JOIN verdicts v ON v.id = (SELECT max(id) FROM verdicts WHERE url = key AND {_HELD})""",
    ),
    "waiting": (
        f"""SELECT DISTINCT url FROM outbox
        WHERE (receiver = 'on_change' OR (receiver = 'indexnow' AND {_HAS_INDEXNOW})) AND {_NOT_BROKEN}""",
        "url",
        """SELECT key, queued, outcome, reason || coalesce('; ' || error, ''), 'waiting' FROM chosen
        CROSS JOIN outbox o ON o.url = key AND receiver = (SELECT min(receiver) FROM outbox WHERE url = key AND receiver != 'google')
        CROSS JOIN verdicts ON id = change""",
    ),
    "unreadable": (f"SELECT id FROM pages WHERE {UNREADABLE} AND :id IN ('', reason)", "id", _PAGES),
    "tracked": ("SELECT id FROM pages WHERE state = 'live'", "id", _PAGES),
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
    reason: str | None
    fate: str | None


class PageLists:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def count(self, wanted: Wanted) -> int:
        query = f"SELECT count(*) FROM ({_LISTS[wanted.kind][0]})"
        return int(self.db.execute(query, wanted.values).fetchone()[0])

    def rows(self, wanted: Wanted, most: int = -1, skip: int = 0) -> Iterator[Listed]:
        keys, order, details = _LISTS[wanted.kind]
        chosen = f"WITH chosen (key) AS ({keys} ORDER BY {order} LIMIT {most:d} OFFSET {skip:d})"
        rows = self.db.execute(f"{chosen} {details}", wanted.values)
        return (Listed(url, maybe(at), *rest) for url, at, *rest in rows)
