"""Changes that are a page's own however many pages share them: prices, stock, dates to come and bare figures."""

from datetime import date

from indexwhen.pipelines.reading.commerce import PRICE, STOCK
from indexwhen.pipelines.verdict import clocks
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.layout import Layout, Zone, is_price_tag
from indexwhen.pipelines.verdict.parts import OFFER, is_named_offer


def is_own_price(change: Change) -> bool:
    """The first price that stands alone; on a page with none, one that moves in a link to the same place."""
    if change.before.price_tag is not None:
        return any(part.block.element is change.before.price_tag for part in change.old) and not change.is_relinked
    texts = {PRICE.sub("", part.text) for part in change.old + change.new}
    is_tag = len(texts) == 1 and len(texts.pop().split()) <= 3 and len(change.old) == len(change.new) == 1
    return is_tag and not change.is_relinked and PRICE.findall(change.old[0].text) != PRICE.findall(change.new[0].text)


def is_fact(change: Change, today: date) -> bool:
    return _is_offer(change) or _is_own_figure(change, today)


def _is_offer(change: Change) -> bool:
    """The page's own price or stock, and not that of a product that it links to."""
    if change.place == OFFER:
        return True
    if change.is_relinked and change.zone >= Zone.MARGIN:
        return False
    return any(_is_about_offer(change, layout, index) for layout, index in change.spots)


def _is_about_offer(change: Change, layout: Layout, index: int) -> bool:
    part = layout.parts[index]
    element, text = part.block.element, part.block.text
    if element is None:
        return False
    if is_named_offer(part) or (is_price_tag(part) and layout.price_tag is element):
        return True
    if change.is_named_furniture:
        return len(text.split()) <= 3 and not part.links and bool(STOCK.search(text))
    if is_price_tag(part) or (change.zone <= Zone.FIELD and PRICE.search(text)):
        return True
    if STOCK.search(text) and not (part.links and change.zone == Zone.APART):
        return len(text) < 60
    if layout.price_tag is None:
        return False
    # In any language, a short line beside the price, or among a product's fields, is about the offer.
    is_beside = element.getparent() is layout.price_tag.getparent() or layout.zone(index) == Zone.FIELD
    return is_beside and not part.links and len(text) < 60


def _is_own_figure(change: Change, today: date) -> bool:
    """A date to come, or a bare figure that moved and is no stamp, is a fact about the page."""
    if change.is_named_furniture or (change.zone >= Zone.MARGIN and change.box_has_links and len(change.box) > 1):
        return False
    old, new = (" ".join(part.text for part in parts) for parts in (change.old, change.new))
    if any(clocks.lies_ahead(each, today) for each in set(clocks.dates_in(new)) - set(clocks.dates_in(old))):
        return True
    if not (old and new and old != new):
        return False
    if clocks.without_dates(old) == clocks.without_dates(new):
        return True
    if change.zone == Zone.APART or any(part.links for part in change.new) or _is_banner(change):
        return False
    figures = clocks.NUMBER.findall(old), clocks.NUMBER.findall(new)
    is_terse = len(new.split()) <= 3 and all(figures) and figures[0] != figures[1]  # Such as a date with no year.
    return is_terse or clocks.NUMBER.sub("", old) == clocks.NUMBER.sub("", new)


def _is_banner(change: Change) -> bool:
    return change.zone == Zone.MARGIN and max(change.removed) < change.before.first
