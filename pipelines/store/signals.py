"""What each page tells search engines, what it told them before, and each version of robots.txt."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping

from indexwhen.pipelines.store.this_run import ThisRun

KEEP_CHANGES = 20  # Of each signal of a page.
KEEP_ROBOTS = 100

COMMIT = (
    "INSERT OR REPLACE INTO signals SELECT * FROM new_signals",
    "INSERT INTO signal_changes (page, name, old, new, run, at) SELECT *, :run, :now FROM new_signal_changes",
    f"""DELETE FROM signal_changes WHERE id IN (
        SELECT (SELECT id FROM signal_changes WHERE page = n.page AND name = n.name
            ORDER BY id DESC LIMIT 1 OFFSET {KEEP_CHANGES}) FROM new_signal_changes n)""",
)


class SignalHistory:
    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run

    def of(self, page: int) -> dict[str, str]:
        row = self.db.execute("SELECT signals FROM signals WHERE page = ?", (page,)).fetchone()
        return json.loads(row[0]) if row else {}

    def stage(self, page: int, signals: Mapping[str, str], changes: Iterable[tuple[str, str, str]]) -> None:
        """Each change is a name, with its old and new values. They are stored with the run's verdicts."""
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO new_signals VALUES (?, ?)", (page, json.dumps(signals)))
            rows = ((page, *change) for change in changes)
            self.db.executemany("INSERT OR REPLACE INTO new_signal_changes VALUES (?, ?, ?, ?)", rows)

    def staged(self, names: Collection[str]) -> list[tuple[int, str, str, str]]:
        """The changes of these signals on pages that were live, and still are."""
        return self.db.execute(
            """SELECT page, name, old, new FROM new_signal_changes JOIN candidates USING (page)
            WHERE instr(?, name) AND outcome IN ('changed', 'unchanged', 'template', 'volatile')""",
            (" ".join(names),),
        ).fetchall()

    def since(self, name: str, time: float) -> Iterator[tuple[str, str, str]]:
        """Each URL on which a signal has changed since then, with its old and new value."""
        query = """SELECT url, old, new FROM signal_changes s CROSS JOIN pages ON pages.id = page
            WHERE s.id > coalesce((SELECT max(id) FROM signal_changes WHERE at < ?1 - 0.001), 0) AND name = ?2"""
        return self.db.execute(query, (time, name))

    def note_robots(self, text: str) -> str | None:
        """The last version, if its rules differ from these. A comment may bear a date."""
        row = self.db.execute("SELECT text FROM robots_versions ORDER BY id DESC LIMIT 1").fetchone()
        if row and _rules(row[0]) == _rules(text):
            return None
        with self.db:
            last = self.this_run.execute(
                "INSERT INTO robots_versions VALUES (NULL, :run, :now, :text)", text=text
            ).lastrowid
            self.db.execute("DELETE FROM robots_versions WHERE id <= ? - ?", (last, KEEP_ROBOTS))
        return row[0] if row else None


def _rules(text: str) -> list[str]:
    return [rule for line in text.splitlines() if (rule := line.partition("#")[0].strip())]
