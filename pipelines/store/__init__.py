"""One site's record, in one SQLite file. This package holds all the SQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from indexwhen.pipelines.store.candidates import Candidates
from indexwhen.pipelines.store.database import connect, explained
from indexwhen.pipelines.store.google import GoogleRecords
from indexwhen.pipelines.store.history import History
from indexwhen.pipelines.store.listing import Listing
from indexwhen.pipelines.store.memory import Memory
from indexwhen.pipelines.store.outbox import Outbox
from indexwhen.pipelines.store.pages import Pages
from indexwhen.pipelines.store.visits import Visits

SUFFIX = ".sqlite3"


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.listing = Listing(db)
        self.pages = Pages(db)
        self.candidates = Candidates(db)
        self.memory = Memory(db)
        self.outbox = Outbox(db)
        self.google = GoogleRecords(db)
        self.visits = Visits(db)
        self.history = History(db)


@contextmanager
def open_store(path: Path, shown_as: Path | None = None) -> Iterator[Store]:
    """Any failure of SQLite inside the block becomes a `StoreError`."""
    with explained(shown_as or path), closing(connect(path)) as db:
        yield Store(db)
