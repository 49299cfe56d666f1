"""What Google is told and asked: the site's top sitemaps, the pages to inspect, and the quota that is used."""

from collections.abc import Sequence
from sqlite3 import Connection

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.store.outbox import believable
from indexwhen.pipelines.store.visits import GOOGLEBOT, Announcement

QUOTAS = {DAY: 2000, 60: 600}  # Of URL Inspection, for one property, in so many seconds.
INSPECT_FOR = 30 * DAY


class GoogleRecords:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def note_sitemap(self, url: str, run: int) -> None:
        """One that no index names."""
        with self.db:
            self.db.execute("DELETE FROM top_sitemaps WHERE run < ?", (run,))
            self.db.execute("INSERT OR REPLACE INTO top_sitemaps VALUES (?, ?)", (url, run))

    def sitemaps(self) -> list[str]:
        return [url for (url,) in self.db.execute("SELECT url FROM top_sitemaps ORDER BY url")]

    def to_inspect(self, now: float, most: int) -> list[Announcement]:
        """Changed pages that Google is not known to have fetched since, as far as the quota goes.

        Those that were never asked about come first, and of them the oldest, which it is likeliest to have fetched.
        """
        used = "SELECT count(*) FROM inspections WHERE at > ?1 - ?2 AND at <= ?1 + ?2"
        left = [quota - self.db.execute(used, (now, span)).fetchone()[0] for span, quota in QUOTAS.items()]
        rows = self.db.execute(
            f"""SELECT id, url, at, 1 FROM deliveries d WHERE is_announcement AND outcome IN ('added', 'changed')
            AND NOT EXISTS (SELECT 1 FROM deliveries WHERE url = d.url AND id > d.id AND is_announcement)
            AND at > :now - {INSPECT_FOR} AND {believable("inspect_after")} <= :now
            AND NOT EXISTS (SELECT 1 FROM visits WHERE announcement = id AND engine = '{GOOGLEBOT}')
            ORDER BY inspect_after, id LIMIT :most""",
            {"now": now, "most": max(0, min(most, *left))},
        )
        return list(map(Announcement._make, rows))

    def note_inspections(self, pages: Sequence[Announcement], now: float) -> None:
        """Before they are made, so that a kill cannot overdraw the quota. A page then waits as long as it has so far."""
        with self.db:
            self.db.execute(f"DELETE FROM inspections WHERE abs(? - at) > {DAY}", (now,))
            self.db.executemany("INSERT INTO inspections VALUES (?)", [(now,)] * len(pages))
            self.db.executemany(
                f"UPDATE deliveries SET inspect_after = ?1 + min(?1 - at, {DAY}) WHERE id = ?2",
                ((now, each.id) for each in pages),
            )
