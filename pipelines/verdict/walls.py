"""Pages that answer 200 and are not the page: bot walls, maintenance notices, soft 404s and empty shells."""

import re
from collections.abc import Iterable
from itertools import accumulate

from indexwhen.pipelines.reading.blocks import Block, squeeze
from indexwhen.pipelines.reading.page import Reading
from indexwhen.pipelines.reading.source import Problem
from indexwhen.pipelines.reading.thresholds import (
    HALF,
    HEADLINE,
    LABEL,
    LIKE_WORDS,
    LINE,
    MANY,
    NOTICE,
    PAIR,
    PARAGRAPH,
    QUARTER,
)
from indexwhen.pipelines.reading.vocabulary import BARE_WALL, NOT_FOUND, PLACEHOLDER, PRICE, WALL
from indexwhen.pipelines.verdict.evidence import digest
from indexwhen.pipelines.verdict.parts import title_pieces

# In a script without spaces, a word is a whole sentence, and only its ASCII can be a reference.
_REFERENCE = re.compile(r"(?<![!-~])[!-.:-~]*+[/0-9][!-~]*")
_SCRIPT = re.compile(rb"<script(?![^<>]{0,200}ld\+json)", re.I)


def _is_short(reading: Reading) -> bool:
    return all(total <= NOTICE for total in accumulate(len(block.text) or PARAGRAPH for block in reading.content))


def reads_like_wall(reading: Reading, source: bytes) -> bool:
    """By its title or its opening words."""
    if not _is_short(reading):
        return False
    lines = [reading.title, *(block.text[:LINE] for block in reading.content[:PAIR])]
    if WALL.search("\n".join(lines).replace("’", "'")):
        return True
    is_said = any(BARE_WALL.search(line) if len(line) <= HEADLINE else BARE_WALL.match(line) for line in lines)
    return is_said and source.count(b"<a ") < MANY


def has_collapsed(old: Reading, new: Reading) -> bool:
    """In any language: a few words under another title, where a whole page stood."""
    was, now = (sum(len(block.text) for block in each.content) for each in (old, new))
    return (
        new.title != old.title
        and now < min(LINE, was * QUARTER)
        and sum(len(each.links) for each in new.all_blocks) < MANY
    )


def is_displaced(old: Reading, new: Reading) -> bool:
    """Whether most of what stood beneath the heading is gone, and no price stands there now."""
    was, now = ({word for block in beneath_heading(each) for word in block.text.split()} for each in (old, new))
    return len(was & now) < len(was) * HALF and not any(PRICE.search(block.text) for block in new.content)


def reads_like_404(reading: Reading) -> bool:
    headings = [*title_pieces(reading.title)[:1], *(block.text for block in reading.content[:1])]
    return _is_short(reading) and any(map(NOT_FOUND.fullmatch, headings))


def reads_like_shell(reading: Reading, source: bytes) -> bool:
    """Whether a page with scripts shows nothing but a heading, a link or two and a promise of more."""
    if not _is_short(reading) or reading.refresh or not _SCRIPT.search(source) or reads_like_wall(reading, source):
        return False
    if reading.problem:  # Where a content selector finds nothing, the page may still be all there.
        return reading.problem.code == Problem.NOTHING_TO_READ or reading.has_empty_mount
    rest = [block for block in reading.content if not _is_placeholder(block)]
    if len(rest) > MANY or not all(block.is_link or not block.text or block.tag == "h1" for block in rest):
        return False
    return len(rest) < len(reading.content) or reading.has_empty_mount


def _is_placeholder(block: Block) -> bool:
    text = block.text or " ".join(ref.removeprefix("alt ") for ref in block.refs if ref.startswith("alt "))
    return bool(PLACEHOLDER.fullmatch(text))


def likeness(reading: Reading) -> int:
    """Equal for pages that say the same but for their menus, reference numbers and the address that was asked for.

    A short notice is the same under any title and heading, since a theme may keep the page's own.
    """
    is_short = _is_short(reading)
    if is_short and any(block.words > LABEL and not block.is_link for block in beneath_heading(reading)):
        return digest(_without_references(word for block in beneath_heading(reading) for word in block.text.split()))
    words = " ".join([block.text for block in reading.content if not block.is_link]).split(maxsplit=LIKE_WORDS)
    if len(words) < PARAGRAPH:  # Then its links may be its content.
        words = [word for block in reading.content for word in block.text.split()]
    heading = "" if is_short else next((block.text for block in reading.content if block.tag == "h1"), "")
    return digest(reading.title, heading, _without_references(words[:LIKE_WORDS]))


def beneath_heading(reading: Reading) -> list[Block]:
    return [block for block in reading.content if block.tag != "h1" and block.text not in reading.title]


def _without_references(words: Iterable[str]) -> str:
    return squeeze("".join([word if word.isalpha() else _REFERENCE.sub("", word) for word in words]))
