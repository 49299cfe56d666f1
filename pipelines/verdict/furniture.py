"""Rules for all that changed at one place of a page: is it the site's furniture, or the page's own content?"""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from pipelines.reading.commerce import PRICE, STOCK
from pipelines.verdict import clocks
from pipelines.verdict.claims import Claim, Rule
from pipelines.verdict.layout import Layout, Zone, is_price_tag
from pipelines.verdict.noise import lies_ahead
from pipelines.verdict.parts import OFFER, Part, hints, name_of
from pipelines.verdict.profile import Profile, dateless_key, digest, kind_of, value_of

# Names are only ever a second witness: none of them excuses an edit by itself.
_FURNITURE_NAME = re.compile(
    r"promo|banner|announce|newsletter|cookie|consent|advert|\bads?\b|sponsor|sidebar|widget|footer|menu\b|navbar|\bnav\b",
    re.I,
)
_RELATED_NAME = re.compile(r"related|similar|recommend|prev|next|pager|older|newer|popular|recent|see.?also", re.I)
_OFFER_NAME = re.compile(r"price|stock|availab", re.I)
_ENOUGH_TEXT = 200  # Characters. With this much of its own, a page is more than its list of links.


def moved_key(path: str) -> int:
    """Supported when the page at `path` came, went or was renamed."""
    return digest("moved", path)


@dataclass
class Change:
    """The parts that left and entered one place, as indexes into the layouts before and after."""

    path: str
    place: str
    before: Layout
    after: Layout
    removed: list[int]
    added: list[int]
    rest: list[Part]
    relinked: set[str]  # The names of the page's boxes in which a link came or went.

    @cached_property
    def old(self) -> list[Part]:
        return [self.before.parts[index] for index in self.removed]

    @cached_property
    def new(self) -> list[Part]:
        return [self.after.parts[index] for index in self.added]

    @cached_property
    def spots(self) -> list[tuple[Layout, int]]:
        return [(self.before, index) for index in self.removed] + [(self.after, index) for index in self.added]

    @cached_property
    def zone(self) -> Zone:
        if self.place == self.before.prose:
            return Zone.TEXT
        return min(layout.zone(index) for layout, index in self.spots)

    @cached_property
    def box(self) -> list[Part]:
        layout, index = self.spots[-1]
        if layout.parts[index].block.element is None:
            return []
        return [layout.parts[each] for each in layout.box_parts[layout.box(index)]]

    @cached_property
    def box_name(self) -> str:
        layout, index = self.spots[-1]
        return name_of(layout.box(index)) if self.box else ""

    @cached_property
    def box_has_links(self) -> bool:
        return any(part.links for part in self.box)

    @cached_property
    def is_named_furniture(self) -> bool:
        own_name = self.place.rpartition(" ")[2]
        return self.zone != Zone.TEXT and bool(_FURNITURE_NAME.search(f"{self.box_name} {own_name}"))


def furniture_claims(change: Change, profile: Profile, today: date) -> list[Claim]:
    claims = _cross_links(change, profile)
    if _is_offer(change) or _is_own_figure(change, today):
        return claims
    return claims + _same_box(change, profile) + _same_edit(change, profile) + _new_field(change, profile)


def _is_offer(change: Change) -> bool:
    """A price or stock line is the page's own, however many pages share it; but not that of a product it links to."""
    if change.place == OFFER:
        return True
    if change.box_name in change.relinked and change.zone >= Zone.MARGIN:
        return False
    for layout, index in change.spots:
        part = layout.parts[index]
        element = part.block.element
        if element is None:
            continue
        if len(part.block.text) < 120 and _OFFER_NAME.search(hints(part).split(" ", part.place.count(" "))[-1]):
            return True
        if is_price_tag(part) and (layout.price_tag is element or not change.is_named_furniture):
            return True
        if change.is_named_furniture:
            continue
        if (
            STOCK.search(part.block.text)
            and len(part.block.text) < 60
            and not (part.links and change.zone == Zone.APART)
        ):
            return True
        if change.zone <= Zone.FIELD and PRICE.search(part.block.text):
            return True
        # In any language, a short line beside the price is about the offer.
        beside = layout.price_tag is not None and element.getparent() is layout.price_tag.getparent()
        if beside and not part.links and len(part.block.text) < 60:
            return True
    return False


def _is_own_figure(change: Change, today: date) -> bool:
    """A date to come, or a bare figure that moved and is no stamp, is a fact about the page."""
    if change.is_named_furniture or (change.zone >= Zone.MARGIN and change.box_has_links and len(change.box) > 1):
        return False
    old, new = (" ".join(part.text for part in parts) for parts in (change.old, change.new))
    if any(lies_ahead(each, today) for each in set(clocks.dates_in(new)) - set(clocks.dates_in(old))):
        return True
    if not (old and new and old != new):
        return False
    if clocks.without_dates(old) == clocks.without_dates(new):
        return True
    only_figures = clocks.NUMBER.sub("", old) == clocks.NUMBER.sub("", new)
    return only_figures and change.zone != Zone.APART and not any(part.links for part in change.new)


def _keys(change: Change) -> list[str]:
    """The edit, spelt alike on pages whose dates differ, provided that it leaves those dates alone."""
    old, new = (
        {day for part in parts for day in clocks.dates_in(part.text[:200])} for parts in (change.old, change.new)
    )
    if old <= new or new <= old:
        return [*sorted({*map(dateless_key, change.old)}), "→", *sorted({*map(dateless_key, change.new)})]
    return [clocks.CLOCK.sub("", part.key) for part in change.old + change.new]


def _outweighs_box(change: Change) -> bool:
    """False on a listing, whose links are its content."""
    return change.before.weight > min(_ENOUGH_TEXT, sum(len(part.block.text) for part in change.box))


def _same_box(change: Change, profile: Profile) -> list[Claim]:
    """A box outside the text that read alike on several pages, and changed alike."""
    marked = change.box_has_links or change.is_named_furniture
    replaced = change.rest or (change.old and change.new)
    if change.zone < (Zone.FIELD if change.is_named_furniture else Zone.MARGIN) or not (replaced or marked):
        return []
    with_place = profile.pages_with(digest("place", change.place))
    with_old = profile.pages_with(value_of(change.place, change.rest + change.old))
    with_new = profile.pages_with(value_of(change.place, change.rest + change.new))
    key = digest("box", change.place, *_keys(change), *sorted({*map(dateless_key, change.rest)}))
    if with_old + with_new < 0.8 * with_place or (marked and not with_place and not change.is_named_furniture):
        # The place differs from page to page, so the edit must reach most of the pages that showed the same.
        needed = max(profile.many, round(0.6 * with_old))
        return [Claim(Rule.FURNITURE, key, needed, witness=_outweighs_box(change) or not change.box_has_links)]
    is_plainly_furniture = change.is_named_furniture or (change.zone == Zone.APART and marked)
    if is_plainly_furniture and with_old >= max(profile.many, profile.pages / 4):
        return [Claim(Rule.FURNITURE, key, 1)]
    return [Claim(Rule.FURNITURE, key, profile.many)]


def _same_edit(change: Change, profile: Profile) -> list[Claim]:
    """The same blocks came or went on a large part of the site, whatever stands beside them."""
    parts = change.old + change.new
    links = any(link.startswith("/") and not link.startswith("//") for part in parts for link in part.links)
    if change.zone == Zone.TEXT and not all(_is_loose(layout, index) for layout, index in change.spots):
        return []
    needed = profile.share(0.8 if links else 0.5 if change.zone == Zone.TEXT else 0.25)
    if all(part.block.element is not None and part.block.element.tag == "button" for part in parts):
        needed = profile.many
    elif change.old and change.zone <= Zone.FIELD:
        needed = max(needed, round(0.8 * min(profile.pages_with(digest("part", part.key)) for part in change.old)))
    return [Claim(Rule.FURNITURE, digest("edit", change.place, *_keys(change)), needed)]


def _is_loose(layout: Layout, index: int) -> bool:
    """Whether a plain block might be furniture: before or after the text, and a link or in no content element."""
    part = layout.parts[index]
    element = part.block.element
    if element is None or layout.is_amid(index) or element.tag in ("pre", "td", "th"):
        return False
    return bool(part.links) or (layout.core is not None and layout.core.tag in ("body", "html"))


def _new_field(change: Change, profile: Profile) -> list[Claim]:
    """A short field, such as a byline's date, starts or stops being shown, with its own value on each page."""
    parts = change.old + change.new
    if change.zone == Zone.TEXT or change.rest or (change.old and change.new) or parts[0].block.element is None:
        return []
    if parts[0].block.element.tag == "h1" or sum(len(part.text.split()) for part in parts) > 8 or not parts[0].text:
        return []
    return [
        Claim(Rule.NEW_FIELD, digest("field", change.place, str(bool(change.new))), profile.share(0.25), lasting=False)
    ]


def _cross_links(change: Change, profile: Profile) -> list[Claim]:
    """A box beside the text whose links lead to pages that have the same box: related posts, previous and next."""
    if change.zone < Zone.MARGIN or not change.before.weight:
        return []
    layout, index = change.spots[-1]
    inside = layout.box_parts[layout.box(index)]
    leads = [(each, link) for each in inside for link in layout.parts[each].links if not link.startswith("//")]
    below = change.path.rstrip("/") + "/"
    peers = [
        link
        for each, link in leads
        if link.startswith("/")
        and not link.startswith(below)
        and profile.is_usual(layout.parts[each].place, kind_of(link))
    ]
    named = bool(_RELATED_NAME.search(f"{change.box_name} {change.place}"))
    if not peers or not (named or _outweighs_box(change) or layout.box(index).getparent() is not None):
        return []
    old, new = ({link for part in parts for link in part.links} for parts in (change.old, change.new))
    is_reordered = sorted(part.key for part in change.old) == sorted(part.key for part in change.new)
    if (
        old | new
        and not (old | new) & {*peers}
        and not any(profile.is_usual(change.place, kind_of(each)) for each in old)
    ):
        return []
    if not old | new and change.box_name not in change.relinked and not is_reordered:
        return [Claim(Rule.CROSS_LINKS)] if named else []
    if named and [part.text for part in change.old] != [part.text for part in change.new]:
        return [Claim(Rule.CROSS_LINKS)]
    causes = {*peers, *old} if not old | new else old | new
    claims = [
        Claim(Rule.CROSS_LINKS, moved_key(link.partition("#")[0]), 1, witness=False) for link in sorted(causes)[:20]
    ]
    if [part.text for part in change.old] != [part.text for part in change.new]:
        claims.append(Claim(Rule.CROSS_LINKS, digest("cross", change.box_name), profile.many, lasting=False))
    return claims
