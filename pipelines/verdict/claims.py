"""An edit is the page's own unless a claim to the contrary finds enough witnesses, across the site or in its history."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from hashlib import blake2b
from typing import NamedTuple

from indexwhen.pipelines.reading.thresholds import INCIDENT, MANY, MOST
from indexwhen.pipelines.verdict.codes import Excuse


def digest(*texts: object) -> int:
    return int.from_bytes(blake2b("\1".join(map(str, texts)).encode(), digest_size=8).digest(), signed=True)


class Support(NamedTuple):
    """The pages that bear witness to one key."""

    now: int = 0
    earlier: int = 0  # Other pages, in earlier runs.
    runs: int = 0  # Earlier runs in which it had as many as it needed.


class Testimony(NamedTuple):
    """What one page adds to the evidence."""

    key: int
    needed: int = 0  # With so many witnesses, the key is remembered as proved. 0 if it is for this run alone.
    adds_up: bool = False
    place: int = 0  # For the shape of an edit.


class Claim(NamedTuple):
    """The edit does not count if `needed` pages bear witness to `key`, in this run or in a recent one."""

    rule: Excuse
    key: int = 0
    needed: int = 0  # 0 if the stored pages or this place's history are witness enough.
    standing: int = 0  # How many stored pages show the same.
    history: int = 0  # Stands for this place on this page, which must have moved likewise in `runs` earlier runs.
    runs: int = 0
    rival: int = 0  # A key that speaks against it, and that it must outnumber.
    premise: int = 0  # A key that must have many witnesses too.
    witness: bool = True  # Whether this page is one of them.
    exact: bool = False  # The key is this very edit, so witnesses add up over runs, as a cache lets pages through.

    def holds(self, support: Callable[[int], Support]) -> bool:
        if not self.needed:
            return self._has_history(support)
        if self.premise and not Claim(self.rule, self.premise, MANY, exact=True).holds(support):
            return False
        found = support(self.key)
        if self.rival and (rival := support(self.rival)).now + rival.earlier > (found.now + found.earlier) * MOST:
            return False
        adds_up = self.exact and self.needed <= MANY and found.now + found.earlier >= INCIDENT
        return found.runs > 0 or found.now >= self.needed or adds_up

    def testimony(self, support: Callable[[int], Support], *, is_heard: bool) -> Iterator[Testimony]:
        if self.history:
            yield Testimony(self.history, 1)
        if self.witness and self.needed and is_heard and self._has_history(support):
            yield Testimony(self.key, self.needed, self.exact or bool(self.rival))
            if self.rival:
                yield Testimony(self.rival, adds_up=True)

    def _has_history(self, support: Callable[[int], Support]) -> bool:
        return not self.runs or support(self.history).runs >= self.runs


class Topic(IntEnum):
    """What an edit is about, in the order in which it matters to a reader."""

    PRICE, STOCK, DATE, TITLE, HEADING, TEXT, DESCRIPTION, PICTURE, LINK, FIELD, BOX = range(11)


class Edit(NamedTuple):
    place: str
    box: str  # The name of the box that holds it, or else its place.
    old: str
    new: str
    topic: Topic
    shape: int  # Equal where the same words left and entered the same place, or the same line changed its figures.
    claims: tuple[Claim, ...] = ()
    is_swap: bool = False  # Whole blocks were replaced or moved, as by a random pick.

    def excuse(self, support: Callable[[int], Support]) -> Claim | None:
        return next((claim for claim in self.claims if claim.holds(support)), None)
