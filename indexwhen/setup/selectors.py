"""Selectors for what differs between two looks at a page. Each is tried before anyone is told to paste it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from turbohtml import Element

from indexwhen.pipelines.reading.blocks import Block, name_of
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules, Selectors
from indexwhen.pipelines.verdict.parts import parts_of

_MOST, _TRIED = 3, 10  # Selectors, and blocks.
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


def selectors_for(url: str, looks: list[bytes], rules: Rules) -> list[str]:
    """Each leaves out something that differs, in every look, and nothing that holds still."""

    def parts(*ignore: str) -> list[list[Block]]:
        trial = replace(rules, selectors=(*rules.selectors, Selectors(ignore=ignore))) if ignore else rules
        return [parts_of(read(url, source, trial)) for source in looks]

    found: list[str] = []
    first = parts()
    steady, moving = _split(first)
    for part in islice((each for each in first[0] if each.element and each.key in moving), _TRIED):
        for selector in _candidates(part.element) if part.element and part.key in moving else ():
            still, left = _split(parts(*found, selector))
            if still >= steady and part.key not in left and moving.total() - left.total() >= len(looks):
                found, moving = [*found, selector], left
                break
    return found[:_MOST]


def _split(readings: list[list[Block]]) -> tuple[Counter[str], Counter[str]]:
    """The blocks that both looks have, and the others."""
    one, other = (Counter(part.key for part in parts) for parts in readings)
    return one & other, (one - other) + (other - one)


def _candidates(element: Element) -> Iterator[str]:
    """The plainest first. A class that differs from look to look is named by the part of it that does not."""
    above = (each for each in element.ancestors if isinstance(each, Element))
    named = [*islice((each for each in above if name_of(each) != each.tag or each.tag in ("main", "article")), 2)]
    rank = 1 + sum(isinstance(each, Element) and each.tag == element.tag for each in element.previous_siblings)
    for spell in (_exactly, _by_stem):
        selector = " ".join(map(spell, [*reversed(named), element]))
        yield from (selector, f"{selector}:nth-of-type({rank})")


def _exactly(element: Element) -> str:
    tag, mark, stem = _name(element)
    names = (element.attr("class" if mark == "." else "id") or "").split()
    whole = next((name for name in names if name.startswith(stem) and _PLAIN_NAME.fullmatch(name)), None)
    return f"{tag}{mark}{whole}" if mark and whole else _by_stem(element)


def _by_stem(element: Element) -> str:
    tag, mark, stem = _name(element)
    is_quotable = stem and not re.search(r"""["'\\]""", stem)
    return f'{tag}[{"class" if mark == "." else "id"}*="{stem}"]' if is_quotable else tag


def _name(element: Element) -> tuple[str, str, str]:
    """Its tag; and `.` or `#` with the class or id by which the verdict knows it, which has lost any number."""
    rest = name_of(element).removeprefix(element.tag)
    return element.tag if _PLAIN_NAME.fullmatch(element.tag) else "*", rest[:1], rest[1:]
