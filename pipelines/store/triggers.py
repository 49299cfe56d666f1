"""What webhooks announced. It has a file of its own, so that a crawl's writes never delay a reply."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from indexwhen.pipelines.dating.moments import DAY, MINUTE
from indexwhen.pipelines.store.database import explained

KEEP_DELIVERIES = 7 * DAY  # Longer than any sender goes on repeating one.
CLOCK_SLACK = MINUTE  # A stored time that is further ahead was written by a clock that ran fast.
WHATEVER_LEFT = ""  # In place of a page whose address is not known: only the sitemap can show which it was.

# The file's `user_version` is the number of these that it has had. The first release left it at 0.
_MIGRATIONS = (
    """
    CREATE TABLE IF NOT EXISTS triggers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        sender TEXT NOT NULL,
        delivery BLOB UNIQUE,
        looks INTEGER NOT NULL DEFAULT 0,
        at REAL NOT NULL
    );
    CREATE INDEX IF NOT EXISTS triggers_by_looks ON triggers (looks);
    """,
    """
    ALTER TABLE triggers RENAME COLUMN looks TO stage;
    ALTER TABLE triggers ADD COLUMN deploy TEXT;
    CREATE TABLE named_pages (
        page TEXT PRIMARY KEY,
        named_by INTEGER NOT NULL,
        relist INTEGER NOT NULL,
        looks INTEGER NOT NULL,
        due REAL NOT NULL
    ) WITHOUT ROWID;
    CREATE INDEX named_pages_by_due ON named_pages (due);
    CREATE TABLE addresses (sender TEXT, item TEXT, page TEXT NOT NULL, PRIMARY KEY (sender, item)) WITHOUT ROWID;
    """,
)


class Stage(IntEnum):
    """What a trigger waits for."""

    DEPLOY_RUN = 0
    RECHECK = 1
    NOTHING = 2
    PAGES_RUN = 3


class Pending(NamedTuple):
    """The triggers of one stage. Their times are those of arrival, or of their last run."""

    hooks: dict[str, int]  # How many came from each sender.
    first: float
    last: float
    newest: int
    deploy: str | None = None  # The commit or deploy that the newest names.


class PageEvent(NamedTuple):
    """What a hook says of one page."""

    page: str  # A URL, `*/slug`, or WHATEVER_LEFT.
    item: str = ""  # The sender's own id for it, by which its former address is found.
    came_or_went: bool = False


class NamedPage(NamedTuple):
    page: str
    named_by: int
    relist: bool
    looks: int


class Triggers:
    def __init__(self, path: Path) -> None:
        self.path = path
        with explained(path):
            self.db = sqlite3.connect(path)
            # A commit is in the system's hands when it returns, and so outlives a kill without a wait for the disk.
            self.db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            version = self.db.execute("PRAGMA user_version").fetchone()[0]
            for number, script in enumerate(_MIGRATIONS[version:], version + 1):
                self.db.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {number}; COMMIT")

    def close(self) -> None:
        self.db.close()

    def add_deploy(self, sender: str, delivery: bytes | None, deploy: str | None, now: float) -> bool:
        """False if this delivery came before."""
        with self._transaction():
            return self._add(sender, delivery, Stage.DEPLOY_RUN, deploy, now) is not None

    def add_pages(self, sender: str, delivery: bytes | None, events: Iterable[PageEvent], now: float) -> bool:
        """False if this delivery came before. A page that is named again starts its looks again."""
        with self._transaction():
            trigger = self._add(sender, delivery, Stage.PAGES_RUN, None, now)
            if trigger is None:
                return False
            self.db.executemany(
                """INSERT INTO named_pages VALUES (?, ?, ?, 0, 0) ON CONFLICT (page) DO UPDATE SET
                named_by = excluded.named_by, relist = excluded.relist OR (relist AND NOT looks), looks = 0, due = 0""",
                [(page, trigger, relist) for event in events for page, relist in self._pages_of(sender, event)],
            )
            return True

    def pending(self, stage: Stage) -> Pending | None:
        with self._transaction():
            rows = self.db.execute(
                "SELECT sender, count(*), min(at), max(at), max(id) FROM triggers WHERE stage = ? GROUP BY sender",
                (stage,),
            ).fetchall()
            if not rows:
                return None
            senders, counts, firsts, lasts, ids = zip(*rows, strict=True)
            (deploy,) = self.db.execute("SELECT deploy FROM triggers WHERE id = ?", (max(ids),)).fetchone()
        return Pending(dict(zip(senders, counts, strict=True)), min(firsts), max(lasts), max(ids), deploy)

    def advance(self, newest: int, stages: Iterable[Stage], onward: Stage, now: float) -> None:
        """Those that came after `newest` came during the run, and still wait for their own."""
        with self._transaction():
            statement = "UPDATE triggers SET stage = ?, at = ? WHERE stage = ? AND id <= ?"
            self.db.executemany(statement, [(onward, now, stage, newest) for stage in stages])
            self.db.execute("DELETE FROM triggers WHERE stage = ? AND at < ?", (Stage.NOTHING, now - KEEP_DELIVERIES))

    def next_look(self) -> float | None:
        """When a named page is next due: 0 if one has had no look yet."""
        with self._transaction():
            due: float | None = self.db.execute("SELECT min(due) FROM named_pages").fetchone()[0]
        return due

    def awaits_first_look(self, page: str) -> bool:
        with self._transaction():
            return bool(self.db.execute("SELECT 1 FROM named_pages WHERE page = ? AND NOT due", (page,)).fetchone())

    def named_pages(self, due_by: float, most: int) -> list[NamedPage]:
        with self._transaction():
            statement = "SELECT page, named_by, relist, looks FROM named_pages WHERE due <= ? ORDER BY due LIMIT ?"
            return list(map(NamedPage._make, self.db.execute(statement, (due_by, most))))

    def looked(self, following: Mapping[NamedPage, tuple[int, float] | None]) -> None:
        """Give each page its count of looks and its next, or None. One that was named meanwhile stays due."""
        with self._transaction():
            for named, look in following.items():
                change = "UPDATE named_pages SET looks = ?, due = ?" if look else "DELETE FROM named_pages"
                self.db.execute(f"{change} WHERE page = ? AND named_by = ?", (*(look or ()), *named[:2]))

    def rewind(self, now: float, longest_wait: float) -> None:
        """Bring back the times that a fast clock wrote."""
        with self._transaction():
            self.db.execute("UPDATE triggers SET at = ? WHERE at > ?", (now, now + CLOCK_SLACK))
            self.db.execute("UPDATE named_pages SET due = ? WHERE due > ?", (now, now + CLOCK_SLACK + longest_wait))

    def _add(self, sender: str, delivery: bytes | None, stage: Stage, deploy: str | None, now: float) -> int | None:
        added = self.db.execute(
            """INSERT INTO triggers (sender, delivery, stage, deploy, at) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (delivery) DO NOTHING""",
            (sender, delivery, stage, deploy, now),
        )
        return added.lastrowid if added.rowcount else None

    def _pages_of(self, sender: str, event: PageEvent) -> list[tuple[str, bool]]:
        """Its page, and its former one if it has moved; each with whether the sitemaps are to be read."""
        key = (sender, event.item)
        former = self.db.execute("SELECT page FROM addresses WHERE sender = ? AND item = ?", key).fetchone()
        if event.item and event.page:
            self.db.execute("REPLACE INTO addresses VALUES (?, ?, ?)", (*key, event.page))
        if former and former[0] != event.page:
            return [(page, True) for page in (former[0], event.page) if page]
        return [(event.page, event.came_or_went or event.page == WHATEVER_LEFT)]

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with explained(self.path), self.db:
            yield
