"""Each page's date, and how the site's own dates have moved.

`pages.date` is the date, and `pages.dated` the run up to which it is true. A run only notes when a page changed;
the ledger catches up when its dates are asked for.
"""

from collections.abc import Collection, Iterable, Iterator
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.dating.honesty import Fault, Movements, fault_of

_LAST_LISTING = "(SELECT max(listed) FROM pages)"


class FalseDate(NamedTuple):
    url: str
    fault: Fault
    lastmod: str  # As the sitemap has it.
    changed_at: float | None  # When the page was last seen to change; None if never.


class Row(NamedTuple):
    page: int
    url: str
    is_live: bool
    date: int | None
    lastmod: str | None  # The site's own.


class Newcomer(NamedTuple):
    """A page that has not changed since its baseline, and has yet to be given its first date."""

    page: int
    url: str
    first_seen: float
    lastmod: str | None  # None if it has moved since, which shows it to be false.


class UndatedChange(NamedTuple):
    page: int
    url: str
    date: int | None
    changed_at: float
    lastmod: str | None
    has_arrived: bool  # It came alive at this address, and has not been edited since.
    is_first: bool  # It had no life there before.


class FormerPage(NamedTuple):
    """An address that is no longer a listed page."""

    page: int
    url: str
    date: int | None


class DateBeforeMove(NamedTuple):
    """What was known of a page's date at its former address."""

    date: int | None
    is_dated: bool
    changed_at: float | None  # An edit that its date does not have yet, be it one made on the way.
    lastmod: str | None
    first_seen: float


class RunEnding(NamedTuple):
    """How a page ended a run."""

    url: str
    state: str
    outcome: str
    reason: str
    edits: str | None  # As JSON, if it changed.


class Ledger:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def listed(self, run: int | None = None) -> Iterator[Row]:
        """Every URL that a run found in the sitemaps; by default, the last run that found any."""
        return self._rows(f"listed = {_LAST_LISTING if run is None else int(run)}")

    def indexable(self) -> Iterator[Row]:
        """The pages that belong in a sitemap. One that could not be read has the benefit of the doubt."""
        return self._rows(
            f"""(state = 'live' AND outcome NOT IN ('delisted', 'skipped'))
            OR (state = 'new' AND outcome IN ('unknown', 'postponed') AND listed = {_LAST_LISTING})"""
        )

    def _rows(self, condition: str) -> Iterator[Row]:
        query = f"SELECT id, url, state = 'live', date, lastmod FROM pages WHERE {condition} ORDER BY id"
        return map(Row._make, self.db.execute(query))

    def newcomers(self) -> list[Newcomer]:
        rows = self.db.execute(
            """SELECT id, url, first_seen, CASE WHEN redated IS NULL THEN lastmod END FROM pages
            WHERE state = 'live' AND dated IS NULL AND changed IS NULL"""
        )
        return list(map(Newcomer._make, rows))

    def changes(self) -> list[UndatedChange]:
        """Pages that changed, or were added, since their date was set."""
        rows = self.db.execute(
            """SELECT id, url, date, changed_at, lastmod,
                coalesce((SELECT outcome = 'added' FROM verdicts v WHERE v.url = pages.url AND fate IS NOT 'ignored' AND outcome != 'submitted'
                    ORDER BY id DESC LIMIT 1),
                    first_seen >= (SELECT started - 0.001 FROM runs WHERE id = changed)),
                dated IS NULL AND (SELECT count(*) FROM verdicts v WHERE v.url = pages.url AND fate IS NOT 'ignored' AND outcome != 'submitted') <= 1
            FROM pages WHERE state = 'live' AND changed > coalesce(dated, 0)"""
        )
        return list(map(UndatedChange._make, rows))

    def former_pages(self) -> list[FormerPage]:
        """With the date that each had when it left. One that was edited after it was last dated has none to pass on."""
        rows = self.db.execute(
            f"""SELECT id, url, date FROM pages
            WHERE dated IS NOT NULL AND (state != 'live' OR listed < {_LAST_LISTING}) AND NOT EXISTS (
                SELECT 1 FROM verdicts v WHERE v.url = pages.url AND run > dated AND v.outcome = 'changed')"""
        )
        return list(map(FormerPage._make, rows))

    def dates_before_moves(self, pages: Collection[int]) -> dict[int, DateBeforeMove]:
        rows = self.db.execute(
            """SELECT new_page, date, is_dated, iif(is_edited, left_at, changed_at), lastmod, first_seen
            FROM former_addresses WHERE new_page NOTNULL ORDER BY left_at"""
        )
        return {row[0]: DateBeforeMove._make(row[1:]) for row in rows if row[0] in pages}

    def sample(self, size: int) -> list[int]:
        """Live pages from all over the site."""
        query = "SELECT id FROM pages WHERE state = 'live' ORDER BY id * 2654435761 % 4294967296 LIMIT ?"
        return [page for (page,) in self.db.execute(query, (size,))]

    def date_of(self, url: str) -> int | None:
        row = self.db.execute("SELECT date FROM pages WHERE url = ?", (url,)).fetchone()
        return row[0] if row else None

    def versions(self) -> Iterator[tuple[str, str]]:
        """Each listed page that could be read, with what tells its version from any other."""
        return self.db.execute(
            f"""SELECT url, fingerprint || coalesce(signals, '') FROM pages LEFT JOIN signals ON page = id
            WHERE state = 'live' AND outcome NOT IN ('unknown', 'skipped') AND listed = {_LAST_LISTING}"""
        )

    def live_source(self, url: str) -> bytes:
        query = "SELECT source FROM pages JOIN sources ON page = id WHERE url = ? AND state = 'live'"
        row = self.db.execute(query, (url,)).fetchone()
        return row[0] if row else b""

    def forget(self, urls: Iterable[str]) -> None:
        """As if these pages had never been read."""
        with self.db:
            query = "UPDATE pages SET state = 'new', fingerprint = NULL, quick = NULL WHERE url = ?"
            self.db.executemany(query, zip(urls, strict=True))

    def set_dates(self, dates: Iterable[tuple[int, int | None]]) -> None:
        """Each is a page and its date."""
        with self.db:
            self.db.executemany("UPDATE pages SET date = ?2, dated = checked WHERE id = ?1", dates)

    def count_baselines_as_added(self, run: int, now: float) -> list[str]:
        """For a second side of a comparison: a page that is first read there is one that the first did not have."""
        baselines = "checked = ?1 AND outcome = 'baseline'"
        with self.db:
            self.db.execute(f"UPDATE pages SET changed = ?1, changed_at = ?2 WHERE {baselines}", (run, now))
        return [url for (url,) in self.db.execute(f"SELECT url FROM pages WHERE {baselines}", (run,))]

    def count_lost(self) -> int:
        """Pages that the last run found listed and gone, and the one before it alive."""
        query = f"SELECT count(*) FROM pages WHERE outcome = 'removed' AND state = 'gone' AND listed = {_LAST_LISTING}"
        return int(self.db.execute(query).fetchone()[0])

    def standings(self, run: int) -> Iterator[RunEnding]:
        rows = self.db.execute(
            """SELECT url, state, outcome, reason,
                (SELECT edits FROM verdicts v WHERE v.url = pages.url AND run = ?1 AND v.outcome = 'changed')
            FROM pages WHERE ?1 IN (checked, listed) AND outcome IS NOT NULL""",
            (run,),
        )
        return map(RunEnding._make, rows)

    def edited(self) -> set[str]:
        """The pages that were ever seen to change, or to be added."""
        return {url for (url,) in self.db.execute("SELECT url FROM pages WHERE changed IS NOT NULL")}

    def false_dates(self) -> list[FalseDate]:
        """Dates in the site's sitemap that moved without their page, and pages that moved without their date."""
        rows = self.db.execute(
            """SELECT url, lastmod, first_lastmod, first_seen, redated, changed, changed_at,
                (SELECT started FROM runs WHERE id < changed ORDER BY id DESC LIMIT 1),
                EXISTS (SELECT 1 FROM verdicts v WHERE v.url = pages.url AND run = changed AND v.outcome = 'changed'),
                EXISTS (SELECT 1 FROM verdicts v WHERE v.url = pages.url AND run = redated AND v.outcome = 'changed')
            FROM pages WHERE state = 'live' AND lastmod IS NOT NULL AND coalesce(redated, changed) IS NOT NULL
                AND outcome NOT IN ('unknown', 'postponed', 'skipped', 'delisted') AND checked >= listed
            ORDER BY url"""
        )
        pages = map(Movements._make, rows)
        return [
            FalseDate(page.url, fault, page.lastmod, page.changed_at) for page in pages if (fault := fault_of(page))
        ]
