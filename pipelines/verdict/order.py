"""Entries that swap places from one build to the next, because their generator sorts ties as it pleases."""

from itertools import islice

from turbohtml import Element

from indexwhen.pipelines.reading.blocks import name_of
from indexwhen.pipelines.reading.thresholds import ENTRY, HALF, LABEL, NEAR, PAIR
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Claim, digest
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.figures import dates_in, integers
from indexwhen.pipelines.verdict.layout import Layout, Zone
from indexwhen.pipelines.verdict.profile import fact


def order_claims(change: Change) -> list[Claim]:
    """Whole entries moved, and nothing in them. The order of steps, paragraphs and rows is the author's."""
    if not change.is_reordered:
        return []
    page = change.page
    old, new = _entries(page.before, change.removed[0]), _entries(page.after, change.added[0])
    if not old or old == new or sorted(old) != sorted(new):
        return []
    moved = [text for (text, _), (other, _) in zip(old, new, strict=True) if text != other]
    ranks = {tuple(dates_in(text) or integers(text.partition(",")[2] or text)) for text in moved}
    is_tie = len(ranks) == 1 and ranks != {()}
    own = sum(len(part.text) for part in page.old if part.element and not part.is_aside and page.before.copies(part))
    is_listing = sum(len(text) for text, _ in old) > own * HALF
    are_tags = change.zone != Zone.TEXT and all(len(text.split()) <= LABEL for text, _ in old)
    if not (is_tie or (all(links for _, links in old) and (is_listing or are_tags))):
        return []
    standing = page.profile.facts.get(fact("place", change.place), 0) * is_tie
    claims = [
        Claim(Excuse.ORDER, digest("order"), PAIR),
        Claim(Excuse.ORDER, history=digest("order", page.path), runs=1),
    ]
    return [Claim(Excuse.ORDER, standing=standing)] * bool(standing) + claims


def _entries(layout: Layout, index: int) -> list[tuple[str, list[str]]]:
    """The text and links of each entry of the list that a part stands in."""
    element = layout.parts[index].element
    for entry in [element, *islice(element.ancestors, NEAR - 1)] if element else []:
        if isinstance(entry, Element) and entry.tag in ("li", "article", "div", "a") and (listing := entry.parent):
            like = (each for each in listing if isinstance(each, Element) and name_of(each) == name_of(entry))
            entries = [_content(each) for each in like]
            if len(entries) > 1 and (entry.tag != "div" or all(links for _, links in entries)):
                is_short = all(len(text) <= ENTRY for text, _ in entries)
                return entries if is_short and not entry.matches("ol > *") else []
    return []


def _content(entry: Element) -> tuple[str, list[str]]:
    links = [link.attr("href") or "" for link in entry.iter_elements("a", include_self=True)]
    return " ".join(" ".join(entry.strings).split()), links
