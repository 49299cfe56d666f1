"""A run's findings: as the decision gets them, as they leave the spider, and as they are committed."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from indexwhen.pipelines.deciding.values import Decision, Finding, Member, Mention, Stance, Unsent
from indexwhen.pipelines.items import PageVerdict
from indexwhen.pipelines.store.candidates import note_causes
from indexwhen.pipelines.store.pages import IS_CANDIDATE, STILL_LISTED
from indexwhen.pipelines.store.record import FADING, UNSENT, Record, new_revision
from indexwhen.pipelines.store.this_run import BATCH, ThisRun
from indexwhen.pipelines.values.outcomes import UNREAD_SIGNALS, Decider, Fate, Outcome, State
from indexwhen.pipelines.values.reasons import code_of
from indexwhen.pipelines.verdict.wording import Cause

SENT = "outcome IN ('added', 'changed', 'removed')"

_LOGGED = ("url", "outcome", "reason", "code", "old_fingerprint", "new_fingerprint")
# What waited may be in a sitemap's dates already, so its undoing moves the date too.
_MOVES = f"((c.{SENT} AND c.fate != 'held') OR c.page IN (SELECT page FROM undone WHERE fate = 'waiting'))"
_REVISION = f"""CASE WHEN {_MOVES} THEN {new_revision("c.fingerprint", ":run")}
    ELSE coalesce(revision, substr(c.fingerprint, 1, 16)) END"""

_FINDINGS = f"""SELECT c.page, c.url, c.outcome, c.state, pages.state, c.fingerprint, c.drift,
        (SELECT json_group_array(json_array(cause, place, counts, is_broad, headline))
            FROM new_cause_pages n JOIN new_causes ON new_causes.id = cause WHERE n.page = c.page),
        (SELECT json_group_array(json_array(id, fate, old_fingerprint, drift, is_firm))
            FROM verdicts WHERE url = c.url AND {UNSENT}),
        c.page IN (SELECT id FROM pages WHERE id = c.page AND {STILL_LISTED}),
        role IS 'witness', t.kind, is_fresh, i.incident, i.fate, i.accepted,
        (SELECT kind FROM incidents WHERE id = i.incident),
        CASE c.outcome WHEN 'added' THEN (SELECT kind FROM troubles WHERE target = c.url AND is_open) END
    FROM candidates c CROSS JOIN pages ON pages.id = c.page LEFT JOIN chosen USING (page)
        LEFT JOIN troubles t USING (page) LEFT JOIN incident_pages i USING (page)
    WHERE c.page > :last"""
_NEW_CHANGES = "SELECT id FROM verdicts WHERE id > {last} AND fate = 'waiting'"
_STORE_PAGES = (
    """INSERT OR REPLACE INTO sources SELECT page, source FROM candidates CROSS JOIN new_sources USING (page)
    WHERE accept AND state = 'live'""",
    """UPDATE pages SET state = c.state, target = c.target, fingerprint = c.fingerprint, quick = c.quick,
        checksum = c.checksum, etag = c.etag, modified = c.modified, rules = :rules, fetched = :run
    FROM candidates c WHERE c.page = id AND c.accept AND id IN (SELECT page FROM candidates)""",
    f"""UPDATE pages SET changed = :run, changed_at = :now,
        liveliness = 1 + liveliness / (1 + max(0, :now - coalesce(changed_at, :now)) / {FADING})
    WHERE id IN (SELECT page FROM candidates c WHERE {_MOVES})""",
    # What was not accepted is fetched and read whole next time.
    f"""UPDATE pages SET checked = :run, checked_at = :now, outcome = c.outcome, reason = c.reason, code = c.code,
        since = CASE WHEN pages.outcome IS c.outcome THEN since ELSE :now END,
        suspect = c.outcome = 'unknown' AND c.stance IS NULL,
        revision = {_REVISION},
        ignored = CASE WHEN c.{SENT} THEN NULL ELSE coalesce(nullif(c.edits, '[]'), ignored) END,
        ignored_at = CASE WHEN nullif(c.edits, '[]') IS NULL THEN ignored_at ELSE :now END,
        quick = CASE WHEN c.accept THEN pages.quick END,
        etag = CASE WHEN c.accept THEN pages.etag END, modified = CASE WHEN c.accept THEN pages.modified END
    FROM candidates c WHERE c.page = id AND id IN (SELECT page FROM candidates)""",
)
_STORE_CHANGES = (
    f"""INSERT INTO verdicts (run, at, url, outcome, reason, code, old_fingerprint, new_fingerprint, edits, drift,
        revision, deploy, fate, fated_at, fated_by, is_firm)
    SELECT :run, :now, c.url, c.outcome, c.reason, c.code, p.fingerprint, c.fingerprint, iif(c.{SENT}, c.edits, NULL),
        c.drift, iif(c.{SENT}, {_REVISION}, NULL), (SELECT deploy FROM runs WHERE id = :run),
        iif(:has_fates OR c.fate = 'ignored', c.fate, NULL), :now, c.fated_by,
        EXISTS (SELECT 1 FROM new_cause_pages n CROSS JOIN new_causes ON new_causes.id = cause
            WHERE n.page = c.page AND counts AND place IN {UNREAD_SIGNALS})
    FROM candidates c CROSS JOIN pages p ON p.id = c.page WHERE c.fate NOTNULL""",
    """INSERT INTO causes (id, headline, place, url, old, new, excuse, evidence, is_broad, first_seen, seen)
    SELECT n.id, headline, place, url, old, new, excuse, evidence, is_broad, :now, :now
    FROM new_causes n CROSS JOIN pages ON pages.id = page
    WHERE n.id IN (SELECT cause FROM new_cause_pages CROSS JOIN candidates USING (page) WHERE fate NOTNULL)
    ON CONFLICT (id) DO UPDATE SET seen = :now, (headline, url, old, new, excuse, evidence) =
        (excluded.headline, excluded.url, excluded.old, excluded.new, excluded.excuse, excluded.evidence)""",
    # A page is named once for each cause that is ignored on it, by its latest change.
    """INSERT INTO outdated SELECT change FROM new_cause_pages n CROSS JOIN candidates c USING (page)
    CROSS JOIN cause_pages old USING (page, cause) WHERE +old.state = 'ignored' AND c.fate NOTNULL""",
    """DELETE FROM cause_pages WHERE +state != 'held' AND (page, cause) IN (
        SELECT page, cause FROM new_cause_pages CROSS JOIN candidates USING (page) WHERE fate NOTNULL)""",
    """DELETE FROM verdicts WHERE id IN (SELECT change FROM outdated) AND fate = 'ignored'
    AND NOT EXISTS (SELECT 1 FROM cause_pages WHERE change = verdicts.id)""",
    """INSERT INTO cause_pages (cause, page, state, run, at, change)
    SELECT cause, c.page, CASE WHEN c.fate = 'waiting' THEN 'sent' WHEN counts THEN c.fate ELSE 'ignored' END, :run, :now, v.id
    FROM verdicts v CROSS JOIN pages p ON p.url = v.url CROSS JOIN candidates c ON c.page = p.id
        CROSS JOIN new_cause_pages n ON n.page = c.page
    WHERE v.id > :last AND v.run = :run AND (counts OR c.fate != 'held')""",
)


def _finding(row: tuple[Any, ...]) -> Finding:
    *rest, incident, stance, accepted, had, behind = row
    page, url, outcome, state, was, fingerprint, drift, causes, unsent, *flags = rest
    return Finding(
        *(page, url, Outcome(outcome), State(state), State(was), fingerprint, drift),
        tuple(map(Mention._make, json.loads(causes))),
        tuple(sorted(map(Unsent._make, json.loads(unsent)), reverse=True)) if unsent != "[]" else (),
        *flags,
    )._replace(member=Member(incident, Stance(stance), accepted) if incident else None, had=had, behind=behind)


class Findings:
    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run

    def __iter__(self) -> Iterator[Finding]:
        return map(_finding, self.this_run.rows(_FINDINGS))

    def apply(self, decisions: Iterable[Decision]) -> None:
        remaining = iter(decisions)
        while batch := [*islice(remaining, BATCH)]:
            with self.db:
                for each in batch:
                    self._apply(each) if each.outcome else self._dismiss(each.page)

    def _apply(self, decision: Decision) -> None:
        page, words, member = decision.page, decision.reason or decision.remark, decision.member
        self.db.execute(
            """UPDATE candidates SET outcome = ?, fate = ?, fated_by = ?, accept = coalesce(?, accept),
                reason = coalesce(?, reason || ', ' || ?, reason), code = coalesce(?, code), incident = ?, stance = ?,
                is_accepted = ? WHERE page = ?""",
            (
                *(decision.outcome, decision.fate, decision.by, decision.accept),
                *(str(each) if each else None for each in (decision.reason, decision.remark)),
                *(code_of(words) if words else None, *(member or (None, None, None)), page),
            ),
        )
        for cause in decision.excused:
            self.db.execute("UPDATE new_cause_pages SET counts = 0 WHERE page = ? AND cause = ?", (page, cause))
            self.db.execute(
                "UPDATE new_causes SET excuse = coalesce(?, excuse) WHERE id = ?", (words and str(words), cause)
            )
        if decision.is_only_cause:
            self.db.execute("DELETE FROM new_cause_pages WHERE page = ? AND counts", (page,))
        if given := decision.cause:
            (reason,) = self.db.execute("SELECT reason FROM candidates WHERE page = ?", (page,)).fetchone()
            note_causes(self.db, page, [Cause(given.id, given.headline, "", "", reason, is_broad=True)])
        for each in decision.undone:
            self.db.execute("INSERT INTO undone VALUES (?, ?, ?)", (each.id, page, each.fate))
            self.db.execute("UPDATE candidates SET edits = NULL WHERE page = ?", (page,))

    def _dismiss(self, page: int) -> None:
        for table in ("candidates", "new_cause_pages", "new_signals", "new_signal_changes", "chosen"):
            self.db.execute(f"DELETE FROM {table} WHERE page = ?", (page,))

    def commit(self, *, has_fates: bool) -> None:
        """Part of the caller's transaction. Without `has_fates`, as in the ledger of `stamp`, nothing is to be sent."""
        record, now = Record(self.db), self.this_run.now
        last = self.this_run.number("SELECT max(id) FROM verdicts")
        for statement in (*_STORE_CHANGES, *_STORE_PAGES):
            self.this_run.execute(statement, last=last, has_fates=has_fates)
        record.close("SELECT change FROM undone", Fate.UNDONE, Decider.RUN, now)
        going = _NEW_CHANGES.format(last=last)
        record.release(going, None, now)
        # A change that goes out takes with it whatever was held of its page, and was ignored of it.
        pages = f"SELECT url FROM verdicts WHERE id IN ({going})"
        record.close(
            f"SELECT id FROM verdicts WHERE fate = 'held' AND url IN ({pages})", Fate.REPLACED, Decider.RUN, now
        )
        self.db.execute(
            """UPDATE cause_pages SET state = 'sent'
            WHERE page IN (SELECT page FROM candidates WHERE fate = 'waiting') AND +state = 'ignored'"""
        )
        dropped = "SELECT url FROM candidates WHERE stance = 'dropped' AND is_accepted"
        record.close(f"SELECT id FROM verdicts WHERE url IN ({dropped})", Fate.DISCARDED, Decider.COMMAND, now)

    def changes(self) -> Iterator[PageVerdict]:
        return self._of_candidates(f"c.{SENT}")

    def others(self) -> Iterator[PageVerdict]:
        yield from self._of_candidates(f"NOT c.{SENT}")
        yield from self._read(
            f"""SELECT id, url, outcome, reason, code, revision, fingerprint, 0 FROM pages
            WHERE id > :last AND {self._settled} AND outcome NOTNULL"""
        )

    def _of_candidates(self, condition: str) -> Iterator[PageVerdict]:
        return self._read(
            f"""SELECT page, c.url, c.outcome, c.reason, c.code, {_REVISION},
                CASE WHEN accept THEN c.fingerprint ELSE p.fingerprint END, c.fate IS 'held'
            FROM candidates c CROSS JOIN pages p ON p.id = c.page WHERE page > :last AND {condition}"""
        )

    def _read(self, query: str) -> Iterator[PageVerdict]:
        for _, url, outcome, reason, code, revision, fingerprint, held in self.this_run.rows(query):
            yield PageVerdict(url, outcome, reason, code, revision, fingerprint, bool(held))

    @property
    def _settled(self) -> str:
        return f"(checked = :run OR listed >= :listing) AND {self.this_run.mine} AND NOT {IS_CANDIDATE}"

    def logged(self) -> Iterator[dict[str, Any]]:
        """Those that the audit log names. A page is logged as delisted only once."""
        rows = self.this_run.execute(
            f"""SELECT c.url, c.outcome, c.reason, c.code, p.fingerprint, c.fingerprint
            FROM candidates c CROSS JOIN pages p ON p.id = c.page
            WHERE (c.outcome NOT IN ('unchanged', 'template') OR c.code = 'undone')
                AND NOT (c.outcome = 'delisted' AND p.outcome IS 'delisted')
            UNION ALL SELECT url, outcome, reason, code, CASE WHEN outcome != 'baseline' THEN fingerprint END,
                CASE WHEN outcome = 'baseline' THEN fingerprint END
            FROM pages WHERE {self._settled}
                AND (outcome IN ('baseline', 'skipped', 'unknown') OR (outcome = 'delisted' AND since >= :now - 0.001))"""
        )
        return (dict(zip(_LOGGED, row, strict=True)) for row in rows)
