"""The site's own sitemaps that have hreflang, image or video entries, which `indexwhen sitemap` passes on."""

from collections.abc import Iterator
from sqlite3 import Connection


class ExtendedSitemaps:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def keep(self, url: str, body: bytes | None) -> None:
        """Without a `body`, the file has no such entries any more."""
        with self.db:
            self.db.execute("DELETE FROM extended_sitemaps WHERE url = ?", (url,))
            if body:
                self.db.execute("INSERT INTO extended_sitemaps VALUES (?, ?)", (url, body))

    def each(self) -> Iterator[tuple[str, bytes]]:
        """Each address and body, with those that the site listed last at the end."""
        return self.db.execute("SELECT url, body FROM extended_sitemaps JOIN sitemaps USING (url) ORDER BY listed")
