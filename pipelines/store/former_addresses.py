"""Addresses that were pages, and the new pages that are the same pages."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from indexwhen.pipelines.moves.redirects import BROKEN, Answer, Trace
from indexwhen.pipelines.store.candidates import note_causes
from indexwhen.pipelines.store.this_run import ThisRun
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.verdict.wording import Cause

DATE_COLUMNS = "date, is_dated, changed_at, lastmod, first_seen"
DATES = """p.date, p.dated NOTNULL, iif(p.changed > coalesce(p.dated, 0), p.changed_at, NULL),
    iif(p.redated IS NULL, p.lastmod, NULL), p.first_seen"""

# Before the pages are stored, since that moves their dates.
COMMIT = (
    "DELETE FROM former_addresses WHERE address IN (SELECT url FROM candidates WHERE accept AND state = 'live')",
    f"""INSERT OR REPLACE INTO former_addresses (address, page, left_at, checked_at, answer, status, leads_to, {DATE_COLUMNS})
    SELECT c.url, c.page, :now, :now, answer, d.status, leads_to, {DATES}
    FROM departures d CROSS JOIN candidates c USING (page) CROSS JOIN pages p ON p.id = c.page WHERE accept""",
    """UPDATE former_addresses SET new_page = a.page, is_edited = a.is_edited
    FROM arrivals a CROSS JOIN candidates c USING (page) WHERE accept AND former_addresses.address = a.address""",
)
_COLUMNS = "address, page, left_at, answer, status, leads_to"


class FormerAddress(NamedTuple):
    address: str
    page: int
    left_at: float
    trace: Trace


class Answering(NamedTuple):
    """The former addresses that give one answer."""

    code: str
    answer: str
    is_broken: bool
    addresses: int
    example: str


class FormerAddresses:
    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run

    def leaving(self) -> Iterator[tuple[int, str, str, str]]:
        """The run's candidates that are gone or redirect, each with its state and reason."""
        query = """SELECT page, url, state, reason FROM candidates
            WHERE page > :last AND outcome = 'removed' AND state IN ('gone', 'redirect')"""
        return self.this_run.rows(query)

    def seen(self, url: str) -> tuple[int, str | None] | None:
        """What an address answered in this run, and where it led."""
        query = """SELECT CASE coalesce(c.state, p.state) WHEN 'gone' THEN iif(c.status = 410, 410, 404)
                WHEN 'redirect' THEN iif(c.status = 200, 301, c.status) ELSE 200 END, iif(c.state = 'redirect', c.target, NULL)
            FROM pages p LEFT JOIN candidates c ON c.page = p.id
            WHERE p.url = :url AND (c.page NOTNULL OR (checked = :run AND p.state = 'live' AND p.outcome != 'unknown'))"""
        return self.this_run.execute(query, url=url).fetchone()  # type: ignore[no-any-return]

    def stage(self, page: int, found: Trace, cause: Cause | None) -> None:
        with self.db:
            self.db.execute(
                "INSERT OR REPLACE INTO departures VALUES (?, ?, ?, ?)", (page, found.answer.id, *found[1:])
            )
            note_causes(self.db, page, [cause] if cause else [])

    def pair_by_redirect(self, answers: Collection[str]) -> None:
        """A new page to which several addresses lead is none of them."""
        among = ", ".join(map(repr, answers))
        with self.db:
            self.db.execute(
                f"""INSERT OR IGNORE INTO arrivals (page, former, address)
                SELECT c.page, former, address FROM (
                    SELECT page AS former, url AS address, leads_to FROM departures CROSS JOIN candidates USING (page)
                    WHERE answer IN ({among})
                    UNION SELECT page, address, leads_to FROM former_addresses WHERE new_page IS NULL AND answer IN ({among}))
                CROSS JOIN pages p ON p.url = leads_to CROSS JOIN candidates c ON c.page = p.id
                WHERE c.outcome = 'added' GROUP BY c.page HAVING count(*) = 1"""
            )

    def pair(self, pairs: Iterable[tuple[int, int]]) -> None:
        with self.db:
            statement = "INSERT INTO arrivals (page, former, address) SELECT ?2, id, url FROM pages WHERE id = ?1"
            self.db.executemany(statement, pairs)

    def unpaired_departures(self) -> list[tuple[int, str]]:
        query = "SELECT page, url FROM departures CROSS JOIN candidates USING (page) WHERE url NOT IN (SELECT address FROM arrivals)"
        return self.db.execute(query).fetchall()

    def unpaired_arrivals(self) -> list[tuple[int, str]]:
        query = "SELECT page, url FROM candidates WHERE outcome = 'added' AND page NOT IN (SELECT page FROM arrivals)"
        return self.db.execute(query).fetchall()

    def new_address(self, address: str) -> str | None:
        query = "SELECT url FROM arrivals CROSS JOIN pages ON id = page WHERE address = ?"
        return next((url for (url,) in self.db.execute(query, (address,))), None)

    def former_of(self, page: int) -> int:
        return self.this_run.number("SELECT max(former) FROM arrivals WHERE page = :page", page=page)

    def differing_pairs(self) -> Iterator[tuple[int, int, str]]:
        """Each new page that does not read as it did, with its former page and address."""
        return self.this_run.rows(
            """SELECT a.page, former, address FROM arrivals a CROSS JOIN candidates c USING (page)
            WHERE a.page > :last AND c.outcome = 'added' AND c.fingerprint IS NOT (SELECT fingerprint FROM pages WHERE id = former)"""
        )

    def compare_with(self, page: int, source: bytes) -> None:
        """The verdict then treats it as a page that had this source."""
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?)", (page, source))
            self.db.execute("UPDATE candidates SET outcome = 'changed' WHERE page = ?", (page,))

    def judged_pairs(self) -> Iterator[tuple[int, str, str, str]]:
        query = (
            "SELECT page, address, outcome, reason FROM arrivals CROSS JOIN candidates USING (page) WHERE page > :last"
        )
        return self.this_run.rows(query)

    def settle(self, page: int, reason: Reason, *, is_edited: bool) -> None:
        with self.db:
            self.db.execute("UPDATE arrivals SET is_edited = ? WHERE page = ?", (is_edited, page))
            self.db.execute("DELETE FROM new_cause_pages WHERE page = ?", (page,))
            self.db.execute(
                """UPDATE candidates SET outcome = 'added', reason = ?, code = ?, accept = 1, drift = 0,
                edits = iif(?, edits, NULL) WHERE page = ?""",
                (str(reason), reason.code.id, is_edited, page),
            )

    def each(self, since: float = 0) -> list[FormerAddress]:
        return self._read(
            f"SELECT {_COLUMNS} FROM former_addresses WHERE left_at >= :since ORDER BY address", since=since
        )

    def due(self, left_since: float, checked_before: float, most: int) -> list[FormerAddress]:
        query = f"""SELECT {_COLUMNS} FROM former_addresses WHERE checked_at < :before AND left_at > :since
            ORDER BY checked_at LIMIT :most"""
        return self._read(query, before=checked_before, since=left_since, most=most)

    def _read(self, query: str, **values: object) -> list[FormerAddress]:
        return [
            FormerAddress(address, page, left_at, Trace(Answer[answer.upper()], status, leads_to))
            for address, page, left_at, answer, status, leads_to in self.this_run.execute(query, **values)
        ]

    def note_check(self, address: str, found: Trace) -> None:
        with self.db:
            self.this_run.execute(
                """UPDATE former_addresses SET checked_at = :now, answer = :answer, status = :status, leads_to = :leads_to
                WHERE address = :address""",
                address=address,
                **found._asdict() | {"answer": found.answer.id},
            )

    def tally(self, since: float = 0) -> list[Answering]:
        """Of the addresses that were left since then."""
        query = """SELECT answer, iif(answer = 'nothing', status, NULL) AS shown, count(*), min(address) FROM former_addresses
            WHERE left_at >= ? GROUP BY answer, shown ORDER BY 3 DESC"""
        return [
            Answering(
                answer, str(found := Trace(Answer[answer.upper()], status)), found.answer in BROKEN, count, address
            )
            for answer, status, count, address in self.db.execute(query, (since,))
        ]

    def has_origin(self, origin: str) -> bool:
        query = "SELECT EXISTS (SELECT 1 FROM former_addresses WHERE address >= :old || '/' AND address < :old || '0')"
        return bool(self.this_run.number(query, old=origin))

    def sample(self, size: int) -> list[tuple[int, str]]:
        return self.db.execute("SELECT page, address FROM former_addresses LIMIT ?", (size,)).fetchall()

    def unclaimed_pages(self, since: float) -> list[tuple[int, str]]:
        """Live pages that came since then, and after the baseline, and are not known to be a moved page."""
        query = """SELECT id, url FROM pages WHERE state = 'live' AND first_seen >= ?
            AND first_seen > (SELECT min(first_seen) FROM pages)
            AND id NOT IN (SELECT new_page FROM former_addresses WHERE new_page NOTNULL)"""
        return self.db.execute(query, (since,)).fetchall()

    def known_successors(self) -> dict[str, str]:
        """By former address: where the same page is live."""
        query = "SELECT address, url FROM former_addresses JOIN pages ON id = new_page WHERE state = 'live'"
        return dict(self.db.execute(query))
