"""Changes that are a page's own however many pages share them: prices, stock and dates to come."""

from indexwhen.pipelines.reading.blocks import Block
from indexwhen.pipelines.reading.thresholds import BADGE, DELIVERY, LABEL, LINE
from indexwhen.pipelines.reading.vocabulary import BUY, PRICE, PRICE_NAME, SOLD_OUT, STOCK, STOCK_NAME
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Topic
from indexwhen.pipelines.verdict.figures import NUMBER, amounts, dates_to_come, days_meant
from indexwhen.pipelines.verdict.layout import Layout, Zone
from indexwhen.pipelines.verdict.parts import OFFER, is_price_tag, own_names

_OFFER_REFS = ("offer ", "state disabled")


def is_own_price(change: Change) -> bool:
    """The first price that stands alone; on a page with none, one that moves in a link to the same place."""
    if not PRICE.search(change.was[:LINE]) or change.is_relinked:
        return False
    if (tag := change.page.before.price_tag) is not None:
        return tag in change.old
    texts = {PRICE.sub("", part.text) for part in change.parts}
    is_tag = len(texts) == 1 and len(texts.pop().split()) <= LABEL and len(change.old) == len(change.new) == 1
    return is_tag and amounts(change.was) != amounts(change.now)


def offer_topic(change: Change) -> Topic | None:
    """Whether the page's own price or stock changed, and not that of a product that it links to."""
    lost, gained = change.delta
    in_data = change.place == OFFER or any(ref in lost or ref in gained for ref in _OFFER_REFS)
    if change.place != OFFER and change.is_relinked and change.zone >= Zone.MARGIN:
        return None
    if in_data:
        is_price = "rice" in lost + gained or NUMBER.search(lost + gained)
        return Topic.PRICE if is_price and _figures(change.old) != _figures(change.new) else Topic.STOCK
    if change.was == change.now and "struck " not in lost + gained:
        return None
    topics = {_topic(change, layout, index) for layout, index in change.spots} - {None}
    if Topic.PRICE in topics and (
        _figures(change.old) != _figures(change.new) or amounts(change.was) != amounts(change.now)
    ):
        return Topic.PRICE
    is_reworded = all(
        (STOCK.search(text) or BUY.search(text)) and not SOLD_OUT.search(text) for text in (change.was, change.now)
    )
    is_said = Topic.STOCK in topics or (topics and (STOCK.search(f"{lost} {gained}") or change.was == change.now))
    return Topic.STOCK if is_said and not is_reworded else None


def _figures(parts: list[Block]) -> list[str]:
    texts = (
        text for part in parts for text in (part.text, *part.refs) if text is part.text or text.startswith("offer ")
    )
    return [figure for text in texts for figure in NUMBER.findall(text)]


def _topic(change: Change, layout: Layout, index: int) -> Topic | None:
    part = layout.parts[index]
    if part.element is None or len(part.text) > LINE:
        return None
    names, text = own_names(part), part.text
    if part.is_aside and index < layout.first:
        return None
    if PRICE_NAME.search(names) or (is_price_tag(part) and (part is layout.price_tag or not change.is_named_furniture)):
        return Topic.PRICE
    if STOCK_NAME.search(names):
        return Topic.STOCK
    if change.is_named_furniture:
        return Topic.STOCK if part.words <= LABEL and not part.links and STOCK.search(text) else None
    # Beside a price of its own, one that stands on every page is the shop's: "free delivery over $50".
    if change.zone <= Zone.FIELD and PRICE.search(text):
        is_shops = layout.price_tag and change.old and all(map(change.page.profile.is_everywhere, change.old))
        return None if is_shops else Topic.PRICE
    if len(text) >= BADGE or (part.links and change.zone == Zone.APART):
        return None
    if STOCK.search(text):
        return Topic.STOCK
    # In any language, a few words beside the price, or among a product's fields, are about the offer.
    if part.links or part.words > LABEL or NUMBER.search(text) or not (tag := layout.price_tag) or not tag.element:
        return None
    is_beside = part.element.parent is tag.element.parent or layout.zone(index) == Zone.FIELD
    return Topic.STOCK if is_beside and part.tag[0] != "h" else None


def is_date_to_come(change: Change) -> bool:
    if change.is_named_furniture or (change.zone >= Zone.MARGIN and change.box_has_links and len(change.box) > 1):
        return False
    profile = change.page.profile
    old, new = (dates_to_come(text[:LINE], profile.today) for text in (change.was, change.now))
    is_near = any(abs(day - profile.today).days <= DELIVERY for each in new for day in days_meant(each))
    if is_near and change.old and all(map(profile.is_everywhere, change.old)):  # The shop's delivery estimate.
        return False
    is_retimed = bool(new) and NUMBER.findall(change.was) != NUMBER.findall(change.now)
    return bool(new - old) or is_retimed
