"""What counts every time that it changes: a page's own price, rate, availability or date to come."""

import re

from indexwhen.pipelines.reading import vocabulary as words
from indexwhen.pipelines.reading.blocks import Block
from indexwhen.pipelines.reading.thresholds import BADGE, DELIVERY, HALF, LABEL, LINE
from indexwhen.pipelines.verdict.boxes import box_of
from indexwhen.pipelines.verdict.difference import Difference
from indexwhen.pipelines.verdict.evidence import Topic
from indexwhen.pipelines.verdict.figures import NUMBER, amounts, dates_to_come, days_apart, figures_of
from indexwhen.pipelines.verdict.layout import HEADINGS, Layout, Zone
from indexwhen.pipelines.verdict.parts import OFFER, label_of, own_names

_WHEN = re.compile(rf"\d+|\b{words.MONTHS_IN_FULL}")
_OFFER_REFS = ("offer ", "state disabled", "struck ")


def money_in(edit: Difference) -> Topic | None:
    """Which kind of fact the edit changes, whosever it is."""
    old, new = edit.old, edit.new
    if edit.is_moved or (max(len(edit.was), len(edit.now)) > LINE and edit.place != OFFER):
        return None
    offers = [[ref for ref in part.refs if ref.startswith(_OFFER_REFS)] for part in (old, new)]
    is_restated = edit.page.is_translated or edit.page.is_redesigned or old.links != new.links
    if edit.place == OFFER or (offers[0] != offers[1] and not is_restated):
        return Topic.PRICE if NUMBER.search("".join(edit.delta)) else Topic.STOCK
    if _is_repriced(edit):
        return Topic.PRICE
    if _is_restocked(edit):
        return Topic.STOCK
    return Topic.DATE if _is_rescheduled(edit) else None


def _is_repriced(edit: Difference) -> bool:
    was, now = amounts(edit.was), amounts(edit.now)
    if was or now:
        return was != now and not (edit.page.is_redesigned and _is_shown_elsewhere(edit, was, now))
    if not edit.is_pair or figures_of(edit.was).numbers == figures_of(edit.now).numbers:
        return False
    return bool(words.PRICE_NAME.search(own_names(edit.new)) or words.MONEY_LABEL.search(label_of(edit.new)))


def _is_shown_elsewhere(edit: Difference, was: list[str], now: list[str]) -> bool:
    """A new theme may put an amount in another line."""
    page = edit.page
    before, after = page.once("amounts", lambda: (_all_amounts(page.old), _all_amounts(page.new)))
    return {*was} <= after and {*now} <= before


def _all_amounts(parts: list[Block]) -> set[str]:
    return {each for part in parts for each in amounts(part.text[:LINE])}


def availability(part: Block) -> bool | None:
    """Whether a line says that the thing can be had; None if it says neither."""
    text = part.text
    if len(text) >= BADGE * 2:
        return None
    if words.SOLD_OUT.search(text):
        return False
    if words.STOCK_COUNT.search(text) and not any(each.strip("0") for each in NUMBER.findall(text)):
        return False
    return True if words.STOCK.search(text) or words.BUY.search(text) else None


def _is_restocked(edit: Difference) -> bool:
    was, now = availability(edit.old), availability(edit.new)
    if False in (was, now):
        return was != now and not (
            edit.page.is_redesigned and _says_sold_out(edit.page.before) == _says_sold_out(edit.page.after)
        )
    if edit.page.is_translated or edit.page.is_redesigned or not edit.is_pair:
        return False
    if was and now:
        return _when_available(edit.was) != _when_available(edit.now)
    # In any language, a few words beside the price, or in a line that is named for it, are about the offer.
    is_reworded = figures_of(edit.was).form != figures_of(edit.now).form
    return is_reworded and bool(was or now or words.STOCK_NAME.search(own_names(edit.new)) or _is_beside_price(edit))


def _when_available(text: str) -> list[str]:
    """The figures and months of a line such as "available in 6 weeks". A count of what is left is not one."""
    return [each for each in _WHEN.findall(text.lower()) if not each.isdigit() or words.DURATION.search(text)]


def _says_sold_out(layout: Layout) -> bool:
    return any(
        availability(part) is False for part in layout.parts[layout.first : layout.last + LABEL] if not part.links
    )


def _is_beside_price(edit: Difference) -> bool:
    part, tag = edit.old, edit.layout.price_tag
    if not (tag and tag.element and part.element) or part.links or part.words > LABEL or part.tag in HEADINGS:
        return False
    follows = edit.index > 0 and edit.layout.parts[edit.index - 1] is tag and part.tag != "button"
    return (follows or part.element.parent is tag.element.parent) and not NUMBER.search(part.text)


def _is_rescheduled(edit: Difference) -> bool:
    today, old, new = edit.profile.today, figures_of(edit.was), figures_of(edit.now)
    was, now = dates_to_come(edit.was, today), dates_to_come(edit.now, today)
    if now:
        is_same = len(was) == len(now) and all(
            one == other or not days_apart(one, other) for one, other in zip(was, now, strict=True)
        )
        return not is_same or old.times != new.times
    # With no date, a round hour is an appointment, and not a clock.
    is_round = all(minutes % 5 == 0 for minutes in old.times + new.times)
    return (
        bool(old.times and new.times)
        and old.times != new.times
        and is_round
        and not new.dates
        and not words.UPDATED.search(edit.now)
    )


def _is_in_article(part: Block) -> bool:
    return not part.is_aside and bool(part.element and part.element.closest("article"))


def is_own_money(edit: Difference, topic: Topic) -> bool:
    """It is not, in the site's header or its sidebar, or on a card for another page."""
    layout, index, part = edit.layout, edit.index, edit.layout.parts[edit.index]
    if edit.zone <= Zone.EDGE or edit.place == OFFER:
        return True
    if not part.element:
        return not edit.old.key or bool(edit.profile.copies(edit.old))
    box = box_of(edit)
    if part is layout.price_tag:
        return not (box.is_relinked and box.neighbours)
    if words.BUY.search(part.text) and edit.old.links == edit.new.links and not layout.price_tag:
        return True
    if part.is_link and edit.old.links != edit.new.links:
        return False
    if box.neighbours or layout.is_in_header(index) or (box.is_relinked and box.is_outweighed and box.leads_inward):
        return False
    is_everywhere = edit.profile.count(part.text) >= edit.profile.share(HALF) or not edit.is_pair
    if topic == Topic.DATE:
        near = [each for each in figures_of(edit.now).dates if days_apart(each, str(edit.profile.today)) <= DELIVERY]
        return not (
            is_everywhere and (near or (box.has_links and edit.zone == Zone.APART and not _is_in_article(part)))
        )
    # A line of more words that stands on every page is the shop's: "free delivery over $50".
    is_tag = len(words.PRICE.sub("", part.text).split()) <= LABEL and not (part.is_aside and layout.price_tag)
    return is_tag or not is_everywhere or (edit.zone == Zone.NEAR and not layout.price_tag)
