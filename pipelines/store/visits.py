"""When the engines were told of each URL, and when each of them first fetched it after that."""

from collections.abc import Iterable, Iterator
from math import inf
from sqlite3 import Connection
from typing import Literal, NamedTuple

from indexwhen.pipelines.dating.moments import DAY

GOOGLEBOT = "Googlebot"

Witness = Literal["logs", "google"]  # Google knows only of its own visits.

_IN_PERIOD = "is_announcement AND at >= :since AND at < :until"
_LOGGED = f"(NOT :logged OR CAST({{}} / {DAY} AS INTEGER) IN log_days)"
_CAME = "FROM visits WHERE announcement = id AND told + delay <= :by"


class Announcement(NamedTuple):
    id: int
    url: str
    announced: float
    is_live: bool  # It told of a page that was added or changed, and not of a removal or a URL sent by hand.


class FirstFetch(NamedTuple):
    engine: str  # Its crawler's name, such as Bingbot.
    at: float
    delay: float


class EngineUptake(NamedTuple):
    engine: str
    fetched: int
    share: float
    median_delay: float


class Uptake(NamedTuple):
    """What became of the pages that were announced in a period."""

    announced: int
    engines: list[EngineUptake]  # Those that came, the keenest first.
    missed: int  # The pages that none came for.
    missed_urls: list[str]


class Visits:
    def __init__(self, db: Connection) -> None:
        self.db = db

    def of(self, url: str) -> list[FirstFetch]:
        """Since the URL's last announcement, the soonest first."""
        rows = self.db.execute(
            """SELECT engine, told + delay, delay FROM visits
            WHERE announcement = (SELECT max(id) FROM deliveries WHERE url = ? AND is_announcement) ORDER BY delay, engine""",
            (url,),
        )
        return list(map(FirstFetch._make, rows))

    def known_until(self, witness: Witness = "logs") -> float | None:
        """The end of the logs that were read, or Google's last answer. None if there were none."""
        row = self.db.execute("SELECT value FROM meta WHERE name = ?", (f"{witness}_until",)).fetchone()
        return float(row[0]) if row else None

    def logged_until(self, moment: float) -> float | None:
        """How far the logs go on from this moment without lacking a day. None if they lack its own."""
        day = first = int(moment // DAY)
        while self.db.execute("SELECT 1 FROM log_days WHERE day = ?", (day,)).fetchone():
            day += 1
        end = min(day * DAY - 1, self.known_until() or 0)
        return end if day > first and end > moment else None

    def logged_days(self, since: float, until: float) -> list[float]:
        """The start of each."""
        query = f"SELECT day * {DAY} FROM log_days WHERE (day + 1) * {DAY} > ? AND day * {DAY} <= ? ORDER BY day"
        return [start for (start,) in self.db.execute(query, (since, until))]

    def count_announced(self, since: float = 0, until: float = inf) -> int:
        query = f"SELECT count(DISTINCT url) FROM deliveries WHERE {_IN_PERIOD}"
        return int(self.db.execute(query, {"since": since, "until": until}).fetchone()[0])

    def uptake(
        self, since: float = 0, until: float = inf, most: int = 100, *, by: float = inf, logged: bool = False
    ) -> Uptake:
        """A page counts once, however often it was announced. The median is of all its first fetches.

        Visits count up to `by`. With `logged`, only the announcements do whose day the logs cover.
        """
        values = {"since": since, "until": until, "most": most, "by": by, "logged": logged}
        pages = (
            f"FROM deliveries INDEXED BY deliveries_by_url WHERE {_IN_PERIOD} AND {_LOGGED.format('at')} GROUP BY url"
        )
        came = self.db.execute(
            f"""SELECT engines, count(*) FROM (SELECT group_concat(
                (SELECT group_concat(engine) {_CAME})) AS engines {pages}) GROUP BY 1""",
            values,
        ).fetchall()
        announced, missed = sum(count for _, count in came), sum(count for engines, count in came if not engines)
        fetched: dict[str, int] = {}
        for engines, count in came:
            for engine in set(engines.split(",")) if engines else ():
                fetched[engine] = fetched.get(engine, 0) + count
        unvisited = self.db.execute(
            f"SELECT url {pages} HAVING NOT max(EXISTS (SELECT 1 {_CAME})) LIMIT :most",
            values | {"most": min(most, missed)},
        )
        return Uptake(
            announced,
            [
                EngineUptake(engine, count, count / announced, self._median_delay(engine, values))
                for engine, count in sorted(fetched.items(), key=lambda each: (-each[1], each[0]))
            ],
            missed,
            [url for (url,) in unvisited],
        )

    def _median_delay(self, engine: str, period: dict[str, float]) -> float:
        rows = f"""FROM visits WHERE engine = :engine AND told >= :since AND told < :until AND told + delay <= :by
            AND {_LOGGED.format("told")}"""
        values = {"engine": engine, **period}
        count = self.db.execute(f"SELECT count(*) {rows}", values).fetchone()[0]
        middle = f"SELECT delay {rows} ORDER BY delay LIMIT {2 - count % 2} OFFSET {(count - 1) // 2}"
        return float(self.db.execute(f"SELECT avg(delay) FROM ({middle})", values).fetchone()[0])

    def announcements(self) -> Iterator[Announcement]:
        """By URL, the earliest first."""
        rows = self.db.execute(
            "SELECT id, url, at, outcome IN ('added', 'changed') FROM deliveries WHERE is_announcement ORDER BY url, at"
        )
        return map(Announcement._make, rows)

    def record(self, fetches: Iterable[tuple[Announcement, str, float]]) -> int:
        """Each is by an engine, at a time. Only the first is kept; the result is how many had none before."""
        count = "SELECT count(*) FROM visits"
        with self.db:
            before = self.db.execute(count).fetchone()[0]
            self.db.executemany(
                """INSERT INTO visits SELECT id, ?, at, max(0, ? - at) FROM deliveries WHERE id = ?
                ON CONFLICT (announcement, engine) DO UPDATE SET delay = excluded.delay WHERE excluded.delay < delay""",
                ((engine, at, told.id) for told, engine, at in fetches),
            )
            return int(self.db.execute(count).fetchone()[0] - before)

    def note_known_until(self, moment: float, witness: Witness = "logs", days: Iterable[int] = ()) -> None:
        """`days` are the others of which the logs had a line, counted in UTC from 1970."""
        with self.db:
            if witness == "logs":
                self.db.executemany("INSERT OR IGNORE INTO log_days VALUES (?)", zip({*days, int(moment // DAY)}))
            self.db.execute(
                "INSERT OR REPLACE INTO meta VALUES (?, ?)",
                (f"{witness}_until", max(moment, self.known_until(witness) or 0)),
            )
