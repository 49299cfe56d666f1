"""The addresses that pages link to, and which page links to which. The caller commits."""

import json
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from indexwhen.pipelines.links.families import Grade
from indexwhen.pipelines.store.spellings import as_stored
from indexwhen.pipelines.store.this_run import ThisRun

_COLUMNS = "id, url, is_news, parent, dry, grade, family"


class Standing(StrEnum):
    WAITING = "waiting"
    FOLLOWED = "followed"
    LEFT_OUT = "left_out"  # Its family yields nothing.
    CLOSED = "closed"  # By robots.txt or the settings.
    UNLINKED = "unlinked"
    SOURCE = "source"  # It is read only for its links, as a feed is.


class Address(NamedTuple):
    id: int
    url: str
    is_news: bool
    parent: int | None  # The address on which it was first found.
    dry: int  # How many pages in a row with nothing new led to it.
    grade: Grade | None
    family: str | None  # For which it was once left out.


class Addresses:
    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run
        self.are_followed = False  # In this run.
        self.have_baseline = False

    def get(self, url: str, standing: Standing = Standing.FOLLOWED) -> Address:
        """`standing` is for one that is not known yet."""
        if row := self.db.execute(f"SELECT {_COLUMNS} FROM addresses WHERE url = ?", (url,)).fetchone():
            return Address._make(row)
        self.db.execute(
            "INSERT INTO addresses (url, standing, found) VALUES (?, ?, ?)", (url, standing, self.this_run.run)
        )
        return self.get(url)

    def by_id(self, address: int | None) -> Address | None:
        row = self.db.execute(f"SELECT {_COLUMNS} FROM addresses WHERE id = ?", (address,)).fetchone()
        return Address._make(row) if row else None

    def waiting(self, most: int, *, found_since: int) -> list[Address]:
        query = f"""SELECT {_COLUMNS} FROM addresses INDEXED BY waiting_addresses
            WHERE standing = 'waiting' AND found >= ? ORDER BY id LIMIT ?"""
        return list(map(Address._make, self.db.execute(query, (found_since, most))))

    def set_grade(self, address: int, grade: Grade) -> None:
        self.db.execute("UPDATE addresses SET grade = ? WHERE id = ?", (grade, address))

    def set_standing(self, address: int, standing: Standing, family: str | None = None) -> None:
        self.db.execute("UPDATE addresses SET standing = ?, family = ? WHERE id = ?", (standing, family, address))

    def reopen(self) -> None:
        self.db.execute("UPDATE addresses SET standing = 'waiting' WHERE standing IN ('closed', 'source')")

    def page_of(self, url: str) -> int:
        return self.this_run.number("SELECT max(id) FROM pages WHERE url = :url", url=url)

    def is_listed(self, url: str) -> bool:
        return bool(self.this_run.number("SELECT count(*) FROM pages WHERE url = :url AND listed >= :listing", url=url))

    def has_entry(self, page: int) -> bool:
        return bool(self.db.execute("SELECT 1 FROM entries WHERE page = ? LIMIT 1", (page,)).fetchone())

    def has_links(self, url: str) -> bool:
        query = "SELECT 1 FROM addresses CROSS JOIN links ON address = id WHERE url = ? AND digest NOTNULL"
        return bool(self.db.execute(query, (url,)).fetchone())

    def digest(self, address: int) -> int | None:
        row = self.db.execute("SELECT digest FROM links WHERE address = ?", (address,)).fetchone()
        return row[0] if row else None

    def targets(self, address: int) -> list[int] | None:
        row = self.db.execute("SELECT targets FROM links WHERE address = ?", (address,)).fetchone()
        return json.loads(row[0]) if row else None

    def link(self, parent: int, urls: Sequence[str], before: Collection[int], dry: int, *, is_news: bool) -> list[int]:
        """Their ids. Those that are new wait for their turn, as do those that get a better link than they had."""
        spelt = json.dumps([as_stored(self.db, url) for url in urls])
        values = {"urls": spelt, "before": json.dumps(before), "parent": parent, "dry": dry, "is_news": is_news}
        self.this_run.execute(
            """INSERT INTO addresses (url, standing, found, is_news, parent, dry)
            SELECT value, 'waiting', :run, :is_news, :parent, :dry FROM json_each(:urls)
            WHERE NOT EXISTS (SELECT 1 FROM addresses WHERE url = value AND standing = 'followed')
            ON CONFLICT (url) DO UPDATE SET standing = 'waiting', found = :run, dry = min(dry, :dry),
                is_news = is_news OR (:is_news AND standing = 'waiting' AND found = :run)
            WHERE (standing IN ('waiting', 'unlinked') OR (standing = 'left_out' AND dry > :dry))
                AND id NOT IN (SELECT value FROM json_each(:before))""",
            **values,
        )
        query = "SELECT addresses.id FROM json_each(?) CROSS JOIN addresses ON url = value"
        return [address for (address,) in self.db.execute(query, (spelt,))]

    def keep(self, address: int, digest: int | None, targets: list[int] | None) -> None:
        self.db.execute("INSERT OR REPLACE INTO links VALUES (?, ?, ?)", (address, digest, json.dumps(targets)))

    def stage(self, page: int, address: int, digest: int, targets: list[int]) -> None:
        row = page, address, digest, json.dumps(targets)
        self.db.execute("INSERT OR REPLACE INTO new_links VALUES (?, ?, ?, ?)", row)

    def note_loss(self) -> None:
        self.db.execute("INSERT OR REPLACE INTO meta VALUES ('links_lost', '1')")

    def feeds(self) -> list[str]:
        row = self.db.execute("SELECT value FROM meta WHERE name = 'feeds'").fetchone()
        return json.loads(row[0]) if row else []

    def set_feeds(self, urls: Sequence[str]) -> None:
        if list(urls) != self.feeds():
            self.db.execute("INSERT OR REPLACE INTO meta VALUES ('feeds', ?)", (json.dumps(urls),))
            self.note_loss()

    def move(self, old: str, new: str) -> None:
        """To another origin. Each waits again, since only live pages are carried over with a site."""
        self.this_run.execute(
            """UPDATE OR IGNORE addresses SET url = :new || substr(url, length(:old) + 1), is_news = 0,
                standing = iif(standing = 'followed', 'waiting', standing)
            WHERE url >= :old || '/' AND url < :old || '0'""",
            old=old,
            new=new,
        )
        self.note_loss()

    def is_successor(self, url: str) -> bool:
        """Whether a page that was live has come to lead here."""
        query = """SELECT 1 FROM candidates WHERE target = ? AND outcome = 'removed' LIMIT 1"""
        return bool(self.db.execute(query, (url,)).fetchone())

    def forget(self) -> None:
        for table in ("addresses", "links", "families", "traits"):
            self.db.execute(f"DELETE FROM {table}")
        self.db.execute(
            "DELETE FROM meta WHERE name IN ('feeds', 'links_lost', 'links_since', 'links_scope', 'links_origin')"
        )
