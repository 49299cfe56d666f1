"""Rules for one block that became another: is the difference only a clock, a counter or a stamp?"""

import re
from datetime import date
from os.path import commonprefix

from pipelines.reading.addresses import is_internal
from pipelines.reading.blocks import squeeze
from pipelines.reading.commerce import PRICE, STOCK
from pipelines.verdict import clocks
from pipelines.verdict.claims import Claim, Rule
from pipelines.verdict.parts import Part, hints
from pipelines.verdict.profile import Profile, digest

_LINE = 200  # Characters. Stamps and counters stand in short lines; anything longer is prose.
_TYPOGRAPHY = str.maketrans({**dict.fromkeys("‘’“”„«»'\"`"), **dict.fromkeys("–—−", "-")})
_TALLY = re.compile(r"[(（\[]\d{0,3}[)）\]]")
_CELL = re.compile(r"(?<!\S)t[dh]\b")
_DIGEST_IN_NAME = re.compile(r"_\w{0,2}[\da-f]{32}")
_OCCASION = re.compile(
    r"event|événement|\bwhen\b|start|begin|takes place|\bheld\b|deadline|\bdue\b|expir|valid|termin|schedule|veranstalt|開催",
    re.I,
)
_CONTRIBUTORS = re.compile(r"contributors?\b|mitwirkende|contributeurs|colaboradores|贡献者|貢献者|기여자", re.I)


def noise_claims(old: Part, new: Part, in_text: bool, profile: Profile, today: date) -> list[Claim]:
    if old.place != new.place and old.key == new.key:
        return []
    if old.block.refs != new.block.refs and squeeze(old.text) == squeeze(new.text) and _moved_images(old, new):
        return [Claim(Rule.MOVED_IMAGES, digest("moved images"), profile.share(0.25))]
    if not in_text and _is_commit_note(old) and _is_commit_note(new):
        return [Claim(Rule.STAMP)]
    if _refs(old) != _refs(new):
        return []
    if _in_listing(new):
        ran_again = clocks.without_output(old.block.text).split() == clocks.without_output(new.block.text).split()
        return [Claim(Rule.OUTPUT)] if ran_again else []
    before, after = _typeset(old.text), _typeset(new.text)
    is_retyped = str(old.block).lower() != str(new.block).lower()
    if is_retyped and squeeze(before) == squeeze(after) and old.block.code == new.block.code:
        return [Claim(Rule.TYPOGRAPHY, digest("typography"), profile.many)]
    if max(len(before), len(after)) > _LINE or squeeze(before) == squeeze(after):
        return []
    if not in_text and _CONTRIBUTORS.search(f"{hints(new)} {before[:20]}") and old.block.element is not None:
        return [Claim(Rule.CONTRIBUTORS, digest("contributors"), 2)]
    is_prose = in_text and _is_sentence(after)
    before, after = _without_relative_times(old, before, new, after, is_prose)
    if before == after:
        return [Claim(Rule.RELATIVE_TIME)]
    counters = clocks.NUMBER if clocks.COUNTER_NAME.search(hints(new)) and len(after) < 30 else clocks.COUNTER
    if not is_prose:
        before, after = counters.sub("\3", before), counters.sub("\3", after)
    if before == after or (not in_text and _without_tallies(old) == _without_tallies(new)):
        return [Claim(Rule.COUNTER)]
    if not in_text and (field := _figure_field(before, after, today)):
        return [Claim(Rule.NEW_FIELD, digest("field", new.place, field), profile.share(0.25), lasting=False)]
    return _stamp_claims(before, after, new, in_text, profile, today)


def _figure_field(before: str, after: str, today: date) -> str | None:
    """The shape of a past date or a figure, with its label, that is all that came into a line or left it."""
    short, long = sorted((clocks.without_dates(before), clocks.without_dates(after)), key=len)
    start = len(commonprefix([short, long]))
    piece = long[start : start + len(long) - len(short)]
    if long[:start] + long[start + len(piece) :] != short or PRICE.search(piece) or STOCK.search(piece):
        return None
    if any(clocks.lies_ahead(each, today) for each in clocks.dates_in(after)):
        return None
    is_field = "\2" in piece or "\3" in piece or (clocks.NUMBER.search(piece) and len(piece.split()) > 1)
    return " ".join(sorted(clocks.NUMBER.sub("\2", piece).split())) if is_field else None


def _is_sentence(text: str) -> bool:
    words = len(text.split())
    return words > 12 or (words > 4 and text.endswith((".", "!", "?"))) or text.endswith("。")


def _without_tallies(part: Part) -> str:
    """A tag's link may show how many pages it has, in brackets or in an element of its own."""
    element = part.block.element
    if element is None or not any(map(is_internal, part.links)):
        return part.text
    return squeeze(_TALLY.sub("", "".join(text for text in element.itertext() if not text.strip().isdigit())))


def _typeset(text: str) -> str:
    return text.translate(_TYPOGRAPHY).replace("--", "-")


def _in_listing(part: Part) -> bool:
    element = part.block.element
    return element is not None and element.tag == "pre"


def _refs(part: Part) -> list[str]:
    """A build stamp may link to its commit."""
    return [clocks.HASH.sub("", ref) if "/commit" in ref else _typeset(ref) for ref in part.block.refs]


def _is_commit_note(part: Part) -> bool:
    """Such as: Last modified 3 May 2025: Fix a typo (8f9954c)."""
    return any("/commit/" in link for link in part.links) and bool(clocks.UPDATE_LABEL.search(part.text[:20]))


def _moved_images(old: Part, new: Part) -> bool:
    """Each keeps its name, but for its folder, its format, and a digest that it gains or loses."""

    def names(part: Part) -> list[str]:
        return [re.sub(r"^image .*/([^/]{8,})\.\w+$", r"\1", ref) for ref in part.block.refs]

    def bare(part: Part) -> list[str]:
        return [_DIGEST_IN_NAME.sub("", name) for name in names(part)]

    return names(old) in (names(new), bare(new)) or bare(old) == names(new)


def _without_relative_times(old: Part, before: str, new: Part, after: str, is_prose: bool) -> tuple[str, str]:
    for was, now in zip(_time_tags(old), _time_tags(new), strict=False):
        # In any language, a `time` element that names the same moment only spells it differently.
        if was[0] == now[0] and not (clocks.dates_in(was[1]) and clocks.dates_in(now[1])):
            before, after = before.replace(was[1], "\2", 1), after.replace(now[1], "\2", 1)
    if is_prose:
        return before, after
    masked = clocks.RELATIVE_TIME.sub("\2", before), clocks.RELATIVE_TIME.sub("\2", after)
    if masked[0].count("\2") > masked[1].count("\2"):  # "6 days ago" has aged into a date.
        return masked[0], clocks.without_dates(masked[1])
    return masked


def _time_tags(part: Part) -> list[tuple[str, str]]:
    tags = [] if part.block.element is None else part.block.element.iter("time", "relative-time")
    return [(tag.get("datetime", ""), " ".join("".join(tag.itertext()).split())) for tag in tags if tag.get("datetime")]


def _stamp_claims(before: str, after: str, part: Part, in_text: bool, profile: Profile, today: date) -> list[Claim]:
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
        if in_text and not is_record and (_is_sentence(after) or _CELL.search(names)):
            return []
        needed = profile.many if is_record else profile.share(0.8 if in_text else 0.25)
        key = digest("stamp", clocks.without_dates(before), clocks.without_dates(after))
        return [Claim(Rule.STAMP, key, needed)]
    if _is_labelled(after, names, built) and len(after.split()) <= 16:
        return [Claim(Rule.STAMP, digest("stamp"), profile.many, lasting=False)]
    moved = [each for each in now if each not in was] or now
    if _OCCASION.search(f"{after} {names}") or any(clocks.lies_ahead(each, today) for each in moved):
        return []
    if moved and all(clocks.is_about(each, today) for each in moved) and by_machine:
        return [Claim(Rule.STAMP, digest("stamp"), profile.many, lasting=False)]
    if not moved:
        return [Claim(Rule.STAMP, digest("stamp", plain(after)), profile.share(0.25))]
    is_today = all(clocks.is_about(each, today) for each in moved)
    key = digest("stamp") if is_today else digest("stamp", *(each for each in was if each not in now), *moved)
    is_entry = any(map(is_internal, part.links))  # A listing repeats another page's date.
    return [Claim(Rule.STAMP, key, 2 if is_entry else profile.share(0.5 if in_text else 0.1), lasting=False)]


def _is_labelled(text: str, names: str, built: bool) -> bool:
    return built or bool(clocks.UPDATE_LABEL.search(f"{text} {names}"))
