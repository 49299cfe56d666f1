"""Places that differ between two looks at one page, and how to leave them out."""

import re
from collections.abc import Iterable
from itertools import pairwise

from indexwhen.pipelines.reading.blocks import Block
from indexwhen.pipelines.reading.commerce import PRICE, STOCK
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.verdict.marks import Extent, Mark
from indexwhen.pipelines.verdict.parts import OFFER, Part, by_place, is_named_offer, name_of, parts_of
from indexwhen.pipelines.verdict.profile import digest

_TOKEN = re.compile(r"[\u3040-\u9fff]|\d[\d.,:]*\d(?!\w)|[^\W\u3040-\u9fff]+|\S")
_STOCK_LEVEL = re.compile(rf"\d* ?(?:in )?(?:{STOCK.pattern})", re.I)
_ANY = "\2"


def find_marks(url: str, looks: list[bytes], rules: Rules) -> set[Mark]:
    """The least that must be left out for all these looks to read the same."""
    marks: set[Mark] = set()
    readings = [by_place(parts_of(read(url, source, rules))) for source in looks]
    for first, second in pairwise(readings):
        lengths = {place: sum(len(part.block.text) for part in parts) for place, parts in first.items()}
        prose = max(lengths, key=lengths.__getitem__, default=None)
        for place in first.keys() | second.keys():
            marks |= _marks_at(place, first.get(place, []), second.get(place, []), place == prose)
    return marks


def _marks_at(place: str, first: list[Part], second: list[Part], is_prose: bool) -> set[Mark]:
    keys = [part.key for part in first], [part.key for part in second]
    if keys[0] == keys[1]:
        return set()
    if sorted(keys[0]) == sorted(keys[1]):
        return {Mark(place, Extent.ORDER)}
    if len(first) != len(second):  # Leaving out all of the text would hide every edit.
        return set() if is_prose else {Mark(place, Extent.ALL)}
    marks = set()
    for number, (one, other) in enumerate(zip(first, second, strict=True)):
        if one.key != other.key:
            pattern = _pattern(_tokens(one), _tokens(other))
            marks.add(Mark(place, Extent.WORDS, pattern) if pattern else Mark(place, Extent.BLOCK, str(number)))
    picks = sum(mark.extent == Extent.BLOCK for mark in marks)
    is_list_of_links = all(part.links for part in first)
    if picks and (len(first) == 1 or is_list_of_links) and not (is_prose and not is_list_of_links):
        return {Mark(place, Extent.ALL)}
    return marks


def _tokens(part: Part) -> list[str]:
    return _TOKEN.findall(str(part.block))


def _pattern(one: list[str], other: list[str]) -> str:
    if len(one) != len(other):
        return ""
    differing = [(a, b) for a, b in zip(one, other, strict=True) if a != b]
    if len(differing) * 2 > len(one) and not all(re.search(r"\d", a + b) for a, b in differing):
        return ""
    return " ".join(a if a == b else _ANY for a, b in zip(one, other, strict=True))


def leave_out(parts: list[Part], marks: Iterable[Mark]) -> tuple[list[Part], dict[Mark, int]]:
    """The parts less what the marks cover, and a digest of what each mark covered."""
    kept: list[Part | None] = list(parts)
    covered = {}
    for mark in sorted(marks, key=_width):
        here = [index for index, part in enumerate(parts) if part.place == mark.place]
        if mark.extent == Extent.BLOCK:
            here = here[int(mark.detail) :][:1]
        elif mark.extent == Extent.WORDS:
            here = [index for index in here if _fits(mark.detail, parts[index])]
        covered[mark] = digest(*(parts[index].key for index in here))
        if mark.extent == Extent.ORDER:
            ordered = sorted((kept[index] for index in here), key=lambda part: part.key if part else "")
            for index, part in zip(here, ordered, strict=True):
                kept[index] = part
            continue
        for index in here:
            kept[index] = _remainder(parts[index], mark)
    return [part for part in kept if part], covered


def _width(mark: Mark) -> tuple[bool, bool, int, str]:
    """Where marks overlap the widest has the last word, and the order is taken of what is left."""
    return mark.extent == Extent.ORDER, mark.extent != Extent.WORDS, mark.detail.count(_ANY), mark.detail


def _fits(pattern: str, part: Part) -> bool:
    wanted, tokens = pattern.split(" "), _tokens(part)
    return len(wanted) == len(tokens) and all(a in (_ANY, b) for a, b in zip(wanted, tokens, strict=True))


def _remainder(part: Part, mark: Mark) -> Part | None:
    """The words that hold still. Prices and stock are never left out, except on a card that links to another page."""
    still = [mark.detail.replace(_ANY, "…")] if mark.extent == Extent.WORDS else []
    if part.place == OFFER:
        return part
    if len(part.text) < 120 and not _is_card(part):
        if is_named_offer(part) or (not still and len(part.text) < 60 and STOCK.search(part.text)):
            return part
        still += PRICE.findall(part.text) + _STOCK_LEVEL.findall(part.text[:60])
    return Part.of(Block(" ".join(still), element=part.block.element), part.place) if still else None


def _is_card(part: Part) -> bool:
    """A link, or a line in one of several like boxes that each hold a link."""
    card = None if part.block.element is None else part.block.element.getparent()
    if part.links or card is None:
        return bool(part.links)
    beside = [each for each in (card.getprevious(), card.getnext()) if each is not None]
    has_link = card.tag == "a" or card.find(".//a[@href]") is not None
    return has_link and name_of(card) in map(name_of, beside)
