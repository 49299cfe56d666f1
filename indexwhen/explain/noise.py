"""The pages that are sent most often, and what keeps moving on them."""

import json
from collections import Counter
from dataclasses import dataclass
from textwrap import shorten
from time import time

from indexwhen.explain.edit_marks import Piece, word_diff
from indexwhen.pipelines.deciding.answers import NOISY, NOISY_WITHIN, ignore_place
from indexwhen.pipelines.running.audit_log import AuditLog
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.noise import Noise
from indexwhen.pipelines.values.outcomes import Decider

_PAGES, _CHANGES, _PLACES = 10, 10, 3


@dataclass(frozen=True)
class Moving:
    id: str | None  # None where it cannot be ignored: it is money, or cannot be told from the page's other text.
    place: str
    times: int
    diff: list[Piece]  # Of the last time.
    is_ignored: bool

    @property
    def headline(self) -> str:
        words = "".join(piece.text for piece in self.diff if piece.kind != "removed")
        return f'the place that read "{shorten(words, 60, placeholder="…")}"'


@dataclass(frozen=True)
class NoisyPage:
    url: str
    sends: int
    changes: int  # The latest, in which `moving` was looked for.
    moving: list[Moving]


def noisy_pages(store: Store) -> list[NoisyPage]:
    noise, since = Noise(store.db), time() - NOISY_WITHIN
    return [_page(noise, url, sends, since) for url, sends in noise.most_sent(since, NOISY, _PAGES)]


def _page(noise: Noise, url: str, sends: int, since: float) -> NoisyPage:
    changes = [
        {(each.get("spot"), each["place"]): each for each in json.loads(edits) if not each["ignored"]}
        for edits in noise.edits(url, since, _CHANGES)
    ]
    latest, ignored = {key: edit for change in reversed(changes) for key, edit in change.items()}, noise.ignored_on(url)
    moving = [
        Moving(*key, times, word_diff(latest[key]["old"], latest[key]["new"]), key[0] in ignored)
        for key, times in Counter(key for change in changes for key in change).most_common(_PLACES)
        if times >= NOISY
    ]
    return NoisyPage(url, sends, len(changes), moving)


def ignore(store: Store, log: AuditLog, by: Decider, name: str) -> list[str]:
    """Take the advice on one place. Gives the pages that it covers, which are none if there is no such advice."""
    found = next((each for page in noisy_pages(store) for each in page.moving if each.id == name), None)
    return ignore_place(store, log, by, name, found.headline) if found else []
