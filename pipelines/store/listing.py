"""Which sitemaps are known, and which pages they list."""

from collections.abc import Iterable
from sqlite3 import Connection


class Listing:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def is_trusted(self, sitemap: str) -> bool:
        """Whether a page that is new in this sitemap is new to the site."""
        return bool(self.db.execute("SELECT 1 FROM sitemaps WHERE url = ? AND trusted", (sitemap,)).fetchone())

    def name_sitemaps(self, urls: Iterable[str], run: int, *, by_trusted_index: bool) -> None:
        with self.db:
            self.db.executemany(
                "INSERT INTO sitemaps VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET listed = excluded.listed",
                ((url, by_trusted_index, run) for url in urls),
            )

    def read_whole(self, sitemap: str, run: int) -> None:
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO sitemaps VALUES (?, 1, ?)", (sitemap, run))

    def add(self, entries: Iterable[tuple[str, str | None]], run: int, start: int, now: float, *, news: bool) -> None:
        """List pages, each with the site's own lastmod. A page that is listed twice keeps its first entry.

        A page that is new in this run is news if any of its sitemaps says so, whichever is read first.
        """
        also_news = "excluded.announce > announce AND first_seen = excluded.first_seen"
        with self.db:
            self.db.executemany(
                f"""INSERT INTO pages (url, lastmod, first_lastmod, announce, start, listed, first_seen)
                VALUES (?1, ?2, ?2, {news:d}, {start:d}, {run:d}, {now:f})
                ON CONFLICT DO UPDATE SET
                    listed = excluded.listed, start = excluded.start, lastmod = excluded.lastmod,
                    announce = announce OR ({also_news}),
                    redated = CASE WHEN lastmod IS excluded.lastmod THEN redated ELSE excluded.listed END
                WHERE listed < excluded.listed OR ({also_news})""",
                entries,
            )

    def keep_targets(self, run: int, most_hops: int) -> None:
        """List the pages that listed URLs redirected to last time, or they would seem to have left the sitemap."""
        with self.db:
            self.db.execute(
                """UPDATE pages SET listed = ?1 WHERE listed < ?1 AND url IN (
                    WITH RECURSIVE onward (address, hops) AS (
                        SELECT target, 1 FROM pages WHERE listed = ?1 AND state = 'redirect'
                        UNION SELECT target, hops + 1 FROM onward JOIN pages ON url = address
                        WHERE state = 'redirect' AND hops < ?2)
                    SELECT address FROM onward)""",
                (run, most_hops),
            )

    def follow(self, url: str, page: int, run: int, *, news: bool) -> None:
        """List the target of a redirect in the place of the page that redirects."""
        with self.db:
            self.db.execute(
                """INSERT INTO pages (url, lastmod, first_lastmod, announce, start, listed, first_seen)
                SELECT :url, lastmod, first_lastmod, :news, start, :run, first_seen FROM pages WHERE id = :page
                ON CONFLICT DO UPDATE SET listed = :run""",
                {"url": url, "page": page, "run": run, "news": news},
            )
