"""The store, read for people: past runs, verdicts and submissions, and how each page stands now."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from string import punctuation
from typing import Any
from unicodedata import normalize
from urllib.parse import quote

from indexwhen.pipelines.store.rows import (
    ALWAYS,
    UNSENT_THEN,
    Group,
    LastDelivery,
    PageRecord,
    PastVerdict,
    Post,
    Queued,
    Run,
    Span,
    maybe,
    moment,
    run_of,
)
from indexwhen.pipelines.store.spellings import as_stored
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome
from indexwhen.pipelines.values.site import matches

_WITHIN = "BETWEEN :since AND :until"
_NOTABLE = "fate IS NOT 'ignored'"
_COLUMNS = "at, url, outcome, reason, code, deploy, fate, fated_at, fated_by"
_TRACKED = "state = 'live' AND outcome NOT IN ('skipped', 'delisted')"
_LISTED = "listed >= (SELECT max(listed) FROM pages)"
# But for the pages of incidents.
UNREADABLE = f"""outcome = '{Outcome.UNKNOWN}' AND (state = 'live' OR {_LISTED})
    AND id NOT IN (SELECT page FROM incident_pages WHERE fate IN ('held', 'watched'))"""

# A page that has moved keeps its history, up to when it left its former address.
_OF_PAGE = """url IN (SELECT :url UNION SELECT address FROM former_addresses WHERE new_page = (SELECT id FROM pages WHERE url = :url))
    AND (url = :url OR outcome NOT IN ('removed', 'skipped'))"""


def _verdict(row: tuple[Any, ...]) -> PastVerdict:
    at, url, outcome, reason, code, deploy, fate, fated_at, by, _ = row
    return PastVerdict(moment(at), url, outcome, reason, code, deploy, fate, maybe(fate and fated_at), fate and by)


def _likenesses(word: str) -> list[tuple[str, str]]:
    """LIKE patterns for an address and a title. SQLite knows only the case of ASCII, so a word is tried in each."""
    word = normalize("NFC", word)
    cases = {each.encode(errors="replace").lower(): each for each in (word, word.lower(), word.title(), word.upper())}
    spellings = ((quote(each, punctuation, errors="replace"), each) for each in cases.values())
    return [(_anywhere(url), _anywhere(title)) for url, title in spellings]


def _anywhere(text: str) -> str:
    return "%" + re.sub("[%_^]", r"^\g<0>", text.encode(errors="replace").decode().replace("\0", "?")) + "%"


class PastRuns:
    """Lists come with the latest first."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def damage(self) -> str | None:
        """It reads the whole file."""
        (found,) = self.db.execute("PRAGMA quick_check(1)").fetchone()
        return None if found == "ok" else " ".join(found.split())

    def runs(self, span: Span = ALWAYS, most: int = -1, *, named: bool = True) -> list[Run]:
        """Without `named`, checks of named pages are left out."""
        found: list[Run] = []
        for table in ("runs", "old_runs"):
            query = f"""SELECT id, started, exit_code, summary, deploy, named, sweep FROM {table}
                WHERE started {_WITHIN} AND named <= {named:d} ORDER BY id DESC LIMIT {most - len(found):d}"""
            found += (run_of(*row) for row in self.db.execute(query, span.bounds))
        return found

    def last_success(self) -> datetime | None:
        query = "SELECT started FROM runs WHERE exit_code = 0 AND NOT named ORDER BY id DESC LIMIT 1"
        return next((moment(started) for (started,) in self.db.execute(query)), None)

    def posts(self, span: Span = ALWAYS, most: int = -1, *, accepted: bool = False) -> list[Post]:
        where = f"at {_WITHIN}" + (" AND status IN (200, 202)" if accepted else "")
        return self._posts(where, span.bounds, most)

    def _posts(self, where: str, values: dict[str, Any], most: int) -> list[Post]:
        rows = self.db.execute(
            f"SELECT at, run, endpoint, urls, status, reply FROM submissions WHERE {where} ORDER BY id DESC LIMIT {most:d}",
            values,
        )
        return [
            Post(moment(at), run, endpoint, urls, status, reply, status in (200, 202))
            for at, run, endpoint, urls, status, reply in rows
        ]

    def verdicts(
        self, span: Span, most: int, outcomes: Collection[str] = (), *, url: str = "", pattern: str = ""
    ) -> list[PastVerdict]:
        """Only turns in a page's life are kept as verdicts. With any filter, each page's present outcome counts too."""
        where = [_OF_PAGE] if url else [self._matching(pattern)] if pattern else []
        if outcomes:
            where.append("outcome IN (SELECT value FROM json_each(:outcomes))")
        query = f"""SELECT * FROM (SELECT {_COLUMNS}, id FROM verdicts
            WHERE {" AND ".join([f"at {_WITHIN}", _NOTABLE, *where])} ORDER BY id DESC LIMIT :most)"""
        if where and not (outcomes and {*outcomes} <= {*SENT_OUTCOMES}):
            query += f""" UNION ALL SELECT * FROM (SELECT since, url, outcome, reason, code, NULL, NULL, NULL, NULL, NULL
                FROM pages WHERE {" AND ".join([f"since {_WITHIN}", *where])} AND outcome NOT IN ('added', 'changed', 'removed')
                ORDER BY since DESC LIMIT :most)"""
        values = span.bounds | {"url": url, "outcomes": json.dumps([*outcomes]), "most": most}
        rows = self.db.execute(
            f"SELECT {_COLUMNS}, max(id) FROM ({query}) GROUP BY 1, 2, 3, 4 ORDER BY 1 DESC, 2 DESC LIMIT :most", values
        )
        return [_verdict(row) for row in rows]

    def _matching(self, pattern: str) -> str:
        """A condition on `url`. Python sees only the rows that have the pattern's longest plain stretch."""
        self.db.create_function("matches", 1, lambda url: matches(url, [pattern]), deterministic=True)
        stretches = re.findall(r"[\w/-]+", re.sub(r"^https?://[^/]*|%\w*", " ", pattern), re.ASCII)
        return f"instr(url, '{max(stretches, key=len, default='/')}') AND matches(url)"

    def changes(
        self,
        span: Span,
        most: int,
        url: str = "",
        *,
        withheld: bool | None = None,
        depth: int = 0,
        is_past: bool = False,
    ) -> list[tuple[PastVerdict, str | None]]:
        """Those that were found or sent in the span, each with its edits as JSON. Ignored ones are left out.

        `withheld` ones are held, discarded or undone. With `depth`, only so many of the latest verdicts are searched.
        If the span `is_past`, each is as it stood at its end.
        """
        columns, fate, found = _COLUMNS, "fate", f"at {_WITHIN}"
        if is_past:
            is_open = "(fate IN ('waiting', 'held') OR fated_at > :until)"
            fate = f"iif({is_open}, '{UNSENT_THEN}', fate)"
            columns = f"""at, url, outcome, reason, code, deploy, {fate},
                iif({is_open}, NULL, fated_at), iif({is_open}, NULL, fated_by)"""
            found += f" AND NOT (outcome = 'changed' AND code IS 'approved' AND {is_open})"  # It was still ignored.
        among = "true"
        if withheld is not None:
            among = f"coalesce({fate} IN ('held', 'discarded', 'undone', '{UNSENT_THEN}'), 0) = {withheld:d}"
        if depth:
            among += f" AND id > (SELECT max(id) FROM verdicts) - {depth:d}"
        rows = self.db.execute(
            f"""SELECT {columns}, edits FROM verdicts WHERE {"url = :url AND" if url else ""} {_NOTABLE}
            AND (({found}) OR (fate = 'sent' AND fated_at {_WITHIN}))
            AND outcome IN ('added', 'changed', 'removed') AND {among} ORDER BY id DESC LIMIT {most:d}""",
            span.bounds | {"url": url},
        )
        return [(_verdict(row), row[-1]) for row in rows]

    def spelling(self, url: str) -> str:
        return as_stored(self.db, url)

    def knows(self, url: str) -> bool:
        tables = ("pages", "verdicts", "deliveries")
        query = " UNION ALL ".join(f"SELECT 1 FROM {table} WHERE url = ?1" for table in tables)
        return bool(self.db.execute(query, (url,)).fetchone())

    def resembling(self, words: Sequence[str], most: int) -> dict[str, str | None]:
        """The shortest addresses that have each of the words, in any case, or whose titles do; with those titles."""
        likenesses = [_likenesses(word) for word in words[:10]]
        either = "url LIKE ? ESCAPE '^' OR title LIKE ? ESCAPE '^'"
        where = " AND ".join(["true", *(f"({' OR '.join([either] * len(each))})" for each in likenesses)])
        query = f"""SELECT url, title FROM pages LEFT JOIN titles ON page = id WHERE {where}
            ORDER BY length(url), url LIMIT {most:d}"""
        return dict(self.db.execute(query, [pattern for word in likenesses for pair in word for pattern in pair]))

    def has_had_receiver(self) -> bool:
        """Whether a run has had a key, or has another receiver."""
        query = "SELECT 1 FROM meta WHERE name = 'account' UNION ALL SELECT 1 FROM receivers"
        return bool(self.db.execute(query).fetchone())

    def page(self, url: str) -> PageRecord | None:
        row = self.db.execute(
            """SELECT id, outcome, reason, since, nullif(checked_at, 0), first_seen, ignored,
                coalesce(ignored_at, checked_at), code, revision FROM pages WHERE url = ?""",
            (url,),
        ).fetchone()
        if row is None:
            return None
        page, outcome, reason, since, checked, first_seen, ignored, ignored_at, *rest = row
        return PageRecord(
            page, outcome, reason, maybe(since), maybe(checked), moment(first_seen), ignored, maybe(ignored_at), *rest
        )

    def delivery(self, url: str) -> LastDelivery | None:
        row = self.db.execute(
            """SELECT d.at, d.outcome, coalesce(reason, d.outcome), submission FROM deliveries d LEFT JOIN verdicts v ON v.id = change
            WHERE d.url = ? AND latest ORDER BY receiver != 'indexnow', d.id DESC""",
            (url,),
        ).fetchone()
        if row is None:
            return None
        at, outcome, reason, submission = row
        post = next(iter(self._posts("id = :id", {"id": submission}, 1)), None)
        return LastDelivery(moment(at), outcome, reason, post)

    def queued(self, url: str) -> Queued | None:
        return next(iter(self._queued("v.url = ? ORDER BY fate DESC, id DESC", url, 1)), None)

    def held(self, most: int) -> list[Queued]:
        return self._queued("fate = ?", "held", most)

    def _queued(self, where: str, value: object, most: int) -> list[Queued]:
        query = f"""SELECT v.url, outcome || ': ' || reason, coalesce(queued, at), fate = 'held', not_before, error
            FROM verdicts v LEFT JOIN outbox o ON o.url = v.url AND change = id AND receiver = 'indexnow'
            WHERE fate IN ('waiting', 'held') AND {where} LIMIT ?"""
        return [
            Queued(url, reason, moment(queued), bool(held), maybe(not_before or None), error)
            for url, reason, queued, held, not_before, error in self.db.execute(query, (value, most))
        ]

    def last_sweep(self) -> float | None:
        """Its duration, unless runs have gone on without one for longer than that."""
        query = """SELECT sweep, started + sweep >= (SELECT started FROM runs ORDER BY id DESC LIMIT 1)
            FROM runs WHERE sweep NOTNULL ORDER BY id DESC LIMIT 1"""
        return next((sweep for sweep, is_in_use in self.db.execute(query) if is_in_use), None)

    def census(self, before: float) -> tuple[int, int]:
        """The live pages, and the tracked ones that have not been checked since `before`, in one pass."""
        live, overdue = self.db.execute(
            f"SELECT count(*), total(checked_at < ? AND {_TRACKED}) FROM pages WHERE state = 'live'", (before,)
        ).fetchone()
        return live, int(overdue)

    def unreadable(self) -> list[Group]:
        return self._groups(UNREADABLE)

    def dead(self) -> list[Group]:
        """Of the URLs that the sitemaps still list."""
        return self._groups(f"state = 'gone' AND outcome != '{Outcome.UNKNOWN}' AND {_LISTED}")

    def _groups(self, where: str) -> list[Group]:
        query = f"SELECT reason, count(*), min(url), code FROM pages WHERE {where} GROUP BY reason ORDER BY 2 DESC"
        return [Group(*row) for row in self.db.execute(query)]

    def listed(self, *, live: bool = False) -> Iterator[str]:
        """With `live`, only the pages that are tracked."""
        return (url for (url,) in self.db.execute(f"SELECT url FROM pages WHERE {_TRACKED if live else _LISTED}"))
