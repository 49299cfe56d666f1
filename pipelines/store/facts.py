"""What earlier runs learnt about the site: facts and volatile places."""

from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection, Error, connect

from indexwhen.pipelines.reading.thresholds import STILL_RUNS
from indexwhen.pipelines.values.site import Site
from indexwhen.pipelines.verdict.volatile import Extent, Mark

FORMER_HOST = "former_host"  # That the site has moved from.
MOVING_TO = "moving_to"  # The address that it redirects to, while nobody has said whether it has moved there.


class SiteFacts:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def get(self, name: str) -> str | None:
        row = self.db.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def set(self, name: str, value: object) -> None:
        self.set_all({name: str(value)})

    def set_all(self, values: Mapping[str, str]) -> None:
        with self.db:
            self.db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", values.items())

    def site(self) -> Site:
        """As the last run knew it."""
        return Site(self.get("url") or "http://unknown/", self.get(FORMER_HOST) or None)

    def time(self, name: str) -> float:
        return float(self.get(name) or 0)

    def marks(self, page: int, run: int) -> list[Mark]:
        rows = self.db.execute(
            "SELECT place, extent, detail FROM volatile WHERE page = ? AND moved >= ?", (page, run - STILL_RUNS)
        )
        return [Mark(place, Extent(extent), detail) for place, extent, detail in rows]

    def add_marks(self, page: int, marks: Iterable[Mark], run: int) -> None:
        with self.db:
            rows = ((page, *mark, run) for mark in marks)
            self.db.executemany("INSERT OR REPLACE INTO volatile VALUES (?, ?, ?, ?, ?)", rows)


def addresses_in(store: Path) -> list[str]:
    """Where a stored site is, and may be moving to. A store that cannot be read has none."""
    query = f"SELECT value FROM meta WHERE name IN ('url', '{MOVING_TO}') AND value != ''"
    with suppress(Error), closing(connect(f"{store.absolute().as_uri()}?mode=ro", uri=True)) as db:
        return [url for (url,) in db.execute(query)]
    return []
