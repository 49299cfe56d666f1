"""A run's verdicts: as they leave the spider, as the log tells them, and as they are committed."""

from collections.abc import Iterator
from typing import Any

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.items import PageVerdict
from indexwhen.pipelines.store.pages import IS_CANDIDATE
from indexwhen.pipelines.store.turn import Turn

SENT = "outcome IN ('added', 'changed', 'removed')"
FADING = 90 * DAY  # After this long, a change counts half towards a page's liveliness.

_GOES = f"c.{SENT} AND NOT c.held"
_LOGGED = ("url", "outcome", "reason", "code", "old_fingerprint", "new_fingerprint")


def new_revision(fingerprint: str, run: str) -> str:
    """SQL. With the run's number, a page that returns to an earlier text does not return to its revision."""
    return f"coalesce(substr({fingerprint}, 1, 16), 'gone') || '-' || {run}"


_REVISION = f"""CASE WHEN {_GOES} THEN {new_revision("c.fingerprint", ":run")}
    ELSE coalesce(revision, substr(c.fingerprint, 1, 16)) END"""

COMMIT = (
    f"""INSERT INTO verdicts (run, at, url, outcome, reason, code, old_fingerprint, new_fingerprint, edits)
    SELECT :run, :now, c.url, c.outcome, c.reason, c.code, p.fingerprint, c.fingerprint, c.edits
    FROM candidates c CROSS JOIN pages p ON p.id = c.page WHERE c.{SENT}""",
    # A change that goes out releases whatever was held of its page.
    f"""INSERT INTO outbox (url, reason, queued, held)
    SELECT url, outcome || ': ' || reason, :now, held FROM candidates WHERE {SENT} AND queued
    ON CONFLICT (url) DO UPDATE SET reason = excluded.reason, held = excluded.held""",
    f"DELETE FROM outbox WHERE held AND url IN (SELECT url FROM candidates c WHERE {_GOES})",
    """INSERT OR REPLACE INTO sources SELECT page, source FROM candidates CROSS JOIN new_sources USING (page)
    WHERE accept AND state = 'live'""",
    """UPDATE pages SET state = c.state, target = c.target, fingerprint = c.fingerprint, quick = c.quick,
        checksum = c.checksum, etag = c.etag, modified = c.modified, rules = :rules, fetched = :run
    FROM candidates c WHERE c.page = id AND c.accept AND id IN (SELECT page FROM candidates)""",
    f"""UPDATE pages SET changed = :run, changed_at = :now,
        liveliness = 1 + liveliness / (1 + max(0, :now - coalesce(changed_at, :now)) / {FADING})
    WHERE id IN (SELECT page FROM candidates c WHERE {_GOES})""",
    # What was not accepted is fetched and read whole next time.
    f"""UPDATE pages SET checked = :run, checked_at = :now, outcome = c.outcome, reason = c.reason, code = c.code,
        since = CASE WHEN pages.outcome IS c.outcome THEN since ELSE :now END,
        suspect = c.outcome = 'unknown' AND id NOT IN (SELECT page FROM troubles WHERE fate NOTNULL),
        revision = {_REVISION},
        ignored = CASE WHEN c.{SENT} THEN NULL ELSE coalesce(nullif(c.edits, '[]'), ignored) END,
        ignored_at = CASE WHEN nullif(c.edits, '[]') IS NULL THEN ignored_at ELSE :now END,
        quick = CASE WHEN c.accept THEN pages.quick END,
        etag = CASE WHEN c.accept THEN pages.etag END, modified = CASE WHEN c.accept THEN pages.modified END
    FROM candidates c WHERE c.page = id AND id IN (SELECT page FROM candidates)""",
)


class Verdicts:
    """To be read before the commit."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn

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
                CASE WHEN accept THEN c.fingerprint ELSE p.fingerprint END, held
            FROM candidates c CROSS JOIN pages p ON p.id = c.page WHERE page > :last AND {condition}"""
        )

    def _read(self, query: str) -> Iterator[PageVerdict]:
        for _, url, outcome, reason, code, revision, fingerprint, held in self.turn.rows(query):
            yield PageVerdict(url, outcome, reason, code, revision, fingerprint, bool(held))

    @property
    def _settled(self) -> str:
        return f"(checked = :run OR listed >= :listing) AND {self.turn.mine} AND NOT {IS_CANDIDATE}"

    def logged(self) -> Iterator[dict[str, Any]]:
        """Those that the audit log names. A page is logged as delisted only once."""
        rows = self.turn.execute(
            f"""SELECT c.url, c.outcome, c.reason, c.code, p.fingerprint, c.fingerprint
            FROM candidates c CROSS JOIN pages p ON p.id = c.page WHERE c.outcome NOT IN ('unchanged', 'template')
                AND NOT (c.outcome = 'delisted' AND p.outcome IS 'delisted')
            UNION ALL SELECT url, outcome, reason, code, CASE WHEN outcome != 'baseline' THEN fingerprint END,
                CASE WHEN outcome = 'baseline' THEN fingerprint END
            FROM pages WHERE {self._settled}
                AND (outcome IN ('baseline', 'skipped', 'unknown') OR (outcome = 'delisted' AND since >= :now - 0.001))"""
        )
        return (dict(zip(_LOGGED, row, strict=True)) for row in rows)
