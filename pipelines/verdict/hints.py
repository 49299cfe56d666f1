"""What kind of noise a line looks like. That only says which witnesses to ask for."""

import re
from collections.abc import Iterator
from itertools import pairwise

from indexwhen.pipelines.reading import vocabulary as words
from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.blocks import Block, squeeze
from indexwhen.pipelines.reading.thresholds import BADGE, EXCERPT, FIELD, LABEL, LINE, PARAGRAPH
from indexwhen.pipelines.verdict.figures import NUMBER, dates_in
from indexwhen.pipelines.verdict.parts import names_around, own_names

AGE, TALLY, STOCK_COUNT, STAMP, OUTPUT = "age", "tally", "stock count", "stamp", "output"

_BRACKETED = re.compile(r"[(（\[]\d[\d.,]*k?[)）\]]")


def hints_in(part: Block) -> Iterator[str]:
    """A counter's hint is the word for what it counts."""
    if part.tag == "pre" and part.refs and any(f"\n{prompt}" in part.refs[-1] for prompt in words.OUTPUT_PROMPTS):
        yield OUTPUT
    if part.tag == "pre" or len(part.text) > LINE or part.words > PARAGRAPH:
        return
    if words.RELATIVE_TIME.search(part.text):
        yield AGE
    if NUMBER.search(part.text):
        yield from filter(None, counted(part, part.text))
        yield from (hint for hint, test in _TESTS.items() if test(part))


def counted(part: Block, text: str) -> list[str]:
    """For each number of a line, the word beside it or in its markup that says what it counts, or nothing."""
    pieces = [piece.split() for piece in NUMBER.split(text)]
    names = own_names(part) if part.words <= LABEL else ""
    around = (" ".join([*after[:LABEL], *before[-1:], names]) for before, after in pairwise(pieces))
    return [found[0].lower().rstrip("s") if (found := words.COUNTED.search(each)) else "" for each in around]


def is_stock_count(part: Block) -> bool:
    """A line that says how many are left, and not that there are none."""
    figures = NUMBER.findall(part.text)
    if len(figures) != 1 or not figures[0].strip("0") or part.words > FIELD or words.SOLD_OUT.search(part.text):
        return False
    return bool(words.STOCK_COUNT.search(part.text) or words.STOCK_NAME.search(own_names(part)))


def without_tallies(part: Block) -> str:
    """A tag's link may show how many pages it has, in brackets or in an element of its own."""
    has_only_link_words = any(map(is_internal, part.links)) and sum(map(str.isalpha, part.text)) <= part.linked
    if part.element is None or not has_only_link_words:
        return squeeze(part.text)
    return _BRACKETED.sub("", squeeze("".join(each for each in part.element.strings if not each.strip().isdigit())))


def has_tally(part: Block) -> bool:
    return len(without_tallies(part)) < len(squeeze(part.text))


def is_stamp(part: Block) -> bool:
    label = f"{part.text} {names_around(part)}"
    return bool(words.BUILT.search(label) or words.UPDATED.search(label))


def _is_dated_stamp(part: Block) -> bool:
    return (":" in part.text or bool(dates_in(part.text))) and is_stamp(part)


_TESTS = {STOCK_COUNT: is_stock_count, TALLY: has_tally, STAMP: _is_dated_stamp}


def is_excerpt(description: Block, parts: list[Block]) -> bool:
    """A description that is the opening of the text. One written by hand may quote the page, but elsewhere."""
    opening = [part.text for part in parts if part.element and not part.is_aside][:BADGE]
    cut = squeeze(description.text).rstrip(".…")
    return len(cut) > EXCERPT and cut in squeeze("".join(opening))
