"""The pages that a partial run asks for."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.store.pages import CAME_OR_WENT, TRACKED
from indexwhen.pipelines.store.spellings import as_stored
from indexwhen.pipelines.store.this_run import ThisRun

_COOLING = 30 * DAY  # Edits come in bursts: a page that has been still for this long is half as likely to change.
_LEAST_RATE = 0.1  # Of any page, where one that has just changed for the first time has 1.

_FREE = "id NOT IN (SELECT page FROM chosen)"
_KNOWN = "state = 'live' AND listed >= :listing"
_REDATED = f"{_KNOWN} AND redated > max(checked, :after) AND {_FREE}"
_SCATTERED = "id * 2654435761 % 4294967296"


class Role(StrEnum):
    NAMED = "named"
    LIKELY = "likely"  # Something suggests that it has changed.
    SHARE = "share"  # Its turn has come. These and the witnesses are a fair sample of the site.
    WITNESS = "witness"  # It is only evidence: no conclusion is drawn about it.


class Choice:
    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run

    def _take(self, role: Role, condition: str, **values: object) -> int:
        with self.db:
            query = f"INSERT OR IGNORE INTO chosen SELECT id, :role FROM pages WHERE {condition}"
            return self.this_run.execute(query, role=role, **values).rowcount

    def add(self, pages: Iterable[int], role: Role) -> None:
        with self.db:
            self.db.executemany("INSERT OR IGNORE INTO chosen VALUES (?, ?)", ((page, role) for page in pages))

    def add_urls(self, urls: Iterable[str]) -> None:
        for url in urls:
            self._take(Role.LIKELY, "url = :url AND listed >= :listing", url=as_stored(self.db, url))

    def add_target(self, url: str) -> None:
        if self.this_run.is_partial:
            self.add_urls([url])

    def count(self) -> int:
        return self.this_run.number("SELECT count(*) FROM chosen")

    def find_listed(self, url: str) -> int:
        return self.this_run.number(f"SELECT max(id) FROM pages WHERE url = :url AND {TRACKED}", url=url)

    def tracked(self) -> Iterable[tuple[int, str]]:
        return self.this_run.execute(f"SELECT id, url FROM pages WHERE {TRACKED}")

    def outcome(self, page: int) -> str | None:
        row = self.this_run.execute(
            "SELECT outcome FROM pages WHERE id = :page AND checked = :run", page=page
        ).fetchone()
        return row[0] if row else None

    def add_comings_and_goings(self, *, suspects: bool) -> int:
        """The pages that have entered or left the sitemap since they were checked."""
        return self._take(Role.LIKELY, f"{TRACKED} AND ({CAME_OR_WENT} OR (suspect AND :suspects))", suspects=suspects)

    def add_from_incidents(self, most: int) -> None:
        some = """SELECT page FROM incident_pages CROSS JOIN pages p ON p.id = page
            JOIN incidents i ON i.id = incident WHERE ended IS NULL ORDER BY checked LIMIT :most"""
        self._take(Role.LIKELY, f"id IN ({some})", most=most)

    def redatings(self, after: int) -> dict[str, int]:
        """How many pages were given each new date, to the hour, in a run later than `after`."""
        query = f"SELECT coalesce(substr(lastmod, 1, 13), ''), count(*) FROM pages WHERE {_REDATED} GROUP BY 1"
        return dict(self.this_run.execute(query, after=after))

    def redated(self, after: int, hours: Sequence[str], most: int = -1) -> list[int]:
        query = f"""SELECT id FROM pages WHERE {_REDATED} AND instr(:hours, '|' || coalesce(substr(lastmod, 1, 13), '') || '|')
            ORDER BY {_SCATTERED} LIMIT :most"""
        return [page for (page,) in self.this_run.execute(query, after=after, hours=f"|{'|'.join(hours)}|", most=most)]

    def count_differing(self, pages: Iterable[int]) -> int:
        query = "SELECT count(*) FROM candidates WHERE page = ? AND outcome != 'unchanged'"
        return sum(self.db.execute(query, (page,)).fetchone()[0] for page in pages)

    def census(self, before: float) -> tuple[int, int]:
        """The tracked pages, and those of them that have not been checked since then."""
        with self.db:  # A clock that ran fast must not keep a page from its turn.
            self.this_run.execute("UPDATE pages SET checked_at = 0 WHERE checked_at > :now + 60")
        query = f"SELECT count(*), total(checked_at <= :before) FROM pages WHERE {TRACKED}"
        tracked, waiting = self.this_run.execute(query, before=before).fetchone()
        return tracked, int(waiting)

    def add_longest_unchecked(self, count: int) -> None:
        self._take(Role.SHARE, f"{TRACKED} AND {_FREE} ORDER BY checked_at, {_SCATTERED} LIMIT :count", count=count)

    def add_likeliest(self, count: int) -> None:
        """By the page's estimated rate of change, and by how long an edit could have waited."""
        last = "coalesce(changed_at, (julianday(substr(lastmod, 1, 10)) - 2440587.5) * 86400)"
        rate = f"coalesce(max(liveliness, 1) / (1 + max(0, :now - {last}) / {_COOLING}), 0) + {_LEAST_RATE}"
        order = f"({rate}) * (:now - checked_at) DESC"
        self._take(Role.LIKELY, f"{_KNOWN} AND {_FREE} ORDER BY {order} LIMIT :count", count=count)

    def changed(self, most: int) -> list[str]:
        """Some chosen pages that seem to have changed."""
        query = (
            f"SELECT url FROM candidates WHERE outcome = 'changed' ORDER BY {_SCATTERED.replace('id', 'page')} LIMIT ?"
        )
        return [url for (url,) in self.db.execute(query, (most,))]

    def moved(self, most: int) -> list[tuple[int, str]]:
        """Some pages that came or went."""
        query = "SELECT page, url FROM candidates WHERE outcome IN ('added', 'removed') LIMIT ?"
        return self.db.execute(query, (most,)).fetchall()

    def share_changed(self) -> tuple[int, int]:
        """Of the fair sample: how many pages would be sent, and how many there are."""
        changed, sample = self.db.execute(
            """SELECT total(outcome IN ('changed', 'removed')), count(*) FROM chosen LEFT JOIN candidates USING (page)
            WHERE role = 'share' AND page NOT IN (SELECT page FROM troubles)"""
        ).fetchone()
        return int(changed), sample
