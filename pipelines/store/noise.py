"""The pages that are sent again and again, and the places on them that a person has called noise."""

from sqlite3 import Connection

_SEARCHED = 20_000  # The latest sends that another followed, so that a view is quick whatever the site's size.


class Noise:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def most_sent(self, since: float, least: int, most: int) -> list[tuple[str, int]]:
        """Each URL that was sent at `least` so often since then, with how often."""
        repeated = self.db.execute(
            f"""SELECT url FROM (SELECT url, at, receiver FROM deliveries WHERE NOT latest ORDER BY id DESC LIMIT {_SEARCHED})
            WHERE at >= ? GROUP BY url, receiver HAVING count(*) >= ? ORDER BY count(*) DESC, url LIMIT ?""",
            (since, least - 1, most),
        )
        query = "SELECT count(*) FROM deliveries WHERE url = ? AND at >= ? GROUP BY receiver ORDER BY 1 DESC"
        sends = {url: self.db.execute(query, (url, since)).fetchone()[0] for (url,) in repeated.fetchall()}
        return sorted(sends.items(), key=lambda each: (-each[1], each[0]))

    def edits(self, url: str, since: float, most: int) -> list[str]:
        """Of its latest changes, each as JSON."""
        query = "SELECT edits FROM verdicts WHERE url = ? AND at >= ? AND edits NOTNULL ORDER BY id DESC LIMIT ?"
        return [edits for (edits,) in self.db.execute(query, (url, since, most))]

    def moved_on(self, spot: str, since: float, least: int) -> list[str]:
        """The URLs on which a spot was edited in at `least` so many changes since then."""
        rows = self.db.execute(
            """SELECT url FROM verdicts WHERE at >= ?1 AND instr(edits, ?2) AND EXISTS (
                SELECT 1 FROM json_each(edits) WHERE json_extract(value, '$.spot') = ?2)
            GROUP BY url HAVING count(*) >= ?3""",
            (since, spot, least),
        )
        return [url for (url,) in rows]

    def ignore(self, spot: str, urls: list[str], headline: str, now: float) -> None:
        with self.db:
            self.db.executemany(
                "INSERT OR REPLACE INTO ignored_places SELECT id, ?, ?, ? FROM pages WHERE url = ?",
                ((spot, headline, now, url) for url in urls),
            )

    def ignored_on(self, url: str) -> set[str]:
        query = "SELECT spot FROM pages CROSS JOIN ignored_places ON page = id WHERE url = ?"
        return {spot for (spot,) in self.db.execute(query, (url,))}
