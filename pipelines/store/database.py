"""Open, create, check and migrate one SQLite file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from indexwhen.pipelines.store.schema import APPLICATION_ID, MIGRATIONS
from indexwhen.pipelines.values.errors import StoreError

_BUSY_SECONDS = 60


def connect(path: Path) -> sqlite3.Connection:
    """Open the store at `path`, creating it only if there is no such file."""
    if not path.exists():
        _create(path)
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
    try:
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise sqlite3.DatabaseError("it is empty, or another program's")
        _migrate(db, path)
        # A power cut may undo the last commits, whole. The next run then finds the same changes again.
        db.executescript("PRAGMA synchronous = NORMAL; PRAGMA temp_store = FILE; PRAGMA cache_size = -16000")
    except BaseException:
        db.close()
        raise
    return db


def _create(path: Path) -> None:
    """Built aside and moved into place, so that an empty file always means damage."""
    draft = path.with_name(f"{path.name}.new")
    for leftover in (".new", "-wal", "-shm"):  # SQLite would replay the journal of a store that was moved away.
        path.with_name(path.name + leftover).unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as db:
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA journal_mode = OFF")
        _migrate(db, path)
        db.execute("PRAGMA journal_mode = WAL")
    draft.replace(path)


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise StoreError(f"{path} was written by a newer release of indexwhen: upgrade to use it.")
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        db.executescript(f"BEGIN IMMEDIATE; {script.read_text('utf-8')} PRAGMA user_version = {number}; COMMIT")


def copy(source: Path, destination: Path) -> None:
    """A consistent copy, even while a run writes."""
    if not os.access(source.parent, os.W_OK):
        original = sqlite3.connect(f"{source.resolve().as_uri()}?immutable=1", uri=True)
    else:
        original = sqlite3.connect(source, timeout=_BUSY_SECONDS)
    with closing(original), closing(sqlite3.connect(destination)) as duplicate:
        original.backup(duplicate)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into a sentence with the cure."""
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            cure = "Is the disk full, or that of the temporary folder? Nothing was lost: free some space and run again"
        elif name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            cure = "Make it and its folder writable, or choose another folder with --state"
        elif name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            cure = "Another program is holding it; try again"
        elif name and not name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            cure = f"It was left as it is. indexwhen needs SQLite 3.34 or later, and this is {sqlite3.sqlite_version}"
        else:
            cure = "It is damaged, and was left as it is: restore a backup, or move it away to start a new baseline"
        raise StoreError(f"The store {path} cannot be used ({error}). {cure}.") from error
