"""What each sitemap held when it was last read, so that an unchanged one need not be read again."""

import json
from collections.abc import Collection
from sqlite3 import Connection
from typing import NamedTuple

_PAGES_OF = "id IN (SELECT page FROM entries WHERE reading = :reading)"


class Contents(NamedTuple):
    """All that a run needs of a sitemap, but for its pages."""

    found_at: str
    is_echo: bool
    is_usable: bool  # It is whole, and is empty or of some use to this site.
    children: list[str]
    pages: int
    own_pages: int
    other_hosts: dict[str, int]  # How many pages of each it lists.
    warnings: list[tuple[str, dict[str, object]]]  # The code and data of each warning.


class SitemapReading(NamedTuple):
    id: int
    failed: bool  # The last time that it was asked for.
    digest: bytes | None  # None if it must be read anew.
    etag: str | None
    modified: str | None
    fetched_at: float
    contents: Contents | None


class SitemapReadings:
    """Those of one start address."""

    def __init__(self, db: Connection, start: int) -> None:
        self.db, self.start = db, start

    def find(self, url: str) -> SitemapReading | None:
        query = (
            "SELECT id, failed, digest, etag, modified, fetched_at, contents FROM readings WHERE start = ? AND url = ?"
        )
        row = self.db.execute(query, (self.start, url)).fetchone()
        return SitemapReading._make((*row[:-1], row[-1] and Contents(*json.loads(row[-1])))) if row else None

    def get(self, url: str) -> SitemapReading:
        with self.db:
            self.db.execute("INSERT OR IGNORE INTO readings (start, url) VALUES (?, ?)", (self.start, url))
        reading = self.find(url)
        assert reading
        return reading

    def save(self, reading: SitemapReading) -> None:
        with self.db:
            self.db.execute(
                """UPDATE readings SET failed = ?2, digest = ?3, etag = ?4, modified = ?5, fetched_at = ?6, contents = ?7
                WHERE id = ?1""",
                (*reading[:-1], reading.contents and json.dumps(reading.contents)),
            )

    def has_unlisted_pages(self, reading: int, listing: int) -> bool:
        query = f"SELECT 1 FROM pages WHERE {_PAGES_OF} AND listed < :listing LIMIT 1"
        return bool(self.db.execute(query, {"reading": reading, "listing": listing}).fetchone())

    def set_pages_aside(self, reading: int, listing: int) -> None:
        """No start sees them leave, until a sitemap lists them again or this one is forgotten."""
        with self.db:
            self.db.execute(
                f"UPDATE pages SET start = ~start WHERE {_PAGES_OF} AND listed < :listing AND start = :start",
                {"reading": reading, "listing": listing, "start": self.start},
            )

    def clear(self, reading: int) -> None:
        with self.db:
            values = {"reading": reading, "start": self.start}
            self.db.execute(f"UPDATE pages SET start = :start WHERE {_PAGES_OF} AND start = ~:start", values)
            self.db.execute("DELETE FROM entries WHERE reading = :reading", values)
            self.db.execute("UPDATE readings SET digest = NULL WHERE id = :reading", values)

    def forget_all_but(self, kept: Collection[int]) -> None:
        for (reading,) in self.db.execute("SELECT id FROM readings WHERE start = ?", (self.start,)).fetchall():
            if reading not in kept:
                self.clear(reading)
                with self.db:
                    self.db.execute("DELETE FROM readings WHERE id = ?", (reading,))
