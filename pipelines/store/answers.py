"""What waits for a person's answer, and what that answer does."""

from collections.abc import Collection, Iterable
from itertools import chain
from math import inf
from sqlite3 import Connection
from typing import NamedTuple

from indexwhen.pipelines.store.record import NewChange, Record
from indexwhen.pipelines.values.outcomes import SUBMITTED, Decider, Fate

INCIDENT = "incident"  # The state of a question that is one.


class Question(NamedTuple):
    """A cause or an incident, as far as its pages are in one state."""

    id: str
    state: str
    headline: str
    pages: int
    place: str = ""
    url: str = ""  # Of the example.
    old: str = ""
    new: str = ""
    excuse: str | None = None
    evidence: str = ""
    is_broad: bool = False


class Shown(NamedTuple):
    """How far the record went when a person was shown it. An answer covers nothing that came later."""

    change: float = inf
    member: float = inf  # Of an incident.


EVERYTHING = Shown()


class Remembered(NamedTuple):
    id: str
    answer: str
    at: float
    headline: str


_CAUSES = """SELECT id, state, headline, pages, place, url, old, new, excuse, evidence, is_broad FROM causes JOIN (
    SELECT cause, state, count(DISTINCT page) AS pages FROM {} GROUP BY state, cause) ON cause = id
    ORDER BY state, pages DESC, id LIMIT ?"""
_URL = "(SELECT url FROM pages WHERE id = page)"


def _question(row: tuple[object, ...]) -> Question:
    return Question._make((*row[:-1], bool(row[-1])))


class Answers:
    def __init__(self, db: Connection) -> None:
        self.db, self.record = db, Record(db)

    def open_causes(self, most: int = -1) -> list[Question]:
        """Those that are held, and then those that were ignored."""
        rows = self.db.execute(_CAUSES.format("cause_pages WHERE state IN ('held', 'ignored')"), (most,))
        return list(map(_question, rows))

    def causes_of_run(self, most: int) -> list[Question]:
        """After its commit: those that are held, from any run, and those that it ignored or sent."""
        rows = """(SELECT cause, state, page FROM cause_pages WHERE state = 'held' UNION ALL
            SELECT cause, state, page FROM new_cause_pages CROSS JOIN cause_pages USING (page, cause)
            WHERE +state = 'ignored' OR (+state = 'sent' AND counts))"""
        found = map(_question, self.db.execute(_CAUSES.format(rows), (most,)))
        first: dict[str, Question] = {}
        return [each for each in found if first.setdefault(each.id, each) is each]

    def standing(self) -> list[tuple[Question, str | None]]:
        """Each cause that is held or has an answer for good, with that answer."""
        rows = self.db.execute(
            """SELECT answer, id, iif(EXISTS (SELECT 1 FROM cause_pages WHERE state = 'held' AND cause = id), 'held', '') AS now,
                headline, 0, place, url, old, new, excuse, evidence, is_broad FROM causes WHERE answer NOTNULL OR now = 'held'"""
        )
        return [(_question(row[1:]), row[0]) for row in rows]

    def adopt(self, answered: Iterable[tuple[Question, str | None]]) -> None:
        """Take over another store's answers."""
        with self.db:
            self.db.executemany(
                """INSERT INTO causes (id, headline, place, url, old, new, evidence, is_broad, first_seen, seen, answer)
                VALUES (:id, :headline, :place, :url, :old, :new, '', :is_broad, 0, 9e999, :answer)
                ON CONFLICT (id) DO UPDATE SET answer = :answer""",
                (question._asdict() | {"answer": answer} for question, answer in answered if answer),
            )

    def shown_now(self) -> Shown:
        query = "SELECT coalesce(max(id), 0) FROM {}"
        return Shown(*(self.db.execute(query.format(each)).fetchone()[0] for each in ("verdicts", "incident_members")))

    def urls_of(self, question: Question | None, shown: Shown = EVERYTHING) -> list[str]:
        """Without one, all that are held."""
        rows = (*self._changes(question, shown), *self._in_incidents(question, shown))
        return list(dict.fromkeys(url for url, _ in sorted(rows)))

    def failing_urls(self) -> list[str]:
        return [url for (url,) in self.db.execute("SELECT DISTINCT url FROM outbox WHERE error NOTNULL")]

    def _changes(self, question: Question | None, shown: Shown) -> list[tuple[str, int]]:
        if question is None:
            query = "SELECT url, id FROM verdicts WHERE fate IN ('waiting', 'held') AND fate = 'held' AND id <= ?"
            return self.db.execute(query, (shown.change,)).fetchall()
        query = f"SELECT {_URL}, change FROM cause_pages WHERE state = ? AND cause = ? AND change <= ?"
        return self.db.execute(query, (question.state, question.id, shown.change)).fetchall()

    def _in_incidents(self, question: Question | None, shown: Shown = EVERYTHING) -> list[tuple[str, int]]:
        query = f"""SELECT {_URL}, page FROM incident_pages WHERE fate = 'held' AND incident = coalesce(?, incident)
            AND incident NOT IN (SELECT id FROM incidents WHERE kind = 'moved')
            AND page NOT IN (SELECT page FROM incident_members WHERE id > ?)"""
        return self.db.execute(query, (question and question.id, shown.member)).fetchall()

    def approve(
        self, urls: Collection[str], question: Question | None, by: Decider, now: float, shown: Shown = EVERYTHING
    ) -> None:
        """Only the changes of these URLs that `question` is about. Others of the same pages stay as they are."""
        wanted, record = set(urls), self.record
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            ids = [change for url, change in self._changes(question, shown) if url in wanted]
            if question and question.state == Fate.IGNORED:
                self.db.execute(
                    f"""UPDATE verdicts SET outcome = 'changed', reason = ?, code = 'approved', is_firm = 1
                    WHERE id IN ({record.choose(ids)})""",
                    (f"{question.headline}, which was approved",),
                )
            for url, reason in self._answer_incidents(wanted, question, "sent", now):
                ids.append(record.add(NewChange(url, "removed", reason, "approved"), by, now))
                self.db.execute("UPDATE verdicts SET is_firm = 1 WHERE id = ?", ids[-1:])
            record.release(changes := record.choose(ids), by, now)
            record.move_dates(changes)

    def discard(
        self,
        urls: Collection[str],
        failing: Collection[str],
        question: Question | None,
        by: Decider,
        now: float,
        shown: Shown = EVERYTHING,
    ) -> None:
        """A change that is held for several causes stays so until each is discarded."""
        wanted, record = set(urls), self.record
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            changes = record.choose([change for url, change in self._changes(question, shown) if url in wanted])
            self.db.execute(
                f"UPDATE cause_pages SET state = 'discarded' WHERE change IN ({changes}) AND cause = coalesce(?, cause)",
                (question and question.id,),
            )
            unheld = f"{changes} WHERE NOT EXISTS (SELECT 1 FROM cause_pages c WHERE c.change = answered.change AND +state = 'held')"
            record.close(unheld, Fate.DISCARDED, by, now)
            self._answer_incidents(wanted, question, "dropped", now)
            self._give_up(failing, by, now)

    def _give_up(self, urls: Collection[str], by: Decider, now: float) -> None:
        """For each receiver that has failed to take them. The others still get their change."""
        query = "SELECT change FROM outbox WHERE url = ? AND error NOTNULL"
        changes = self.record.choose([change for url in urls for (change,) in self.db.execute(query, (url,))])
        self.db.executemany("DELETE FROM outbox WHERE url = ? AND error NOTNULL", zip(urls))
        self.db.execute(
            f"""UPDATE verdicts SET fate = 'discarded', fated_at = ?, fated_by = ? WHERE id IN ({changes}) AND fate = 'waiting'
            AND NOT EXISTS (SELECT 1 FROM outbox WHERE url = verdicts.url AND receiver = 'indexnow')""",
            (now, by),
        )

    def _answer_incidents(
        self, urls: set[str], question: Question | None, fate: str, now: float
    ) -> list[tuple[str, str]]:
        """Each page that was answered for, with its trouble. An incident ends with its last page."""
        before, pages = self._holding_incidents(), [each for each in self._in_incidents(question) if each[0] in urls]
        self.db.executemany("UPDATE incident_pages SET fate = ? WHERE page = ?", ((fate, page) for _, page in pages))
        self.db.executemany(
            "UPDATE incidents SET ended = ?, ending = ? WHERE id = ?",
            ((now, "approved" if fate == "sent" else "discarded", each) for each in before - self._holding_incidents()),
        )
        self.db.execute(
            """UPDATE incidents SET pages = (
                SELECT count(*) FROM incident_pages WHERE fate IN ('held', 'watched') AND incident = id)
            WHERE id IN (SELECT incident FROM incident_pages WHERE fate = 'held')"""
        )
        query = "SELECT reason FROM incident_pages WHERE page = ?"
        return [(url, self.db.execute(query, (page,)).fetchone()[0]) for url, page in pages]

    def submit(self, urls: Iterable[str], reason: str, now: float) -> None:
        """By hand. What is held or waits of a URL goes in its stead."""
        with self.db:
            query = "SELECT id FROM verdicts WHERE url = ? AND fate IN ('waiting', 'held')"
            unsent = {url: [each for (each,) in self.db.execute(query, (url,))] for url in urls}
            self.record.move_dates(
                f"SELECT id FROM verdicts WHERE fate = 'held' AND id IN ({self.record.choose([*chain(*unsent.values())])})"
            )
            new = (
                self.record.add(NewChange(url, SUBMITTED, reason), Decider.COMMAND, now)
                for url in unsent
                if not unsent[url]
            )
            changes = self.record.choose([*chain(*unsent.values(), new)])
            self.db.execute(f"UPDATE verdicts SET is_firm = is_firm + 1 WHERE id IN ({changes})")
            self.record.release(changes, Decider.COMMAND, now)

    def _holding_incidents(self) -> set[str]:
        return {name for (name,) in self.db.execute("SELECT DISTINCT incident FROM incident_pages WHERE fate = 'held'")}

    def remember(self, cause: str, answer: str, now: float) -> None:
        with self.db:
            self.db.execute("UPDATE causes SET answer = ?, answered = ? WHERE id = ?", (answer, now, cause))

    def forget(self, name: str) -> None:
        """The answer to a cause, or to a noisy place."""
        with self.db:
            self.db.execute("UPDATE causes SET answer = NULL, answered = NULL WHERE id = ?", (name,))
            self.db.execute("DELETE FROM ignored_places WHERE spot = ?", (name,))

    def remembered(self) -> list[Remembered]:
        rows = self.db.execute(
            """SELECT id, answer, answered, headline FROM causes WHERE answer NOTNULL
            UNION ALL SELECT spot, 'ignored', max(at), headline FROM ignored_places GROUP BY spot ORDER BY 3"""
        )
        return list(map(Remembered._make, rows))
