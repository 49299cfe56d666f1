"""An edit is the page's own unless a claim to the contrary finds enough support across the site."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple


class Rule(StrEnum):
    """Why an edit does not count, in the words that `why` prints."""

    FURNITURE = "the site's furniture changed"
    NEW_FIELD = "the template gained or lost a field"
    CROSS_LINKS = "links to neighbouring pages moved"
    ORDER = "the entries of a listing only changed places"
    STAMP = "a build stamp moved"
    CONTRIBUTORS = "a list of contributors changed"
    TYPOGRAPHY = "only quotes and dashes changed"
    MOVED_IMAGES = "the same images moved to another address"
    EXCERPT = "a description cut from the text was cut differently"
    RELATIVE_TIME = "a relative time moved"
    COUNTER = "a counter moved"
    OUTPUT = "an example's output differs by run"


class Claim(NamedTuple):
    """The edit does not count if at least `needed` pages bear witness to `key`."""

    rule: Rule
    key: int = 0
    needed: int = 0
    witness: bool = True  # Whether this page is one of them.
    lasting: bool = True  # Whether its witness also counts in later runs.


class Edit(NamedTuple):
    place: str
    old: str
    new: str
    claims: tuple[Claim, ...] = ()
    rewritten: bool = False  # Whole blocks were swapped or moved, as a random pick would be.

    def excuse(self, support: Callable[[int], int]) -> Rule | None:
        return next((each.rule for each in self.claims if not each.needed or support(each.key) >= each.needed), None)
