"""An edit counts, unless one of its claims finds enough witnesses."""

from collections.abc import Callable
from enum import IntEnum
from hashlib import blake2b
from typing import NamedTuple

from indexwhen.pipelines.reading.thresholds import HABIT, MANY, MOST
from indexwhen.pipelines.verdict.codes import Excuse


def digest(*texts: object) -> int:
    return int.from_bytes(blake2b("\1".join(map(str, texts)).encode(), digest_size=8).digest(), signed=True)


def moved_key(path: str) -> int:
    """Has a witness if the page at `path` came, went or was renamed."""
    return digest("moved", path.partition("#")[0])


class Support(NamedTuple):
    """What is known of one key."""

    pages: int = 0  # That show it now.
    sampled: int = 0  # Those of them that are in the site's sample.
    proved: int = 0  # The last run in which it had all its witnesses.


Witnesses = Callable[[int], Support]


class Claim(NamedTuple):
    """The edit does not count if so many pages show `key`. More witnesses never undo a claim that has no rival."""

    rule: Excuse
    key: int = 0
    pages: int = 0
    sampled: int = 0  # A share of the site is counted in its sample, which is the same for every run.
    rival: int = 0  # A key that speaks against the claim, and that it must outnumber.
    proof: int = 0  # Stands for this very edit, which stays excused while a cache lets it through page by page.
    standing: int = 0  # The sampled pages that have such a line, where they are witness enough.
    testifies: bool = True  # Whether this page is a witness itself.
    also: int = 0  # A wider key to which it bears witness.

    @property
    def shown(self) -> tuple[int, ...]:
        return self.key, self.rival, self.also

    @property
    def verdict(self) -> int:
        """Stands for the outcome of weighing this claim, which also holds for the pages that the run did not see."""
        return digest(self.rule, self.key, self.sampled > 0)

    def holds(self, witnesses: Witnesses, checked: int) -> bool:
        """`checked` is the run that last saw the page. What was weighed before that was another edit."""
        if (self.proof and witnesses(self.proof).proved) or witnesses(self.verdict).proved > checked:
            return True
        return self.is_witnessed(witnesses)

    def is_witnessed(self, witnesses: Witnesses) -> bool:
        found = witnesses(self.key)
        if self.rival and witnesses(self.rival).pages > found.pages * MOST:
            return False
        return found.pages >= self.pages and found.sampled >= self.sampled


class Topic(IntEnum):
    """What an edit is about, in the order in which it matters to a reader."""

    PRICE, STOCK, DATE, TITLE, HEADING, TEXT, DESCRIPTION, PICTURE, LINK, FIELD, BOX = range(11)


class Edit(NamedTuple):
    place: str
    box: str  # The name of the box that holds it, or else its place.
    old: str
    new: str
    topic: Topic
    shape: int  # Equal where the same words and figures left and entered the same place.
    claims: tuple[Claim, ...] = ()
    line: int = 0  # If only its figures moved: stands for the line, on any page and in any run.
    in_text: bool = False
    drift: int = 0  # That of its reversal is the opposite.
    facts: tuple[int, ...] = ()  # What is true of the pages that could show the same.
    spot: str = ""  # By which a person may have it ignored. Money has none.

    def excuse(self, witnesses: Witnesses, checked: int, moves: int) -> Claim | None:
        """`moves` is how often its line has moved on this page before."""
        if claim := next((each for each in self.claims if each.holds(witnesses, checked)), None):
            return claim
        if not self.line or witnesses(self.line).pages < MANY:
            return None
        # Beside the text, a line that is known to be restless need not have moved on this very page.
        has_company = not self.in_text and witnesses(digest(self.line)).pages >= MANY
        return Claim(Excuse.HABIT) if moves >= HABIT or has_company else None


class Comparison(NamedTuple):
    edits: tuple[Edit, ...] = ()
    shows: tuple[int, ...] = ()  # The keys to which the page bears witness.
    switch: Excuse | None = None  # What the page as a whole went through: one cause for all that is excused on it.
    volatile: tuple[str, ...] = ()  # The places that were left out, and differ.
    is_incomplete: bool = False  # The server failed to render a part that it rendered before.
