"""Entries that swap places from one build to the next, because their generator sorts ties as it pleases."""

import re

from lxml.etree import _Element as Element

from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Claim, Rule
from indexwhen.pipelines.verdict.layout import Layout
from indexwhen.pipelines.verdict.parts import name_of

_LONGEST_ENTRY = 800  # Characters.
_DEEPEST_IN_ENTRY = 4
_FIGURES = re.compile(r"\d+ ?\w*")


def order_claims(change: Change) -> list[Claim]:
    """Whole entries moved, and nothing in them. The order of steps, paragraphs and rows is the author's."""
    if not change.is_reordered:
        return []
    old, new = _entries(change.before, change.removed[0]), _entries(change.after, change.added[0])
    if not old or old == new or sorted(old) != sorted(new):
        return []
    moved = [entry for entry, other in zip(old, new, strict=True) if entry != other]
    figures = {tuple(_FIGURES.findall(text.partition(",")[2] or text)) for text, _ in moved}
    is_tie = len(figures) == 1 and figures != {()}
    is_listing = all(links for _, links in old) and 2 * sum(len(text) for text, _ in old) > _own_length(change.before)
    return [Claim(Rule.ORDER)] if is_tie or is_listing else []


def _entries(layout: Layout, index: int) -> list[tuple[str, list[str]]]:
    """The text and links of each entry of the list that a part stands in."""
    element = layout.parts[index].block.element
    around = [] if element is None else [element, *element.iterancestors()][:_DEEPEST_IN_ENTRY]
    for entry in around:
        if entry.tag in ("li", "article", "div", "a") and (listing := entry.getparent()) is not None:
            entries = [_content(each) for each in listing if name_of(each) == name_of(entry)]
            if len(entries) > 1 and (entry.tag != "div" or all(links for _, links in entries)):
                is_short = all(len(text) <= _LONGEST_ENTRY for text, _ in entries)
                return entries if is_short and listing.tag != "ol" else []
    return []


def _content(entry: Element) -> tuple[str, list[str]]:
    return " ".join(" ".join(entry.itertext()).split()), [link.get("href", "") for link in entry.iter("a")]


def _own_length(layout: Layout) -> int:
    return sum(len(part.block.text) for part in layout.parts if part.block.element is not None and layout.copies(part))
