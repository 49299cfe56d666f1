"""Places that differ between looks at one page, and how to leave them out."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from enum import StrEnum
from itertools import islice, pairwise
from typing import NamedTuple

from turbohtml import Element

from indexwhen.pipelines.reading.blocks import Block, name_of
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reading.thresholds import BADGE, CARD, HALF, LINE, NEAR, VERSIONS
from indexwhen.pipelines.reading.vocabulary import PRICE, PRICE_NAME, SOLD_OUT
from indexwhen.pipelines.verdict.evidence import digest
from indexwhen.pipelines.verdict.figures import MASK
from indexwhen.pipelines.verdict.parts import OFFER, by_place, own_names, parts_of

_TOKEN = re.compile(r"[\u3040-\u9fff]|\d[\d.,:]*\d(?!\w)|[^\W\u3040-\u9fff]+|\S")


class Extent(StrEnum):
    VALUE = "one value"  # `detail` stands for a block that comes and goes.
    WORDS = "some words"  # `detail` is the block, with a wildcard for each.
    BLOCK = "one block"  # `detail` is its number within the place.
    ORDER = "the order"
    ALL = "everything"
    SUSPECT = "nothing"  # The page showed two versions, so it takes more looks to believe it.


class Mark(NamedTuple):
    """What a second look showed to be volatile."""

    place: str
    extent: Extent
    detail: str = ""


def find_marks(url: str, looks: list[bytes], rules: Rules) -> set[Mark]:
    """The least that must be left out for all these looks to read the same."""
    readings = [by_place(parts_of(read(url, source, rules))) for source in dict.fromkeys(looks)]
    marks: set[Mark] = set()
    for place in {place for reading in readings for place in reading}:
        shown = (reading.get(place, []) for reading in readings)
        versions = list({tuple(part.key for part in parts): parts for parts in shown}.values())
        marks.update(_marks_at(place, versions) if len(versions) > 1 else ())
    return marks


def _marks_at(place: str, versions: list[list[Block]]) -> Iterator[Mark]:
    counts = [Counter(part.key for part in parts) for parts in versions]
    if all(each == counts[0] for each in counts):
        yield Mark(place, Extent.ORDER)
        return
    unsteady = {key for one, other in pairwise(counts) for key in (one - other) + (other - one)}
    steady = sum(count for key, count in counts[0].items() if key not in unsteady)
    is_endless = len(versions) >= VERSIONS
    if is_endless and len({len(parts) for parts in versions}) == 1:
        slots = [
            (number, parts)
            for number, parts in enumerate(zip(*versions, strict=True))
            if len({part.key for part in parts}) > 1
        ]
        patterns = [_pattern(parts) for _, parts in slots]
        if all(patterns) or (steady and len(slots) <= steady):
            for (number, _), pattern in zip(slots, patterns, strict=True):
                yield Mark(place, Extent.WORDS, pattern) if pattern else Mark(place, Extent.BLOCK, str(number))
            return
    is_of_links = all(_is_card(part) for part in versions[0])
    if is_endless and (not steady or (is_of_links and steady < len(versions[0]) * HALF)):
        yield Mark(place, Extent.ALL)
    else:
        yield from (Mark(place, Extent.VALUE, str(digest(key))) for key in unsteady)


def _tokens(part: Block) -> list[str]:
    return _TOKEN.findall(str(part))


def _pattern(parts: tuple[Block, ...]) -> str:
    """The words that all of them have, if the others are few or are figures."""
    lines = [_tokens(part) for part in parts]
    if len({len(line) for line in lines}) > 1:
        return ""
    columns = [set(column) for column in zip(*lines, strict=True)]
    differing = [column for column in columns if len(column) > 1]
    if len(differing) > len(columns) * HALF and any(all(map(str.isalpha, column)) for column in differing):
        return ""
    return " ".join(MASK if len(column) > 1 else column.pop() for column in columns)


def leave_out(parts: list[Block], marks: Collection[Mark]) -> tuple[list[Block], dict[str, int]]:
    """The parts less what the marks cover, and a digest of what each marked place shows."""
    if not marks:
        return parts, {}
    marks, kept, covered = set(marks), list[Block | None](parts), {}
    wildcards: dict[tuple[str, int], set[frozenset[int]]] = {}  # By place and length: few, however many the marks.
    for mark in marks:
        if mark.extent == Extent.WORDS:
            tokens = mark.detail.split(" ")
            masked = frozenset(index for index, token in enumerate(tokens) if token == MASK)
            wildcards.setdefault((mark.place, len(tokens)), set()).add(masked)
    indexes: dict[str, list[int]] = {mark.place: [] for mark in marks if mark.extent != Extent.SUSPECT}
    for index, part in enumerate(parts):
        indexes.get(part.place, []).append(index)
    for place, here in indexes.items():
        covered[place] = digest(*(parts[index].key for index in here))
        for number, index in enumerate(here):
            part = parts[index]
            whole = (Extent.ALL, ""), (Extent.BLOCK, str(number)), (Extent.VALUE, str(digest(part.key)))
            if any(Mark(place, *each) in marks for each in whole):
                kept[index] = _remainder(part, "")
                continue
            tokens = _tokens(part) if wildcards else []
            for masked in sorted(wildcards.get((place, len(tokens)), ()), key=lambda each: (len(each), sorted(each))):
                pattern = " ".join(MASK if each in masked else token for each, token in enumerate(tokens))
                if Mark(place, Extent.WORDS, pattern) in marks:
                    kept[index] = _remainder(part, pattern.replace(MASK, "…"))
        if Mark(place, Extent.ORDER) in marks:
            ordered = sorted((kept[index] for index in here), key=lambda part: part.key if part else "")
            for index, each in zip(here, ordered, strict=True):
                kept[index] = each
    return [part for part in kept if part], covered


def _remainder(part: Block, pattern: str) -> Block | None:
    """The words that hold still. Prices and stock are never left out, except on a card that links to another page."""
    still = [pattern] * bool(pattern)
    if part.place == OFFER:
        return part
    if len(part.text) < LINE and not _is_card(part):
        if PRICE_NAME.search(own_names(part)):
            return part
        still += PRICE.findall(part.text) + SOLD_OUT.findall(part.text[:BADGE])
    return Block(" ".join(still), part.place, element=part.element, is_aside=part.is_aside) if still else None


def _is_card(part: Block) -> bool:
    """A link, or a line in one of several like boxes that each hold a link."""
    if part.links or part.element is None:
        return bool(part.links)
    for card, _ in zip(part.element.ancestors, range(NEAR), strict=False):
        if not isinstance(card, Element):
            break
        if "a" in (tags := {each.tag for each in islice(card.iter_elements(include_self=True), CARD)}):
            sides = card.previous_siblings, card.next_siblings
            beside = [next((each for each in side if isinstance(each, Element)), None) for side in sides]
            return "h1" not in tags and any(each and name_of(each) == name_of(card) for each in beside)
    return False
