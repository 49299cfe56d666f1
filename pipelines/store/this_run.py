"""The run that is using the store, as its queries need to know it."""

from collections.abc import Iterator
from dataclasses import dataclass
from sqlite3 import Connection, Cursor
from typing import Any

BATCH = 500


@dataclass
class ThisRun:
    db: Connection
    run: int = 0
    now: float = 0.0
    rules: str = ""
    listing: int = 0  # The last run that read the sitemaps.
    start: int | None = None  # The start address whose sitemaps were read whole, and so show which pages have left.
    resume: int = 0  # Pages that were checked in this run or since are not due.
    is_partial: bool = False
    is_incomplete: bool = False  # A sitemap could not be read.

    @property
    def mine(self) -> str:
        """SQL for the rows of `pages` that the run is concerned with."""
        return "id IN (SELECT page FROM chosen)" if self.is_partial else "1"

    def execute(self, statement: str, **values: object) -> Cursor:
        """The statement may name this object's fields, as in `:run`."""
        return self.db.execute(statement, vars(self) | values)

    def number(self, query: str, **values: object) -> int:
        return int(self.execute(query, **values).fetchone()[0] or 0)

    def rows(self, query: str, **values: object) -> Iterator[Any]:
        """Read a batch at a time, so that one may write meanwhile. The first column is a key that exceeds `:last`."""
        last = 0
        while batch := self.execute(f"{query} ORDER BY 1 LIMIT {BATCH}", last=last, **values).fetchall():
            last = batch[-1][0]
            yield from batch
