"""Addresses of one form are a family, which is followed for as long as it yields pages.

Two things are without end. Some addresses are no pages: histories, login forms, sort orders. Others are pages that say
nothing new and lead to more of their kind, as a calendar's do.
"""

import re
from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from indexwhen.pipelines.values.site import path_of

DRY = 2  # After so many pages in a row with nothing new, their links are followed on trial.

_PATIENCE, _QUERY_PATIENCE = 8, 3  # Addresses that are tried of a family that has yielded no page.
_MISSES_PER_PAGE, _QUERY_MISSES_PER_PAGE = 10, 2
_TRIAL = 40  # Pages of one area that may be tried in a row, and neither say nor lead to anything new.
_DEEPEST, _MOST_REPEATS = 16, 3  # Of a path's segments. A wrong relative link makes a longer path on each page.
_NUMBER = re.compile(r"%[0-9A-Fa-f]{2}|(\d+)")
_TRIALS = "~"


class Grade(StrEnum):
    """What an address turned out to be."""

    FRUITFUL = "fruitful"  # A page that says something new.
    DULL = "dull"  # A page that differs from others in its figures, or in the order of its words.
    PASSAGE = "passage"  # No page, but it has led to one, as a redirect or a list that is noindex does.
    BARREN = "barren"  # No page, or another view of one.


class Family(NamedTuple):
    name: str
    pages: int = 0
    misses: int = 0
    passed: int = 0  # Its addresses that were left out.

    @property
    def room(self) -> int:
        """How many more of its addresses may be tried in vain."""
        if self.name.startswith(_TRIALS):
            return _TRIAL - self.misses
        if "?" in self.name[:-1]:
            return _QUERY_PATIENCE + self.pages * _QUERY_MISSES_PER_PAGE - self.misses
        return _PATIENCE + self.pages * _MISSES_PER_PAGE - self.misses

    @property
    def is_sampled(self) -> bool:
        """Its 4th address that is left out is tried all the same, as are the 16th, the 64th and so on."""
        is_power_of_four = self.passed.bit_count() == 1 and self.passed.bit_length() % 2
        return self.passed > 1 and bool(is_power_of_four) and not self.name.startswith(_TRIALS)


def parts_of(url: str) -> tuple[list[str], dict[str, str]]:
    """The segments of its path, with each number as 0, and its query."""
    path, _, query = path_of(url).partition("?")
    segments = _NUMBER.sub(lambda found: "0" if found[1] else found[0], path).strip("/").split("/")
    return segments, dict(pair.partition("=")[::2] for pair in query.split("&") if pair)


def _keys(query: dict[str, str]) -> str:
    return "?" + "&".join(sorted(query)) if query else ""


def stem_of(url: str) -> str:
    """What the pages of one list have in common."""
    segments, query = parts_of(url)
    return "/".join(segments) + _keys(query)


def families_of(url: str) -> list[str]:
    """Such as `/wiki/*?action`, and for a deeper path also `/shop/*/reviews`."""
    segments, query = parts_of(url)
    *folders, last = segments
    is_script = query and ("." in last or not (folders or url.partition("?")[0].endswith("/")))
    forms = [[*folders, last if is_script else "*"]]
    if len(folders) > 1 and "0" not in last:
        forms.append([folders[0], *"*" * (len(folders) - 1), last])
    return ["/" + "/".join(form) + _keys(query) for form in forms]


def clan_of(url: str) -> list[str]:
    """The family of all the queries on its path, if it has a query."""
    return [families_of(url)[0].partition("?")[0] + "?"] if "?" in url else []


def kin_of(url: str) -> list[str]:
    """The families that speak against a query whose own has begun badly: its clan, and that of each key alone."""
    keys = parts_of(url)[1]
    return [clan + key for clan in clan_of(url) for key in ("", *(keys if len(keys) > 1 else ()))]


def area_of(url: str) -> str:
    """The family in which it is tried, if it was found through pages with nothing new."""
    segments, query = parts_of(url)
    return f"{_TRIALS}/{segments[0] if query or segments[1:] else ''}{'?' * bool(query)}"


def is_loop(url: str) -> bool:
    segments = path_of(url).partition("?")[0].strip("/").split("/")
    words = Counter(each for each in segments if not each.isdecimal())
    return len(segments) > _DEEPEST or max(words.values(), default=0) > _MOST_REPEATS
