"""Boxes of links. A listing's entries are its content; related, previous and next pages are not."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from turbohtml import Element

from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.blocks import Block, name_of
from indexwhen.pipelines.reading.thresholds import ENTRY, EVERYWHERE, HALF, KEPT_EDITS, LABEL, LINE, NEAR, PAIR, QUARTER
from indexwhen.pipelines.reading.vocabulary import FURNITURE_NAME, NEIGHBOURS_NAME
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.difference import Difference
from indexwhen.pipelines.verdict.evidence import Claim, digest, moved_key
from indexwhen.pipelines.verdict.figures import amounts, figures_of
from indexwhen.pipelines.verdict.layout import Layout, Zone
from indexwhen.pipelines.verdict.profile import kind_of, page_of, trail


class Box:
    """The box around an edit."""

    def __init__(self, edit: Difference) -> None:
        self.page, self.layout, self.name, self.parts = edit.page, edit.layout, edit.box_name, edit.box_parts
        self.is_aside = bool(self.parts) and all(part.is_aside for part in self.parts)
        self.has_links = any(part.links for part in self.parts)
        self.is_relinked = self.has_links and self.name in self.page.relinked
        self.leads_inward = any(is_internal(link) for part in self.parts for link in part.links)
        self.is_named_furniture = bool(FURNITURE_NAME.search(self.name)) and not FURNITURE_NAME.search(
            self.layout.prose
        )
        places = {part.place for part in self.parts if part.links}
        self.is_named_neighbours = any(map(NEIGHBOURS_NAME.search, {self.name, *places}))

    @cached_property
    def is_everywhere(self) -> bool:
        """Whether much of the site has these very links, in this very spot."""
        profile, links = self.page.profile, [part for part in self.parts if part.links]
        usual = [part for part in links if profile.is_everywhere(part)]
        return len(usual) > len(links) * HALF and self._is_on_many(usual)

    @cached_property
    def is_shared(self) -> bool:
        """Whether it stood before with no words of the page's own, as a sidebar does and a box of facts does not."""
        kept = [part for part in self.parts if self.page.profile.count(part.text or part.key)]
        own = [part for part in self.parts if not part.links and part.text and self.page.profile.copies(part)]
        return len(kept) > len(own)

    @cached_property
    def is_outweighed(self) -> bool:
        """Whether the page has more of its own to say. A listing has not: its links are its content."""
        weight = self.layout.weight
        return self.is_aside or weight > LINE or weight > sum(len(part.text) for part in self.parts)

    def _is_on_many(self, links: Iterable[Block]) -> bool:
        profile = self.page.profile
        return any(
            profile.count("trail", trail(part)) >= max(EVERYWHERE, profile.share(QUARTER)) for part in islice(links, 1)
        )

    @cached_property
    def neighbours(self) -> set[str]:
        """Its links to pages that have the same box. A listing's links lead to pages that do not."""
        path, profile = self.page.path, self.page.profile
        below, kind = path.rstrip("/") + "/", kind_of(path)
        links = {
            link: part
            for part in self.parts
            for link in part.links
            if is_internal(link) and page_of(link) != path  # Such as "add to cart".
        }
        if self.is_aside or (self.is_named_furniture and self.is_outweighed and self._is_on_many(links.values())):
            return {link for link in links if not link.startswith(below)}
        # Any two kinds of page have a plain list in common, and a listing's entries have the markup of posts.
        # A shop's category has the markup of a product's related ones, so a box with prices is its page's own.
        is_set_apart = ("." in self.name or "#" in self.name) and self.is_outweighed
        is_set_apart = is_set_apart and not any(amounts(part.text[:LINE]) for part in self.parts)
        if not (self.is_named_neighbours or self.layout.weight):
            return set()
        trails = {place: trail(part) for place, part in {part.place: part for part in links.values()}.items()}
        kinds = Counter(map(kind_of, links))  # A listing's entries also link to a few tags, which are listings too.
        commonest = max(kinds.values(), default=0)
        return {
            link
            for link, part in links.items()
            if kinds[other := kind_of(link)] > commonest * HALF and not link.startswith(below)
            if (other == kind and NEIGHBOURS_NAME.search(f"{self.name} {part.place}"))
            or ((is_set_apart or other == kind) and profile.is_usual(trails[part.place], other))
        }


def box_of(edit: Difference) -> Box:
    return edit.page.once(edit.box, lambda: Box(edit))


def neighbour_claims(edit: Difference) -> list[Claim]:
    """Such a box follows the pages that it links to, or moves on several pages at once. An author edits one."""
    box, rule = box_of(edit), Excuse.CROSS_LINKS
    links = {*edit.old.links, *edit.new.links}
    if edit.zone <= Zone.EDGE or not box.neighbours or (links and not any(map(is_internal, links))):
        return []
    is_prose = any(part.links and part.is_sentence and not part.is_link for part in (edit.old, edit.new))
    if is_prose and not box.is_named_neighbours:
        return []
    moved = edit.page.relinked[box.name] if box.is_relinked else links or box.neighbours
    keys = map(moved_key, sorted(islice(moved, KEPT_EDITS)))
    claims = [Claim(rule, key, 1, proof=key, testifies=False) for key in keys]
    if (edit.is_moved or amounts(edit.was) != amounts(edit.now)) and not edit.page.relinked.get(box.name):
        standing = edit.profile.count("place", edit.place)  # They only changed places, or a neighbour's price did.
        claims += [Claim(rule, standing=standing)] * (standing >= edit.profile.many)
    if box.is_relinked:
        return claims + [Claim(rule, digest("cross", name), PAIR) for name in (box.name, edit.place)]
    return [*claims, Claim(rule, edit.exact, PAIR, proof=digest(rule, edit.exact))]


def order_claims(edit: Difference) -> list[Claim]:
    """Whole entries swapped, as a generator sorts ties as it pleases. The order of steps and rows is the author's."""
    (before, removed), (after, added) = edit.spots
    lists = _list_around(before, removed), _list_around(after, added)
    return edit.page.once(lists, lambda: _order_claims(edit, *map(_entries, lists)))


def _order_claims(edit: Difference, old: list[tuple[str, str]], new: list[tuple[str, str]]) -> list[Claim]:
    if old == new or sorted(old) != sorted(new) or any(len(text) > ENTRY for text, _ in old):
        return []
    moved = [figures_of(text) for (text, _), (other, _) in zip(old, new, strict=True) if text != other]
    ranks = {each.dates or each.numbers for each in moved}
    if len(ranks) == 1 and ranks != {()} and (standing := edit.profile.count("place", edit.place)):
        return [Claim(Excuse.ORDER, digest("order"), standing=standing)]
    is_listing = sum(len(text) for text, _ in old) > edit.layout.weight * HALF
    are_tags = edit.zone > Zone.EDGE and all(len(text.split()) <= LABEL for text, _ in old)
    is_of_links = all(links for _, links in old) and (is_listing or are_tags)
    return [Claim(Excuse.ORDER, digest("order"), PAIR)] * is_of_links


def _list_around(layout: Layout, index: int) -> tuple[Element, str] | None:
    """The element that holds a part's entry and others like it, and their name."""
    element = layout.parts[index].element
    for entry in [element, *islice(element.ancestors, NEAR - 1)] if element else []:
        if isinstance(entry, Element) and entry.tag in ("li", "article", "div", "a"):
            name, sides = name_of(entry), (entry.previous_siblings, entry.next_siblings)
            beside = (next((each for each in side if isinstance(each, Element)), None) for side in sides)
            is_entry = entry.tag != "div" or entry.select_one("a")
            if is_entry and any(each and name_of(each) == name for each in beside):
                holder = entry.parent
                return (holder, name) if isinstance(holder, Element) and holder.tag != "ol" else None
    return None


def _entries(found: tuple[Element, str] | None) -> list[tuple[str, str]]:
    """The text and the links of each."""
    entries = [each for each in found[0] if isinstance(each, Element) and name_of(each) == found[1]] if found else []
    return [
        (
            " ".join(" ".join(each.strings).split()),
            " ".join(link.attr("href") or "" for link in each.iter_elements("a", include_self=True)),
        )
        for each in entries
    ]
