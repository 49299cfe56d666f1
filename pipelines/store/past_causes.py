"""The store, read for people: incidents, causes, and what engines were shown, each with its times."""

import json
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.store.rows import Span, maybe, moment

_FEW = 5
_CAUSE = "id, state, headline, pages, place, url, old, new, excuse, evidence, is_broad, first_seen, seen, answer"


@dataclass(frozen=True)
class PastIncident:
    id: str
    kind: str
    started: datetime
    ended: datetime | None
    ending: str | None  # recovered, approved, discarded or expired
    pages: int
    most_pages: int
    held: int  # The pages that an answer would decide.
    examples: list[str]
    reason: str  # Of the first example.
    is_exact: bool  # False while only a part of the site has been looked at.


class CauseRow(NamedTuple):
    id: str
    state: str
    headline: str
    pages: int
    place: str
    url: str
    old: str
    new: str
    excuse: str | None
    evidence: str
    is_broad: bool
    first_seen: float
    seen: float
    answer: str | None


class HeldCause(NamedTuple):
    id: str
    headline: str
    pages: int
    since: float


class SignalRow(NamedTuple):
    at: float
    url: str
    name: str
    old: str
    new: str
    pages: int  # Whose signal of this name changed in that run.


class PastCauses:
    """Lists come with the latest first."""

    def __init__(self, db: Connection) -> None:
        self.db = db

    def open_incidents(self) -> list[PastIncident]:
        return self._incidents("ended IS NULL", {})

    def incidents_in(self, span: Span, most: int) -> list[PastIncident]:
        return self._incidents("started <= :until AND coalesce(ended >= :since, true)", span.bounds, most)

    def members_by(self, incident: str, run: int) -> tuple[int, list[tuple[str, str]]]:
        """How many pages had been in an incident by that run, and the URL and trouble of a few."""
        members = "FROM incident_members WHERE incident = ? AND run <= ?"
        some = self.db.execute(f"SELECT url, reason {members} ORDER BY length(url), url LIMIT 3", (incident, run))
        return self.db.execute(f"SELECT count(*) {members}", (incident, run)).fetchone()[0], some.fetchall()

    def incident(self, name: str) -> PastIncident | None:
        return next(iter(self._incidents("id = :id", {"id": name})), None)

    def incident_of(self, page: int) -> tuple[PastIncident, str] | None:
        """With the page's fate in it."""
        row = self.db.execute("SELECT incident, fate FROM incident_pages WHERE page = ?", (page,)).fetchone()
        incident = row and self.incident(row[0])
        return (incident, row[1]) if incident else None

    def _incidents(self, where: str, values: dict[str, float] | dict[str, str], most: int = -1) -> list[PastIncident]:
        rows = self.db.execute(
            f"""SELECT id, kind, started, ended, ending, pages, most_pages,
                (SELECT count(*) FROM incident_pages WHERE fate = 'held' AND incident = id), examples, reason, is_exact
            FROM incidents WHERE {where} ORDER BY started DESC LIMIT {most:d}""",
            values,
        )
        return [
            PastIncident(
                name,
                kind,
                moment(began),
                maybe(ended),
                ending,
                pages,
                peak,
                held,
                json.loads(urls),
                reason,
                bool(exact),
            )
            for name, kind, began, ended, ending, pages, peak, held, urls, reason, exact in rows
        ]

    def causes(self, state: str, span: Span, most: int) -> list[CauseRow]:
        """Those with pages in that state, the widest of each run first."""
        pages = "DISTINCT page" if state == "held" else "*"  # Only a held page can be there for several changes.
        rows = self.db.execute(
            f"""SELECT {_CAUSE} FROM (SELECT *, :state AS state,
                (SELECT count({pages}) FROM cause_pages WHERE state = :state AND cause = id) AS pages
                FROM causes WHERE first_seen <= :until AND seen >= :since LIMIT -1)
            WHERE pages ORDER BY seen DESC, pages DESC, id LIMIT {most:d}""",
            span.bounds | {"state": state},
        )
        return list(map(CauseRow._make, rows))

    def causes_of(self, page: int, most: int) -> list[CauseRow]:
        """Those that kept an edit of this page from being sent, the held ones first."""
        rows = self.db.execute(
            f"""SELECT {_CAUSE} FROM (SELECT *,
                (SELECT count(DISTINCT page) FROM cause_pages WHERE state = own.state AND cause = own.cause) AS pages
                FROM (SELECT * FROM cause_pages WHERE page = ? AND +state IN ('held', 'ignored', 'discarded')
                    ORDER BY state != 'held', at DESC LIMIT {most:d}) own)
            JOIN causes ON id = cause ORDER BY state != 'held', at DESC""",
            (page,),
        )
        return list(map(CauseRow._make, rows))

    def cause_ids(self) -> set[str]:
        return {name for (name,) in self.db.execute("SELECT id FROM causes")}

    def held_causes(self) -> list[HeldCause]:
        """A wave that follows an answer is held since a later time, though its cause is the same."""
        rows = self.db.execute(
            """SELECT cause, headline, held.pages, since FROM (
                SELECT cause, count(DISTINCT page) AS pages, min(at) AS since FROM cause_pages
                WHERE state = 'held' GROUP BY cause) held
            JOIN causes ON id = cause ORDER BY 3 DESC, 1"""
        )
        return list(map(HeldCause._make, rows))

    def count_held_causes(self) -> int:
        query = (
            "SELECT count(*) FROM causes WHERE EXISTS (SELECT 1 FROM cause_pages WHERE state = 'held' AND cause = id)"
        )
        return int(self.db.execute(query).fetchone()[0])

    def signal_changes_of(self, page: int, most: int) -> list[SignalRow]:
        rows = self.db.execute(
            """SELECT at, url, name, old, new, 1 FROM signal_changes s JOIN pages ON pages.id = page
            WHERE page = ? ORDER BY s.id DESC LIMIT ?""",
            (page, most),
        )
        return list(map(SignalRow._make, rows))

    def signal_changes(self, span: Span, most: int) -> list[SignalRow]:
        """Where a signal changed on many pages in one run, one of them stands for all."""
        rows = self.db.execute(
            f"""SELECT at, url, name, old, new, alike.pages FROM (
                SELECT iif(count(*) > {_FEW}, json_array(min(id)), json_group_array(id)) AS ids,
                    iif(count(*) > {_FEW}, count(*), 1) AS pages
                FROM signal_changes WHERE at BETWEEN :since AND :until GROUP BY run, name ORDER BY run DESC LIMIT :most
            ) alike CROSS JOIN json_each(ids) CROSS JOIN signal_changes s ON s.id = value JOIN pages ON pages.id = page
            ORDER BY run DESC, name, url LIMIT :most""",
            span.bounds | {"most": most},
        )
        return list(map(SignalRow._make, rows))

    def robots_changes(self, span: Span, most: int) -> list[tuple[float, str, str]]:
        """When, with the text before and after."""
        return self.db.execute(
            f"""SELECT new.at, old.text, new.text FROM robots_versions new JOIN robots_versions old ON old.id = new.id - 1
            WHERE new.at BETWEEN :since AND :until ORDER BY new.id DESC LIMIT {most:d}""",
            span.bounds,
        ).fetchall()
