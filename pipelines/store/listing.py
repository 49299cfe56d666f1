"""Which sitemaps are known, and which pages they list."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection

from indexwhen.pipelines.store.spellings import as_stored, respell
from indexwhen.pipelines.values.site import folded

_ALSO_NEWS = "excluded.announce > announce AND first_seen = excluded.first_seen"


class Listing:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def is_trusted(self, sitemap: str, *, for_alternates: bool = False) -> bool:
        """Whether a page that is new in this sitemap is new to the site."""
        query = "SELECT 1 FROM sitemaps WHERE url = ? AND trusted AND NOT (? AND lacks_alternates)"
        return bool(self.db.execute(query, (sitemap, for_alternates)).fetchone())

    def has_had_sitemap(self) -> bool:
        query = "SELECT 1 FROM sitemaps WHERE trusted UNION ALL SELECT 1 FROM pages WHERE state != 'new' LIMIT 1"
        return bool(self.db.execute(query).fetchone())

    def name_sitemaps(self, urls: Iterable[str], run: int, *, by_trusted_index: bool) -> None:
        with self.db:
            self.db.executemany(
                "INSERT INTO sitemaps VALUES (?, ?, ?, 0) ON CONFLICT (url) DO UPDATE SET listed = excluded.listed",
                ((url, by_trusted_index, run) for url in urls),
            )

    def read_whole(self, sitemap: str, run: int) -> None:
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO sitemaps VALUES (?, 1, ?, 0)", (sitemap, run))

    def add(
        self, reading: int, lastmods: Mapping[str, str | None], run: int, start: int, now: float, *, news: bool
    ) -> None:
        """List pages, each with the site's own lastmod. A page that is listed twice keeps its first entry.

        A page that is new in this run is news if any of its sitemaps says so, whichever is read first.
        """
        with self.db:
            lastmods = self._as_spelt(lastmods, run)
            self.db.executemany(
                f"""INSERT INTO pages (url, lastmod, first_lastmod, announce, start, listed, first_seen)
                VALUES (?1, ?2, ?2, {news:d}, {start:d}, {run:d}, {now:f})
                ON CONFLICT (url) DO UPDATE SET
                    listed = excluded.listed, start = excluded.start, lastmod = excluded.lastmod,
                    first_lastmod = CASE WHEN listed THEN first_lastmod ELSE excluded.lastmod END,
                    announce = announce OR ({_ALSO_NEWS}),
                    redated = CASE WHEN lastmod IS excluded.lastmod OR NOT listed THEN redated ELSE excluded.listed END
                WHERE listed < excluded.listed OR ({_ALSO_NEWS})""",
                lastmods.items(),
            )
            self._enter(reading, lastmods, is_alternate=False)

    def add_alternates(self, reading: int, urls: Iterable[str], start: int, now: float, *, news: bool) -> None:
        """They are listed only by `relist`, so that an entry of their own comes first, in whichever sitemap."""
        with self.db:
            stored = list({folded(url): as_stored(self.db, url) for url in urls}.values())
            self.db.executemany(
                f"""INSERT INTO pages (url, announce, start, listed, first_seen)
                VALUES (?, {news:d}, {start:d}, 0, {now:f}) ON CONFLICT (url) DO UPDATE SET announce = 1 WHERE {_ALSO_NEWS}""",
                zip(stored),
            )
            self._enter(reading, stored, is_alternate=True)

    def relist(self, readings: Iterable[int], run: int, start: int, *, alternates: bool = False) -> None:
        """List the pages that these sitemaps held when they were read."""
        with self.db:
            self.db.executemany(
                f"""UPDATE pages SET listed = {run:d}, start = {start:d} WHERE listed < {run:d}
                AND id IN (SELECT page FROM entries WHERE reading = ? AND is_alternate = {alternates:d})""",
                zip(readings),
            )

    def date_departures(self, last_listing: int, run: int) -> None:
        """A listing that stood for several runs held its pages up to the last of them."""
        with self.db:
            self.db.execute(
                "UPDATE pages SET listed = ?2 - 1 WHERE listed >= ?1 AND listed < ?2 - 1", (last_listing, run)
            )

    def keep_targets(self, run: int, most_hops: int) -> None:
        """List the pages that listed URLs led to last time, or they would seem to have left the sitemap."""
        leads = "state IN ('redirect', 'canonical')"
        with self.db:
            self.db.execute(
                f"""UPDATE pages SET listed = ?1 WHERE listed < ?1 AND url IN (
                    WITH RECURSIVE onward (address, hops) AS (
                        SELECT target, 1 FROM pages WHERE listed >= ?1 AND {leads}
                        UNION SELECT target, hops + 1 FROM onward JOIN pages ON url = address
                        WHERE {leads} AND hops < ?2)
                    SELECT address FROM onward)""",
                (run, most_hops),
            )

    def follow(self, url: str, page: int, run: int, *, news: bool) -> None:
        """List the target of a redirect or a canonical in the place of the page that leads to it."""
        with self.db:
            if (stored := as_stored(self.db, url)) != url:
                query = "SELECT id, id IN (SELECT page FROM entries) FROM pages WHERE url = ?"
                known, has_entry = self.db.execute(query, (stored,)).fetchone()
                if known != page and has_entry:
                    url = stored
                elif known != page:  # Or the server insists on its own spelling, which is then a page of its own.
                    respell(self.db, {stored: url})
            self.db.execute(
                """INSERT INTO pages (url, lastmod, first_lastmod, announce, start, listed, first_seen)
                SELECT :url, lastmod, first_lastmod, :news, start, :run, first_seen FROM pages WHERE id = :page
                ON CONFLICT (url) DO UPDATE SET listed = :run""",
                {"url": url, "page": page, "run": run, "news": news},
            )

    def _as_spelt(self, lastmods: Mapping[str, str | None], run: int) -> Mapping[str, str | None]:
        """The first spelling that a run meets stands."""
        if not any("%" in url for url in lastmods):
            return lastmods
        found: dict[str, tuple[str, str | None]] = {}
        renamed = {}
        for url, lastmod in lastmods.items():
            if (key := folded(url)) not in found:
                stored = as_stored(self.db, url)
                query = "SELECT 1 FROM pages WHERE url = ? AND listed < ?"
                if stored != url and self.db.execute(query, (stored, run)).fetchone():
                    renamed[stored] = stored = url
                found[key] = stored, lastmod
        if renamed:
            respell(self.db, renamed)
        return dict(found.values())

    def _enter(self, reading: int, urls: Iterable[str], *, is_alternate: bool) -> None:
        statement = f"INSERT OR IGNORE INTO entries SELECT {reading:d}, id, {is_alternate:d} FROM pages WHERE url = ?"
        self.db.executemany(statement, zip(urls))
