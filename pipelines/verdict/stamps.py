"""Rules for a short line with a date or a version in it: is it a build's stamp, or a byline that the theme rewrote?"""

import re
from collections import Counter
from datetime import date
from os.path import commonprefix

from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.commerce import PRICE, STOCK
from indexwhen.pipelines.verdict import clocks
from indexwhen.pipelines.verdict.claims import Claim, Rule
from indexwhen.pipelines.verdict.parts import Part, hints, is_sentence
from indexwhen.pipelines.verdict.profile import Profile, digest

_CELL = re.compile(r"(?<!\S)t[dh]\b")
_OCCASION = re.compile(
    r"event|événement|\bwhen\b|start|begin|takes place|\bheld\b|deadline|\bdue\b|expir|valid|termin|schedule|veranstalt|開催",
    re.I,
)


def field_edit(before: str, after: str, today: date) -> str | None:
    """The words that a line gained and lost, if it is a byline or all that it gained or lost is a labelled figure."""
    dates = clocks.dates_in(before), clocks.dates_in(after)
    if any(clocks.lies_ahead(each, today) for each in dates[1]) or _OCCASION.search(after):
        return None
    if PRICE.search(f"{before} {after}") or STOCK.search(f"{before} {after}"):
        return None
    old, new = (clocks.NUMBER.sub("\2", clocks.without_dates(text)).replace("\3", "\2") for text in (before, after))
    short, long = sorted((old, new), key=len)
    start = len(commonprefix([short, long]))
    piece = long[start : start + len(long) - len(short)]
    is_inserted = "\2" in piece and long[:start] + long[start + len(piece) :] == short
    is_byline = any(each in dates[1] for each in dates[0]) and old != new
    if not (is_inserted or is_byline):
        return None
    was, now = Counter(old.split()), Counter(new.split())
    return " ".join([*sorted(was - now), "→", *sorted(now - was)])


def stamp_claims(before: str, after: str, part: Part, in_text: bool, profile: Profile, today: date) -> list[Claim]:
    """A label can show that a date is a stamp. Without one, it must move in step across the site, and not lie ahead."""
    names = hints(part)
    built = bool(clocks.BUILD_LABEL.search(f"{after} {names}"))
    by_machine = any(pattern.findall(before) != pattern.findall(after) for pattern in (clocks.CLOCK, clocks.HASH))
    was, now = clocks.dates_in(before), clocks.dates_in(after)

    def plain(text: str) -> str:
        text = clocks.COPYRIGHT_YEAR.sub(lambda found: clocks.NUMBER.sub("", found[0]).rstrip(" -"), text)
        text = clocks.VERSION.sub("\2", clocks.HASH.sub("\2", clocks.without_dates(text)))
        return clocks.NUMBER.sub("\2", text) if built or by_machine else text

    if plain(before) != plain(after):
        return []
    if built and by_machine:
        return [Claim(Rule.STAMP)]
    if was == now and not by_machine:  # A version, a build number or a copyright year; or else the hour of an event.
        if clocks.without_dates(before) == clocks.without_dates(after) and not _is_labelled(after, names, built):
            return []
        is_record = built or clocks.COPYRIGHT_YEAR.search(after)
        if in_text and not is_record and (is_sentence(after) or _CELL.search(names)):
            return []
        needed = profile.many if is_record else profile.share(0.8 if in_text else 0.25)
        key = digest("stamp", clocks.without_dates(before), clocks.without_dates(after))
        return [Claim(Rule.STAMP, key, needed)]
    if _is_labelled(after, names, built) and len(after.split()) <= 16:
        return [Claim(Rule.STAMP, digest("stamp"), profile.many, lasting=False)]
    moved = [each for each in now if each not in was] or now
    if _OCCASION.search(f"{after} {names}") or any(clocks.lies_ahead(each, today) for each in moved):
        return []
    if not moved:
        return [Claim(Rule.STAMP, digest("stamp", plain(after)), profile.share(0.25))]
    is_today = all(clocks.is_about(each, today) for each in moved)
    if is_today and by_machine:
        return [Claim(Rule.STAMP, digest("stamp"), profile.many, lasting=False)]
    key = digest("stamp") if is_today else digest("stamp", *(each for each in was if each not in now), *moved)
    is_entry = any(map(is_internal, part.links))  # A listing repeats another page's date.
    return [Claim(Rule.STAMP, key, 2 if is_entry else profile.share(0.5 if in_text else 0.1), lasting=False)]


def _is_labelled(text: str, names: str, built: bool) -> bool:
    return built or bool(clocks.UPDATE_LABEL.search(f"{text} {names}"))
