"""Addresses that pages link to and the sitemaps lack, on a site whose links are not followed."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

_LACKED = """NOT EXISTS (SELECT 1 FROM pages p WHERE p.url = unlisted.url
    AND listed >= (SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'listed_run'))"""


class UnlistedPage(NamedTuple):
    url: str
    linked_from: str
    at: float


class Unlisted:
    """An address is `due` to be looked at, and then `named` or `passed` over."""

    def __init__(self, db: Connection) -> None:
        self.db = db

    def unknown(self, urls: Sequence[str]) -> list[str]:
        query = """SELECT value FROM json_each(?) WHERE value NOT IN (SELECT url FROM pages)
            AND value NOT IN (SELECT url FROM unlisted)"""
        return [url for (url,) in self.db.execute(query, (json.dumps(urls),))]

    def add(self, urls: Iterable[tuple[str, bool]], linked_from: str, now: float) -> None:
        """Each with whether the link is new."""
        rows = ((url, linked_from, "due" if is_new else "passed", now) for url, is_new in urls)
        with self.db:
            self.db.executemany("INSERT OR IGNORE INTO unlisted VALUES (?, ?, ?, ?)", rows)

    def due(self, most: int) -> list[UnlistedPage]:
        return self._read("due", "instr(url, '?') > 0, at DESC", most)

    def named(self, most: int = -1) -> list[UnlistedPage]:
        """Those that the sitemaps still lack, the latest first."""
        return self._read("named", "at DESC", most)

    def _read(self, standing: str, order: str, most: int) -> list[UnlistedPage]:
        query = f"SELECT url, linked_from, at FROM unlisted WHERE standing = ? AND {_LACKED} ORDER BY {order} LIMIT ?"
        return list(map(UnlistedPage._make, self.db.execute(query, (standing, most))))

    def settle(self, url: str, now: float, *, is_named: bool) -> None:
        with self.db:
            statement = "UPDATE unlisted SET standing = ?, at = ? WHERE url = ?"
            self.db.execute(statement, ("named" if is_named else "passed", now, url))

    def is_copy(self, fingerprint: str | None) -> bool:
        return bool(self.db.execute("SELECT 1 FROM pages WHERE fingerprint = ? LIMIT 1", (fingerprint,)).fetchone())

    def forget(self, before: float) -> None:
        with self.db:
            self.db.execute("DELETE FROM unlisted WHERE at < ?", (before,))
