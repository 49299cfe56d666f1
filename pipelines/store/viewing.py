"""Open a store only to read it."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from indexwhen.pipelines.audit_log import masked
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.database import connect, copy, explained
from indexwhen.pipelines.store.schema import MIGRATIONS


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
