"""Rules for a change at one place of a page: is it the site's furniture?"""

from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.verdict import clocks
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Claim, Rule
from indexwhen.pipelines.verdict.layout import Layout, Zone
from indexwhen.pipelines.verdict.profile import Profile, dateless_key, digest, value_of


def furniture_claims(change: Change, profile: Profile) -> list[Claim]:
    return _same_box(change, profile) + _same_edit(change, profile) + _new_field(change, profile)


def _keys(change: Change) -> list[str]:
    """The edit, spelt alike on pages whose dates differ, provided that it leaves those dates alone."""
    old, new = (
        {day for part in parts for day in clocks.dates_in(part.text[:200])} for parts in (change.old, change.new)
    )
    if old <= new or new <= old:
        return [*sorted({*map(dateless_key, change.old)}), "→", *sorted({*map(dateless_key, change.new)})]
    return [clocks.CLOCK.sub("", part.key) for part in change.old + change.new]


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
        if change.box_has_links and not change.is_outweighed:
            return [Claim(Rule.FURNITURE, key, needed, witness=False)]
    else:
        is_plainly_furniture = change.is_named_furniture or (change.zone == Zone.APART and marked)
        needed = 1 if is_plainly_furniture and with_old >= profile.share(0.25) else profile.many
    # A box that is most of its pages is their content, unless much of the site has it.
    witness = change.is_outweighed or change.is_named_furniture or with_old >= profile.share(0.25)
    return [Claim(Rule.FURNITURE, key, needed, witness)]


def _same_edit(change: Change, profile: Profile) -> list[Claim]:
    """The same blocks came or went on a large part of the site, whatever stands beside them."""
    parts = change.old + change.new
    links = any(is_internal(link) for part in parts for link in part.links)
    if change.zone == Zone.TEXT and not all(_is_loose(layout, index) for layout, index in change.spots):
        return []
    needed = profile.share(0.8 if links else 0.5 if change.zone == Zone.TEXT else 0.25)
    if all(part.block.element is not None and part.block.element.tag == "button" for part in parts):
        needed = profile.many
    elif change.old and change.zone <= Zone.FIELD:
        needed = max(needed, round(0.8 * min(profile.pages_with(digest("part", part.key)) for part in change.old)))
    elif any(map(profile.is_everywhere, change.old)):
        needed = profile.many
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
    if parts[0].text.endswith((".", "!", "。")) and not clocks.NUMBER.search(parts[0].text):  # A sentence is no field.
        return []
    return [
        Claim(Rule.NEW_FIELD, digest("field", change.place, str(bool(change.new))), profile.share(0.25), lasting=False)
    ]
