"""Pages that may have changed. They wait in working tables until the verdict commits them."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.outcomes import Outcome, State
from indexwhen.pipelines.reasons import Reason
from indexwhen.pipelines.store.pages import BATCH, Version
from indexwhen.pipelines.verdict.cause import Cause

_SENT = "outcome IN ('added', 'changed', 'removed')"


class Candidate(NamedTuple):
    page: int
    url: str
    outcome: Outcome
    reason: str
    state: State
    target: str | None
    fingerprint: str | None
    likeness: int | None


class Verdict(NamedTuple):
    url: str
    outcome: str
    reason: str
    old_fingerprint: str | None
    new_fingerprint: str | None


class Candidates:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def put(self, candidate: Candidate, version: Version, source: bytes) -> None:
        with self.db:
            self.db.execute(
                "INSERT OR REPLACE INTO candidates VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
                (*candidate[:6], *version, candidate.likeness, candidate.outcome != Outcome.DELISTED),
            )
            if source:
                self.db.execute("INSERT OR REPLACE INTO new_sources VALUES (?, ?)", (candidate.page, source))

    def count(self, *outcomes: Outcome) -> int:
        query = f"SELECT count(*) FROM candidates WHERE outcome IN ({','.join('?' * len(outcomes))})"
        return int(self.db.execute(query, outcomes).fetchone()[0])

    def each(self, *outcomes: Outcome, likeness: int | None = None) -> Iterator[Candidate]:
        """Safe to use while settling them."""
        alike = "?2 IS NULL" if likeness is None else "likeness = ?2"
        query = f"""SELECT page, url, outcome, reason, state, target, fingerprint, likeness FROM candidates
            WHERE page > ? AND {alike} AND outcome IN ({",".join("?" * len(outcomes))})
            ORDER BY page LIMIT {BATCH}"""
        last = 0
        while rows := self.db.execute(query, (last, likeness, *outcomes)).fetchall():
            last = rows[-1][0]
            for page, url, outcome, reason, state, *rest in rows:
                yield Candidate(page, url, Outcome(outcome), reason, State(state), *rest)

    def alike(self, fewest: int) -> list[tuple[int, int]]:
        """Each likeness that several known pages now share, and how many do."""
        return self.db.execute(
            """SELECT likeness, count(*) FROM candidates WHERE outcome IN ('changed', 'removed') AND likeness
            GROUP BY likeness HAVING count(*) >= ?""",
            (fewest,),
        ).fetchall()

    def source(self, page: int) -> bytes:
        row = self.db.execute("SELECT source FROM new_sources WHERE page = ?", (page,)).fetchone()
        return row[0] if row else b""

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
    ) -> None:
        """Without `accept`, what is stored of the page stays, and the next run compares with it again."""
        with self.db:
            self.db.execute(
                "UPDATE candidates SET outcome = ?, reason = ?, accept = ?, edits = ? WHERE page = ?",
                (outcome, str(reason), accept, edits, page),
            )

    def settle_gone(self, page: int, outcome: Outcome, reason: Reason | str) -> None:
        with self.db:
            self.db.execute(
                """UPDATE candidates SET outcome = ?, reason = ?, state = 'gone', fingerprint = NULL, quick = NULL,
                accept = 1 WHERE page = ?""",
                (outcome, str(reason), page),
            )

    def settle_unwalled(self, fewest: int, reason: Reason | str) -> None:
        """Make a baseline of many pages of which all that was ever seen is a redirect to one and the same place."""
        with self.db:
            self.db.execute(
                """WITH freed AS (
                    SELECT page, substr(p.target, 1, instr(p.target || '?', '?') - 1) AS place
                    FROM candidates c CROSS JOIN pages p ON p.id = c.page
                    WHERE c.outcome = 'added' AND p.state = 'redirect' AND p.changed IS NULL AND NOT p.announce)
                UPDATE candidates SET outcome = 'baseline', reason = ?2 WHERE page IN (
                    SELECT page FROM freed WHERE place IN (SELECT place FROM freed GROUP BY place HAVING count(*) >= ?1))""",
                (fewest, str(reason)),
            )

    def commit(self, run: int, now: float, rules: str, *, announce: bool, hold: bool) -> None:
        """Store each page's fingerprint, validators, source, verdict and outbox row, in one transaction."""
        values = {"run": run, "now": now, "rules": rules, "announce": announce, "hold": hold}
        statements = (
            f"""INSERT INTO verdicts (run, at, url, outcome, reason, old_fingerprint, new_fingerprint, edits)
            SELECT :run, :now, c.url, c.outcome, c.reason, p.fingerprint, c.fingerprint, c.edits
            FROM candidates c CROSS JOIN pages p ON p.id = c.page WHERE c.{_SENT}""",
            # A change to a held page, in a run that holds nothing, releases it.
            f"""INSERT INTO outbox (url, reason, queued, held)
            SELECT url, outcome || ': ' || reason, :now, :hold FROM candidates WHERE :announce AND {_SENT}
            ON CONFLICT DO UPDATE SET reason = excluded.reason, held = held AND excluded.held""",
            """INSERT OR REPLACE INTO sources SELECT page, source FROM candidates CROSS JOIN new_sources USING (page)
            WHERE accept AND state = 'live'""",
            """UPDATE pages SET state = c.state, target = c.target, fingerprint = c.fingerprint, quick = c.quick,
                checksum = c.checksum, etag = c.etag, modified = c.modified, rules = :rules, fetched = :run
            FROM candidates c WHERE c.page = id AND c.accept""",
            f"""UPDATE pages SET checked = :run, reason = c.reason, outcome = c.outcome,
                since = CASE WHEN pages.outcome IS c.outcome THEN since ELSE :now END,
                ignored = CASE WHEN c.{_SENT} THEN NULL ELSE coalesce(nullif(c.edits, '[]'), ignored) END,
                ignored_at = CASE WHEN nullif(c.edits, '[]') IS NULL THEN ignored_at ELSE :now END,
                changed = CASE WHEN c.{_SENT} THEN :run ELSE changed END,
                changed_at = CASE WHEN c.{_SENT} THEN :now ELSE changed_at END,
                etag = CASE WHEN c.accept THEN pages.etag END, modified = CASE WHEN c.accept THEN pages.modified END
            FROM candidates c WHERE c.page = id""",
        )
        with self.db:
            for statement in statements:
                self.db.execute(statement, values)

    def verdicts(self) -> Iterator[Verdict]:
        """Of the candidates, before they are committed, those that the audit log names."""
        rows = self.db.execute(
            """SELECT c.url, c.outcome, c.reason, p.fingerprint, c.fingerprint
            FROM candidates c CROSS JOIN pages p ON p.id = c.page WHERE c.outcome NOT IN ('unchanged', 'template')
            AND NOT (c.outcome = 'delisted' AND p.outcome IS 'delisted')"""
        )
        yield from (Verdict(*row) for row in rows)

    def quiet_verdicts(self, run: int, started: float) -> Iterator[Verdict]:
        """Of the run's other pages, those that the audit log names. A page is logged as delisted only once."""
        rows = self.db.execute(
            """SELECT url, outcome, reason, CASE WHEN outcome != 'baseline' THEN fingerprint END,
                CASE WHEN outcome = 'baseline' THEN fingerprint END
            FROM pages WHERE ? IN (checked, listed) AND id NOT IN (SELECT page FROM candidates)
            AND (outcome IN ('baseline', 'skipped', 'unknown') OR (outcome = 'delisted' AND since >= ? - 0.001))""",
            (run, started),
        )
        yield from (Verdict(*row) for row in rows)

    def has_changed_before(self, page: int) -> bool:
        return bool(self.db.execute("SELECT changed FROM pages WHERE id = ?", (page,)).fetchone()[0])

    def unknown_since(self, page: int) -> float | None:
        row = self.db.execute("SELECT since FROM pages WHERE id = ? AND outcome = 'unknown'", (page,)).fetchone()
        return row[0] if row else None
