"""What is known of each page, and the order in which a run visits them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from indexwhen.pipelines.items import Page
from indexwhen.pipelines.store.this_run import BATCH, ThisRun
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.values.reasons import Reason, code_of

IS_CANDIDATE = "id IN (SELECT page FROM candidates)"
# The site gave it a new date, or stopped listing it, since it was checked; or its change is still to be confirmed.
LIKELY_CHANGED = "(coalesce(redated, 0) > checked OR (listed < :listing AND listed >= checked) OR suspect)"
# It entered or left the sitemap since it was checked.
CAME_OR_WENT = "((state = 'new' AND announce AND NOT checked) OR (listed < :listing AND listed >= checked))"
TRACKED = "(listed >= :listing OR (start = :start AND state = 'live'))"
# A page that a failed sitemap lacks has not left it.
STILL_LISTED = """(listed >= :listing
    OR (:is_incomplete AND (start < 0 OR :start IS NULL) AND outcome NOT IN ('delisted', 'skipped')))"""

_COLUMNS = "id, url, state, announce, listed >= :listing, fingerprint, quick, checksum, etag, modified, target"
_DUE = f"checked < :resume AND {TRACKED} AND NOT {IS_CANDIDATE}"
# Pages that no fetch brings up to date are left out, or they would fill the unconditional sample for ever.
_VALIDATED = """state = 'live' AND rules = :rules AND coalesce(redated, 0) <= fetched AND listed >= :listing
    AND coalesce(etag, modified) IS NOT NULL AND outcome NOT IN ('skipped', 'unknown')"""
_CHECKED = f"state = 'live' AND ((checked >= :resume AND outcome != 'unknown') OR {IS_CANDIDATE})"
_MET = "(checked = :run OR listed >= :listing)"
_STATES = {state.value: state for state in State}


class Version(NamedTuple):
    """A reading of a page, with the validators that belong to it. They are only ever stored together."""

    fingerprint: str | None
    quick: bytes | None
    checksum: int | None
    etag: str | None
    modified: str | None


def _page(row: tuple[object, ...]) -> Page:
    return Page(row[1], row[2], _STATES[row[3]], *row[4:])  # type: ignore[arg-type,index]


class Pages:
    """Writes gather in memory, and `flush` commits them."""

    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run
        self._outcomes: list[tuple[object, ...]] = []
        self._versions: list[tuple[object, ...]] = []
        self._sources: list[tuple[int, bytes]] = []
        self._signals: list[tuple[int, str]] = []

    def due(self, unconditional: int | None, *, by_hints: bool) -> tuple[int, Iterator[Page]]:
        """The pages that this run has yet to check: new and likely-changed ones first, then those longest unchecked.

        The `unconditional` that have gone longest without a full fetch may not be answered with 304; if it is None,
        none may. Among equals, pages that failed go last, so that they cannot end every run before the others' turn.
        """
        self.flush()
        due = f"{_DUE} AND {self.this_run.mine}"
        with self.db:
            self.db.execute("DELETE FROM queue")
            count = self.this_run.execute(
                f"""INSERT INTO queue SELECT id,
                    :sample IS NOT NULL AND {_VALIDATED} AND id NOT IN (
                        SELECT id FROM pages WHERE {due} AND {_VALIDATED} ORDER BY fetched, id LIMIT coalesce(:sample, 0))
                FROM pages WHERE {due}
                ORDER BY NOT (state = 'new' AND announce AND NOT checked), NOT (:hints AND {LIKELY_CHANGED}), checked,
                    outcome IS 'unknown', id""",
                sample=unconditional,
                hints=by_hints,
            ).rowcount
        query = f"""SELECT queue.rowid, {_COLUMNS}, conditional FROM queue CROSS JOIN pages ON id = page
            WHERE queue.rowid > :last"""
        return count, map(_page, self.this_run.rows(query))

    def neighbours(self, url: str, count: int) -> list[int]:
        """Live pages whose addresses are nearest, as they are likeliest to share its template or its fault."""
        query = "SELECT id FROM pages WHERE url {} :url AND state = 'live' ORDER BY url {} LIMIT :count"
        sides = (query.format("<", "DESC"), query.format(">", "ASC"))
        return [page for side in sides for (page,) in self.this_run.execute(side, url=url, count=count // 2)]

    def count_likely_changed(self) -> int:
        return self.this_run.number(
            f"SELECT count(*) FROM pages WHERE {_DUE} AND {LIKELY_CHANGED} AND {self.this_run.mine}"
        )

    def get(self, page: int) -> Page:
        return _page(self.this_run.execute(f"SELECT 0, {_COLUMNS} FROM pages WHERE id = :id", id=page).fetchone())

    def any_live(self) -> bool:
        return bool(self.db.execute("SELECT 1 FROM pages WHERE state = 'live' LIMIT 1").fetchone())

    def count_known(self) -> int:
        return self.this_run.number("SELECT count(*) FROM pages WHERE state != 'new'")

    def count_live(self) -> int:
        return self.this_run.number("SELECT count(*) FROM pages WHERE state = 'live'")

    def record(self, page: int, outcome: Outcome, reason: Reason | str, state: State, target: str | None) -> None:
        self._outcomes.append((outcome.value, str(reason), state.value, target, page, code_of(reason)))
        if len(self._outcomes) >= BATCH:
            self.flush()

    def accept(self, page: int, version: Version, source: bytes = b"") -> None:
        """Call before `record`, so that both land in one commit."""
        self._versions.append((*version, self.this_run.rules, page))
        if source:
            self._sources.append((page, source))

    def accept_signals(self, page: int, signals: str) -> None:
        self._signals.append((page, signals))

    def flush(self) -> None:
        if not (self._outcomes or self._signals):
            return
        run, now = self.this_run.run, self.this_run.now
        with self.db:
            self.db.executemany("INSERT OR REPLACE INTO sources VALUES (?, ?)", self._sources)
            self.db.executemany("INSERT OR REPLACE INTO signals VALUES (?, ?)", self._signals)
            self.db.executemany(
                f"""UPDATE pages SET fingerprint = ?1, quick = ?, checksum = ?, etag = ?, modified = ?, rules = ?,
                revision = coalesce(revision, substr(?1, 1, 16)), fetched = {run:d} WHERE id = ?""",
                self._versions,
            )
            # A new page that robots.txt closes is still news when it opens, unlike one that the settings leave out.
            self.db.executemany(
                f"""UPDATE pages SET checked = {run:d}, checked_at = {now:f},
                since = CASE WHEN outcome IS ?1 THEN since ELSE {now:f} END, suspect = suspect AND ?1 = 'unknown',
                outcome = ?1, reason = ?2, state = ?3, target = ?4, code = ?6,
                announce = announce AND (?1 != 'skipped' OR ?3 != 'new' OR ?6 IS 'disallowed' OR ?6 IS 'repeats') WHERE id = ?5""",
                self._outcomes,
            )
        self._outcomes, self._versions, self._sources, self._signals = [], [], [], []

    def leave_unvisited(self, outcome: Outcome, reason: Reason | str) -> None:
        """Give an outcome to the pages that the run did not reach. They stay first in line for the next."""
        self.flush()
        with self.db:
            self.this_run.execute(
                f"""UPDATE pages SET reason = :reason, code = :code, outcome = :outcome,
                since = CASE WHEN outcome IS :outcome THEN since ELSE :now END WHERE {_DUE} AND {self.this_run.mine}""",
                outcome=outcome,
                reason=str(reason),
                code=code_of(reason),
            )

    def recheck_unfetched(self) -> None:
        """Make the pages that answered 304 due again."""
        self.flush()
        with self.db:
            self.this_run.execute(
                f"""UPDATE pages SET checked = :resume - 1
                WHERE checked = :run AND fetched < :run AND outcome = 'unchanged' AND {self.this_run.mine}"""
            )

    def withdraw_identical_baseline(self, fewest: int, reason: Reason) -> None:
        """Take back the baseline of pages that make up most of the run and all read the same."""
        self.flush()
        with self.db:
            self.this_run.execute(
                f"""WITH read AS (SELECT id, fingerprint, outcome FROM pages WHERE {_CHECKED} AND {self.this_run.mine})
                UPDATE pages SET state = 'new', outcome = 'unknown', reason = :reason, code = :code,
                    fingerprint = NULL, quick = NULL, revision = NULL
                WHERE checked = :run AND outcome = 'baseline' AND fetched = :run AND {self.this_run.mine} AND fingerprint IN (
                    SELECT fingerprint FROM read WHERE outcome = 'baseline' GROUP BY fingerprint
                    HAVING count(*) >= :fewest AND count(*) * 2 > (SELECT count(*) FROM read))""",
                fewest=fewest,
                reason=str(reason),
                code=reason.code.id,
            )

    def source(self, page: int) -> bytes:
        row = self.db.execute("SELECT source FROM sources WHERE page = ?", (page,)).fetchone()
        return row[0] if row else b""

    def count_checked(self) -> int:
        """The known pages that this run has checked."""
        self.flush()
        return self.this_run.number(f"SELECT count(*) FROM pages WHERE {_CHECKED} AND {self.this_run.mine}")

    def sample(self, size: int) -> list[tuple[int, str]]:
        """Pages from all over the site: the same ones, whichever the run was asked for."""
        self.flush()
        scattered = """SELECT id, url FROM pages WHERE state = 'live' AND outcome NOT IN ('skipped', 'delisted')
            ORDER BY id * 2654435761 % 4294967296 LIMIT :size"""
        return self.this_run.execute(scattered, size=size).fetchall()

    def unchecked(self, pages: Iterable[int]) -> list[int]:
        """Those of some pages that this run has not asked for."""
        self.flush()
        query = f"SELECT count(*) FROM pages WHERE id = :page AND checked < :resume AND NOT {IS_CANDIDATE} AND {STILL_LISTED}"
        return [page for page in pages if self.this_run.number(query, page=page)]

    def tally(self) -> Counter[Outcome]:
        """This run's outcomes."""
        self.flush()
        rows = self.this_run.execute(
            f"SELECT outcome, count(*) FROM pages WHERE {_MET} AND {self.this_run.mine} AND outcome NOTNULL GROUP BY 1"
        )
        return Counter({Outcome(outcome): count for outcome, count in rows})

    def reasons(self, outcome: Outcome, most: int) -> list[tuple[str, str]]:
        """A few of this run's URLs with one outcome, each with its reason."""
        query = (
            f"SELECT url, reason FROM pages WHERE {_MET} AND {self.this_run.mine} AND outcome = :outcome LIMIT :most"
        )
        return self.this_run.execute(query, outcome=outcome, most=most).fetchall()

    def count_dead(self) -> int:
        """The sitemap's entries that are gone, or redirect to what is. A canonical's target is no entry."""
        dead = """listed >= :listing AND checked = :run AND state = 'gone'
            AND (id IN (SELECT page FROM entries) OR url IN (SELECT target FROM pages WHERE state = 'redirect'))"""
        return self.this_run.number(f"SELECT count(*) FROM pages WHERE {dead} AND {self.this_run.mine}")
