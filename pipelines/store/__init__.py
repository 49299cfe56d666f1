"""One site's record, in one SQLite file. This package holds all the SQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from indexwhen.pipelines.store import evidence, incidents, signals
from indexwhen.pipelines.store.answers import Answers
from indexwhen.pipelines.store.candidates import Candidates
from indexwhen.pipelines.store.canonicals import Canonicals
from indexwhen.pipelines.store.choice import Choice
from indexwhen.pipelines.store.database import connect, explained
from indexwhen.pipelines.store.findings import Findings
from indexwhen.pipelines.store.google import GoogleRecords
from indexwhen.pipelines.store.history import History
from indexwhen.pipelines.store.listing import Listing
from indexwhen.pipelines.store.memory import Memory
from indexwhen.pipelines.store.outbox import Outbox
from indexwhen.pipelines.store.pages import Pages
from indexwhen.pipelines.store.plans import Plans
from indexwhen.pipelines.store.schema import WORKING_TABLES
from indexwhen.pipelines.store.turn import Turn
from indexwhen.pipelines.store.visits import Visits

SUFFIX = ".sqlite3"


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.listing = Listing(db)
        self.turn = turn = Turn(db)
        self.pages = Pages(turn)
        self.choice = Choice(turn)
        self.canonicals = Canonicals(turn)
        self.candidates = Candidates(turn)
        self.findings = Findings(turn)
        self.incidents = incidents.Incidents(turn)
        self.signals = signals.SignalHistory(turn)
        self.answers = Answers(db)
        self.memory = Memory(db)
        self.evidence = evidence.Evidence(turn)
        self.outbox = Outbox(db)
        self.plans = Plans(db)
        self.google = GoogleRecords(db)
        self.visits = Visits(db)
        self.history = History(turn)

    def begin(self, run: int, now: float, rules: str) -> None:
        self.turn.run = self.turn.listing = self.turn.resume = run
        self.turn.now, self.turn.rules = now, rules
        self.start_over()

    def start_over(self) -> None:
        """Forget all that has not been committed."""
        for (name,) in self.db.execute("SELECT name FROM sqlite_temp_master WHERE type = 'table'").fetchall():
            self.db.execute(f"DROP TABLE temp.{name}")
        self.db.executescript(WORKING_TABLES)

    @contextmanager
    def committing(self, *, has_fates: bool) -> Iterator[None]:
        """One transaction for each page's fingerprint, validators, change and outbox rows, and for the block."""
        with self.db:
            self.findings.commit(has_fates=has_fates)
            for statement in (*incidents.COMMIT, *signals.COMMIT, *evidence.COMMIT):
                self.turn.execute(statement)
            yield


@contextmanager
def open_store(path: Path, shown_as: Path | None = None) -> Iterator[Store]:
    """Any failure of SQLite inside the block becomes a `StoreError`."""
    with explained(shown_as or path), closing(connect(path)) as db:
        yield Store(db)
