"""What linked pages have shown, and what each family of addresses has yielded. The caller commits."""

import json
from collections.abc import Sequence
from sqlite3 import Connection

from indexwhen.pipelines.links.families import Family


class Yields:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def learn(self, traits: Sequence[int]) -> bool:
        """Whether any is new."""
        statement = "INSERT OR IGNORE INTO traits SELECT value FROM json_each(?)"
        return bool(traits and self.db.execute(statement, (json.dumps(traits),)).rowcount)

    def fruitful(self, urls: Sequence[str]) -> list[str]:
        query = "SELECT url FROM json_each(?) CROSS JOIN addresses ON url = value WHERE grade = 'fruitful'"
        return [url for (url,) in self.db.execute(query, (json.dumps(urls),))]

    def family(self, name: str) -> Family:
        return Family(*self.db.execute("SELECT * FROM families WHERE name = ?", (name,)).fetchone() or (name,))

    def save(self, family: Family) -> None:
        self.db.execute("INSERT OR REPLACE INTO families VALUES (?, ?, ?, ?)", family)

    def reconsider(self, family: str) -> None:
        self.db.execute(
            "UPDATE addresses SET standing = 'waiting' WHERE standing = 'left_out' AND family = ?", (family,)
        )

    def left_out(self) -> list[tuple[int, str]]:
        """For each family, the largest first: how many of its addresses were left out, and one of them."""
        query = "SELECT count(*), min(url) FROM addresses WHERE standing = 'left_out' GROUP BY family ORDER BY 1 DESC"
        return self.db.execute(query).fetchall()
