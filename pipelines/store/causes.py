"""The causes that a run finds, and what it decides about them."""

from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.outcomes import Outcome
from indexwhen.pipelines.reasons import Reason
from indexwhen.pipelines.store.outbox import AWAITED
from indexwhen.pipelines.store.turn import Turn
from indexwhen.pipelines.store.verdicts import SENT
from indexwhen.pipelines.verdict.wording import Cause

_EXAMPLE = 600  # Characters.
# Changes that nobody has answered for, and that could be held: a URL that is on its way goes in any case.
_OPEN = f"{SENT} AND NOT answered AND NOT held AND url NOT IN (SELECT url FROM outbox WHERE {AWAITED})"

COMMIT = (
    """INSERT INTO causes (id, headline, place, url, old, new, excuse, evidence, is_broad, first_seen, seen)
    SELECT n.id, headline, place, url, old, new, excuse, evidence, is_broad, :now, :now
    FROM new_causes n CROSS JOIN pages ON pages.id = page WHERE n.id IN (SELECT cause FROM new_cause_pages)
    ON CONFLICT (id) DO UPDATE SET seen = :now, (headline, url, old, new, excuse, evidence) =
        (excluded.headline, excluded.url, excluded.old, excluded.new, excluded.excuse, excluded.evidence)""",
    f"""INSERT INTO cause_pages
    SELECT cause, page, CASE WHEN {SENT} AND NOT held THEN 'sent' WHEN held AND counts THEN 'held' ELSE 'ignored' END,
        :run, :now
    FROM new_cause_pages CROSS JOIN candidates USING (page) WHERE {SENT} OR outcome IN ('template', 'volatile')
    ON CONFLICT (page, cause) DO UPDATE SET state = excluded.state, run = :run, at = :now
    WHERE state != 'held' OR excluded.state = 'held'""",
    f"""UPDATE cause_pages SET state = 'sent'
    WHERE page IN (SELECT page FROM candidates WHERE {SENT} AND NOT held) AND +state IN ('held', 'ignored')""",
)


class Found(NamedTuple):
    id: str
    pages: int
    is_broad: bool


def note_causes(db: Connection, page: int, causes: Sequence[Cause]) -> None:
    for each in causes:
        excuse = str(each.excuse) if each.excuse else None
        example = each.old[:_EXAMPLE], each.new[:_EXAMPLE]
        db.execute(
            "INSERT OR IGNORE INTO new_causes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            (each.id, each.headline, each.place, *example, excuse, each.evidence, each.is_broad, page),
        )
        db.execute(
            "INSERT INTO new_cause_pages VALUES (?, ?, ?3) ON CONFLICT (page, cause) DO UPDATE SET counts = counts OR ?3",
            (page, each.id, excuse is None),
        )


class Causes:
    def __init__(self, turn: Turn) -> None:
        self.db, self.turn = turn.db, turn

    def attribute(self, cause: Cause, *outcomes: Outcome, alone: bool = False) -> None:
        """Give a cause to the open changes that have none. With `alone`, to all of them, in place of their own."""
        among = f"{_OPEN} AND instr(:outcomes, outcome)"
        with self.db:
            if alone:
                query = (
                    f"DELETE FROM new_cause_pages WHERE counts AND page IN (SELECT page FROM candidates WHERE {among})"
                )
                self.turn.execute(query, outcomes=" ".join(outcomes))
            rows = self.turn.rows(
                f"""SELECT page, reason FROM candidates c WHERE page > :last AND {among}
                AND NOT EXISTS (SELECT 1 FROM new_cause_pages WHERE page = c.page AND counts)""",
                outcomes=" ".join(outcomes),
            )
            for page, reason in rows:
                note_causes(self.db, page, [replace(cause, new=reason)])

    def ignore(self, places: Sequence[str], reason: Reason) -> None:
        """Excuse the causes in these places, and those that a person has discarded for good."""
        discarded = "id IN (SELECT id FROM causes WHERE answer = 'discarded')"
        chosen = " OR ".join(["place = ?"] * len(places)) or discarded
        with self.db:
            if not self.db.execute(f"UPDATE new_causes SET excuse = ? WHERE {chosen}", (str(reason), *places)).rowcount:
                return
            ignored = f"counts AND cause IN (SELECT id FROM new_causes WHERE {chosen})"
            self.db.execute(
                f"""UPDATE candidates SET outcome = 'template', reason = ?, code = ? WHERE outcome = 'changed' AND page IN (
                    SELECT page FROM new_cause_pages WHERE counts GROUP BY page HAVING min({ignored}))""",
                (str(reason), reason.code.id, *places),
            )
            self.db.execute(f"UPDATE new_cause_pages SET counts = 0 WHERE {ignored}", places)

    def send_approved(self, reason: Reason) -> None:
        """Let out the pages of the causes that a person has approved for good, whatever the verdict made of them."""
        with self.db:
            self.turn.execute(
                f"""UPDATE candidates SET answered = 1, accept = 1, outcome = iif({SENT}, outcome, 'changed'),
                    reason = iif({SENT}, reason, headline || ', and ' || :reason), code = iif({SENT}, code, :code)
                FROM (SELECT n.page AS approved, headline FROM causes CROSS JOIN new_cause_pages n ON cause = id
                    WHERE answer = 'approved' GROUP BY 1)
                WHERE page = approved AND ({SENT} OR outcome IN ('template', 'volatile'))""",
                reason=str(reason),
                code=reason.code.id,
            )

    def count_open(self) -> int:
        return self.turn.number(f"SELECT count(*) FROM candidates WHERE {_OPEN}")

    def found(self, fewest: int) -> list[Found]:
        """The causes of at least `fewest` open changes."""
        rows = self.db.execute(
            f"""SELECT id, pages, is_broad FROM new_causes JOIN (
                SELECT cause, count(*) AS pages FROM candidates CROSS JOIN new_cause_pages USING (page)
                WHERE counts AND {_OPEN} GROUP BY cause HAVING pages >= ?) ON cause = id""",
            (fewest,),
        )
        return list(map(Found._make, rows))

    def hold(self, causes: Sequence[str]) -> None:
        """Hold the pages that have changed for no other cause."""
        with self.db:
            self.db.executemany("UPDATE new_causes SET held = 1 WHERE id = ?", zip(causes, strict=True))
            self.db.execute(
                f"""UPDATE candidates SET held = 1 WHERE {_OPEN} AND page IN (
                    SELECT n.page FROM new_cause_pages n JOIN new_causes ON id = cause
                    WHERE counts GROUP BY 1 HAVING min(held))"""
            )
