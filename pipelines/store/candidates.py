"""Pages that may have changed. They wait in working tables until the verdict commits them."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.store.pages import CAME_OR_WENT, Version
from indexwhen.pipelines.store.this_run import ThisRun
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome, State
from indexwhen.pipelines.values.reasons import Reason, code_of
from indexwhen.pipelines.verdict.wording import Cause


class Candidate(NamedTuple):
    page: int
    url: str
    outcome: Outcome
    reason: Reason | str
    state: State
    target: str | None
    fingerprint: str | None
    likeness: int | None


def _among(outcomes: Sequence[Outcome]) -> str:
    return f"outcome IN ({','.join(repr(outcome.value) for outcome in outcomes)})"


def note_causes(db: Connection, page: int, causes: Sequence[Cause]) -> None:
    for each in causes:
        excuse = str(each.excuse) if each.excuse else None
        db.execute(
            "INSERT OR IGNORE INTO new_causes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (each.id, each.headline, each.place, each.old, each.new, excuse, each.evidence, each.is_broad, page),
        )
        db.execute(
            "INSERT INTO new_cause_pages VALUES (?, ?, ?3) ON CONFLICT (page, cause) DO UPDATE SET counts = counts OR ?3",
            (page, each.id, excuse is None),
        )


class Candidates:
    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run

    def put(self, candidate: Candidate, version: Version, source: bytes, status: int) -> None:
        page, url, outcome, reason, state, target, _, likeness = candidate
        verdict = outcome, str(reason), code_of(reason), outcome != Outcome.DELISTED
        with self.db:
            self.db.execute(
                """INSERT OR REPLACE INTO candidates (page, url, state, target, likeness, outcome, reason, code,
                accept, fingerprint, quick, checksum, etag, modified, status)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                (page, url, state, target, likeness, *verdict, *version, status),
            )
            if source:
                self.db.execute("INSERT OR REPLACE INTO new_sources VALUES (?, ?)", (page, source))

    def count(self, *outcomes: Outcome) -> int:
        return self.this_run.number(f"SELECT count(*) FROM candidates WHERE {_among(outcomes)}")

    def each(self, *outcomes: Outcome, likeness: int | None = None, uncompared: bool = False) -> Iterator[Candidate]:
        """Safe to use while settling them."""
        query = f"""SELECT page, url, outcome, reason, state, target, fingerprint, likeness FROM candidates
            WHERE page > :last AND {_among(outcomes)} {"" if likeness is None else "AND likeness = :likeness"}
            {"AND page NOT IN (SELECT page FROM comparisons)" if uncompared else ""}"""
        for page, url, outcome, reason, state, *rest in self.this_run.rows(query, likeness=likeness):
            yield Candidate(page, url, Outcome(outcome), reason, State(state), *rest)

    def alike(self, fewest: int) -> list[tuple[int, int]]:
        """Each likeness that several known pages now share, and how many do."""
        return self.db.execute(
            """SELECT likeness, count(*) FROM candidates WHERE outcome IN ('changed', 'removed') AND likeness
            GROUP BY likeness HAVING count(*) >= ?""",
            (fewest,),
        ).fetchall()

    def comings_and_goings(self) -> Iterator[str]:
        """The pages that came or went in this run; in a partial one, also by the sitemap's word alone."""
        query = "SELECT url FROM candidates WHERE outcome IN ('added', 'removed')"
        if self.this_run.is_partial and self.this_run.listing == self.this_run.run:
            query += f" UNION ALL SELECT url FROM pages WHERE {CAME_OR_WENT}"
        return (url for (url,) in self.this_run.execute(query))

    def source(self, page: int) -> bytes:
        row = self.db.execute("SELECT source FROM new_sources WHERE page = ?", (page,)).fetchone()
        return row[0] if row else b""

    def prepare(self, page: int, comparison: bytes) -> None:
        """One that was made as the page was read. It is no evidence until the page proves to be no wall."""
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO prepared VALUES (?, ?)", (page, comparison))

    def prepared(self, page: int) -> bytes:
        row = self.db.execute("SELECT comparison FROM prepared WHERE page = ?", (page,)).fetchone()
        return bytes(row[0]) if row else b""

    def keep_comparison(self, page: int, comparison: bytes) -> None:
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO comparisons VALUES (?, ?)", (page, comparison))

    def comparison(self, page: int) -> bytes:
        return bytes(self.db.execute("SELECT comparison FROM comparisons WHERE page = ?", (page,)).fetchone()[0])

    def settle(
        self,
        page: int,
        outcome: Outcome,
        reason: Reason | str,
        *,
        accept: bool,
        edits: str | None = None,
        causes: Sequence[Cause] = (),
        drift: int = 0,
    ) -> None:
        """Without `accept`, what is stored of the page stays, and the next run compares with it again."""
        with self.db:
            self.db.execute(
                "UPDATE candidates SET outcome = ?, reason = ?, code = ?, accept = ?, edits = ?, drift = ? WHERE page = ?",
                (outcome, str(reason), code_of(reason), accept, edits, drift, page),
            )
            self.db.execute("DELETE FROM new_cause_pages WHERE page = ?", (page,))
            note_causes(self.db, page, causes)

    def settle_gone(self, page: int, outcome: Outcome, reason: Reason) -> None:
        with self.db:
            self.db.execute(
                """UPDATE candidates SET outcome = ?, reason = ?, code = ?, state = 'gone', fingerprint = NULL,
                quick = NULL, accept = 1 WHERE page = ?""",
                (outcome, str(reason), reason.code.id, page),
            )

    def settle_unwalled(self, fewest: int, reason: Reason) -> None:
        """Make a baseline of many pages of which all that was ever seen is a redirect to one and the same place."""
        with self.db:
            self.db.execute(
                """WITH freed AS (
                    SELECT page, substr(p.target, 1, instr(p.target || '?', '?') - 1) AS place
                    FROM candidates c CROSS JOIN pages p ON p.id = c.page
                    WHERE c.outcome = 'added' AND p.state = 'redirect' AND p.revision IS NULL AND NOT p.announce
                        AND p.changed IS NULL)
                UPDATE candidates SET outcome = 'baseline', reason = ?2, code = ?3 WHERE page IN (
                    SELECT page FROM freed WHERE place IN (SELECT place FROM freed GROUP BY place HAVING count(*) >= ?1))""",
                (fewest, str(reason), reason.code.id),
            )

    def pass_on(self, url: str) -> None:
        """The change has reached the end of the pipelines."""
        self._mark(url, "is_published = 1")

    def drop(self, url: str) -> None:
        """Accept the change, and neither send nor hold it."""
        self._mark(url, "is_published = 1, fate = 'discarded', fated_by = 'pipeline'")

    def _mark(self, url: str, marks: str) -> None:
        with self.db:
            self.db.execute(f"UPDATE candidates SET {marks} WHERE page = (SELECT id FROM pages WHERE url = ?)", (url,))

    def withdraw_strays(self, reason: Reason) -> int:
        """Leave the changes that were neither passed on nor dropped for the next run to find."""
        with self.db:
            return self.db.execute(
                f"""UPDATE candidates SET outcome = 'unknown', reason = ?, code = ?, accept = 0, fate = NULL
                WHERE {_among(SENT_OUTCOMES)} AND NOT is_published""",
                (str(reason), reason.code.id),
            ).rowcount

    def count_as_changed(self, page: int, reason: Reason, cause: Cause) -> None:
        with self.db:
            self.db.execute(
                """UPDATE candidates SET outcome = 'changed', reason = ?, code = ?, accept = 1
                WHERE page = ? AND outcome != 'changed'""",
                (str(reason), reason.code.id, page),
            )
            note_causes(self.db, page, [cause])

    def has_changed_before(self, page: int) -> bool:
        return bool(self.db.execute("SELECT changed FROM pages WHERE id = ?", (page,)).fetchone()[0])

    def unknown_since(self, page: int) -> float | None:
        row = self.db.execute("SELECT since FROM pages WHERE id = ? AND outcome = 'unknown'", (page,)).fetchone()
        return row[0] if row else None
