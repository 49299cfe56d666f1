"""Changes that are a page's own however many pages share them: prices, stock, dates to come and bare figures."""

from datetime import date

from pipelines.reading.commerce import PRICE, STOCK
from pipelines.verdict import clocks
from pipelines.verdict.change import Change
from pipelines.verdict.layout import Layout, Zone, is_price_tag
from pipelines.verdict.parts import OFFER, is_named_offer


def is_fact(change: Change, today: date) -> bool:
    return _is_offer(change) or _is_own_figure(change, today)


def _is_offer(change: Change) -> bool:
    """The page's own price or stock, and not that of a product that it links to."""
    if change.place == OFFER:
        return True
    if change.box_name in change.relinked and change.zone >= Zone.MARGIN:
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
        return False
    if is_price_tag(part) or (change.zone <= Zone.FIELD and PRICE.search(text)):
        return True
    if STOCK.search(text) and not (part.links and change.zone == Zone.APART):
        return len(text) < 60
    # In any language, a short line beside the price is about the offer.
    is_beside = layout.price_tag is not None and element.getparent() is layout.price_tag.getparent()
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
    only_figures = clocks.NUMBER.sub("", old) == clocks.NUMBER.sub("", new)
    return only_figures and change.zone != Zone.APART and not any(part.links for part in change.new)
