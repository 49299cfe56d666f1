"""One site's record, in one SQLite file. This package holds all the SQL."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from indexwhen.pipelines.running.audit_log import masked
from indexwhen.pipelines.store import evidence, former_addresses, incidents, signals
from indexwhen.pipelines.store.addresses import Addresses
from indexwhen.pipelines.store.answers import Answers
from indexwhen.pipelines.store.candidates import Candidates
from indexwhen.pipelines.store.canonicals import Canonicals
from indexwhen.pipelines.store.choice import Choice
from indexwhen.pipelines.store.database import connect, copy, explained
from indexwhen.pipelines.store.facts import SiteFacts
from indexwhen.pipelines.store.findings import Findings
from indexwhen.pipelines.store.google import GoogleRecords
from indexwhen.pipelines.store.listing import Listing
from indexwhen.pipelines.store.outbox import Outbox
from indexwhen.pipelines.store.pages import Pages
from indexwhen.pipelines.store.plans import Plans
from indexwhen.pipelines.store.reach import Reach
from indexwhen.pipelines.store.runs import Runs
from indexwhen.pipelines.store.schema import MIGRATIONS, WORKING_TABLES
from indexwhen.pipelines.store.site_move import SiteMove
from indexwhen.pipelines.store.this_run import ThisRun
from indexwhen.pipelines.store.unlisted import Unlisted
from indexwhen.pipelines.store.visits import Visits
from indexwhen.pipelines.store.yields import Yields

SUFFIX = ".sqlite3"


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.listing = Listing(db)
        self.this_run = this_run = ThisRun(db)
        self.pages = Pages(this_run)
        self.addresses = Addresses(this_run)
        self.reach = Reach(this_run)
        self.yields = Yields(db)
        self.unlisted = Unlisted(db)
        self.choice = Choice(this_run)
        self.canonicals = Canonicals(this_run)
        self.candidates = Candidates(this_run)
        self.findings = Findings(this_run)
        self.incidents = incidents.Incidents(this_run)
        self.signals = signals.SignalHistory(this_run)
        self.answers = Answers(db)
        self.facts = SiteFacts(db)
        self.evidence = evidence.Evidence(this_run)
        self.outbox = Outbox(db)
        self.plans = Plans(db)
        self.google = GoogleRecords(db)
        self.visits = Visits(db)
        self.former_addresses = former_addresses.FormerAddresses(this_run)
        self.site_move = SiteMove(db)
        self.runs = Runs(this_run)

    def begin(self, run: int, now: float, rules: str) -> None:
        self.this_run.run = self.this_run.listing = self.this_run.resume = run
        self.this_run.now, self.this_run.rules = now, rules
        self.start_over()

    def start_over(self) -> None:
        """Forget all that has not been committed."""
        for (name,) in self.db.execute("SELECT name FROM sqlite_temp_master WHERE type = 'table'").fetchall():
            self.db.execute(f"DROP TABLE temp.{name}")
        self.db.executescript(WORKING_TABLES)

    def forget_candidates(self) -> None:
        with self.db:
            self.db.execute("DELETE FROM candidates")

    @contextmanager
    def committing(self, *, has_fates: bool) -> Iterator[None]:
        """One transaction for each page's fingerprint, validators, change and outbox rows, and for the block."""
        with self.db:
            for statement in former_addresses.COMMIT:
                self.this_run.execute(statement)
            self.findings.commit(has_fates=has_fates)
            for statement in (*incidents.COMMIT, *signals.COMMIT, *evidence.COMMIT):
                self.this_run.execute(statement)
            yield


@contextmanager
def open_store(path: Path, shown_as: Path | None = None) -> Iterator[Store]:
    """Any failure of SQLite inside the block becomes a `StoreError`."""
    with explained(shown_as or path), closing(connect(path)) as db:
        yield Store(db)


@contextmanager
def read_store(path: Path, secrets: Sequence[str] = ()) -> Iterator[Store]:
    """Open a store that exists, even in a folder that is only readable. `secrets` are masked in all that it gives."""
    with explained(path), ExitStack() as stack:
        db = connect(path) if os.access(path.parent, os.W_OK) else _without_writing(path, stack)
        stack.enter_context(closing(db))
        db.text_factory = lambda data: masked(data.decode(errors="replace"), secrets)
        db.execute("BEGIN")  # One moment's view, while a run may be writing.
        yield Store(db)


def _without_writing(path: Path, stack: ExitStack) -> sqlite3.Connection:
    """SQLite could not make the files that it keeps beside an open store. An older store is upgraded in a copy."""
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
    db = stack.enter_context(closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)))
    if db.execute("PRAGMA user_version").fetchone()[0] == len(MIGRATIONS):
        return db
    duplicate = Path(stack.enter_context(TemporaryDirectory(prefix="indexwhen-"))) / path.name
    copy(path, duplicate)
    return connect(duplicate)
