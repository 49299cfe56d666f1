"""The same thing in another spelling: punctuation, a date's format, a time's zone, or an address that is rewritten."""

import re
from collections import Counter
from datetime import datetime

from indexwhen.pipelines.reading.addresses import CONTENT_HASH
from indexwhen.pipelines.reading.blocks import Block, squeeze
from indexwhen.pipelines.reading.details import CODE
from indexwhen.pipelines.reading.thresholds import BADGE, EXCERPT, HALF, LABEL, LINE, MOST, PAIR, QUARTER, SOME
from indexwhen.pipelines.reading.vocabulary import DOWNLOAD, MONTHS, PRICE
from indexwhen.pipelines.values.dates import parse_date
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.difference import Difference, Versions
from indexwhen.pipelines.verdict.evidence import Claim, digest
from indexwhen.pipelines.verdict.figures import (
    BY_MACHINE,
    MASK,
    amounts,
    dates_to_come,
    days_apart,
    days_meant,
    figures_of,
    form_of,
)
from indexwhen.pipelines.verdict.layout import Zone
from indexwhen.pipelines.verdict.money import availability
from indexwhen.pipelines.verdict.parts import DESCRIPTION
from indexwhen.pipelines.verdict.profile import source_of

_QUOTE = re.compile(r"""(?<!\d)["“”„«»‘’‚]""")  # After a figure, it may stand for feet or inches.
_TYPOGRAPHY = str.maketrans({**dict.fromkeys("‘’‚“”„«»'\"`"), **dict.fromkeys("–—−", "-"), "…": "..."})
_LETTERS = re.compile(r"[^\W\d_]+")
_PIECES = re.compile(r"[^/.?&=#_-]+")
# What follows a picture's name: its size, a digest, and its formats.
_ENDING = re.compile(r"(?:[-_.@](?:\d+x\d*|\dx|scaled|\w{0,2}(?=\d*[a-f])[\da-f]{8,}))*(?:\.[a-z]\w{1,4})*$")
_VARIANT = re.compile(r"(?:[-_.@](?:\d+x\d+|\dx|scaled|jpe?g|png|webp|avif)){1,4}$", re.I)
_ZONE = re.compile(r"\b(?:UTC|[A-Z]{1,3}T)\b")
_DAY = 24 * 60


def spelling_claims(edit: Difference) -> list[Claim]:
    """For a block that became another."""
    if edit.place == DESCRIPTION and _is_cut_anew(edit):
        return [Claim(Excuse.EXCERPT, digest("excerpt"), PAIR)]
    old, new = addresses(edit.old), addresses(edit.new)
    if old == new:
        return _typography(edit) or _format(edit) or _time_zone(edit)
    return _rewrite(edit, old, new) if squeeze(_typeset(edit.was)) == squeeze(_typeset(edit.now)) else []


def addresses(part: Block) -> list[str]:
    """A part's refs, but for those that repeat its text. A build stamp may link to its commit."""
    refs = (ref for ref in part.refs if not ref.startswith(("code ", "state hidden")))
    return [*dict.fromkeys(BY_MACHINE.sub("", ref) if "/commit" in ref else _typeset(ref) for ref in refs)]


def _typeset(text: str) -> str:
    return text.translate(_TYPOGRAPHY).replace("--", "-")


def _switch(edit: Difference, rule: Excuse, *what: object, sampled: int = 0) -> list[Claim]:
    key = digest(rule, *what)
    return [Claim(rule, key, edit.profile.many, sampled, proof=digest(key, sampled > 0))]


def _is_cut_anew(edit: Difference) -> bool:
    """A description that is the opening of the text. One written by hand may quote the page, but elsewhere."""
    short, long = sorted(map(_typeset, (edit.was, edit.now)), key=len)
    if short.endswith("...") and long.startswith(short.rstrip(". ")):
        return True
    cuts = (squeeze(text).rstrip(".…") for text in (edit.was, edit.now))
    texts = (
        [part.text for part in side if part.element and not part.is_aside] for side in (edit.page.old, edit.page.new)
    )
    return all(
        len(cut) > EXCERPT and cut in squeeze("".join(text[:BADGE])) for cut, text in zip(cuts, texts, strict=True)
    )


def _typography(edit: Difference) -> list[Claim]:
    old, new = edit.old, edit.new
    if squeeze(_typeset(edit.was)) != squeeze(_typeset(edit.now)) or _code_in(old) != _code_in(new):
        return []
    if _QUOTE.sub("'", old.key) == _QUOTE.sub("'", new.key):
        return [Claim(Excuse.TYPOGRAPHY)]
    is_spacing = squeeze(str(old)) == squeeze(str(new))
    is_typo = is_spacing and abs(old.words - new.words) <= 1 and edit.zone <= Zone.EDGE  # One space may be mended.
    return _switch(edit, Excuse.TYPOGRAPHY, is_spacing, sampled=edit.profile.share(SOME) * is_typo)


def _code_in(part: Block) -> str:
    if part.tag == "pre":
        return part.text
    return "".join("".join(each.text.split()) for each in part.element.iter_elements(CODE)) if part.element else ""


def _format(edit: Difference) -> list[Claim]:
    """The same days, times and amounts, among the same words."""
    if max(len(edit.was), len(edit.now)) > LINE or edit.new.tag == "pre":
        return []
    if edit.page.is_translated and availability(edit.old) is availability(edit.new) is not None and keeps_figures(edit):
        return _switch(edit, Excuse.LANGUAGE) * (edit.new.words <= LABEL)
    if amounts(edit.was) and amounts(edit.was) == amounts(edit.now):
        was, now = (PRICE.sub(MASK, text) for text in (edit.was, edit.now))
        return _switch(edit, Excuse.NUMBER_FORMAT) * (squeeze(was) == squeeze(now))
    old, new = figures_of(edit.was), figures_of(edit.now)
    if _LETTERS.findall(old.form.lower()) != _LETTERS.findall(new.form.lower()) or not keeps_figures(edit):
        return []
    zones = [_ZONE.findall(text) for text in (edit.was, edit.now)]
    if old.numbers != new.numbers or (all(zones) and zones[0] != zones[1]):
        return []
    if old.dates != new.dates or (old.times and edit.was != edit.now):
        (claim,) = _switch(edit, Excuse.DATE_FORMAT)
        # 03/04 for 04/03 may be a correction, so it only follows dates that can be read in one way.
        is_swap = any(
            one != other and _are_both_ambiguous(one, other) for one, other in zip(old.dates, new.dates, strict=True)
        )
        return [claim._replace(proof=0, testifies=False) if is_swap else claim]
    return _switch(edit, Excuse.NUMBER_FORMAT) * (old.form == new.form and edit.page.is_translated)


def _are_both_ambiguous(one: str, other: str) -> bool:
    return one[:2] != other[:2] and len(days_meant(one)) == PAIR and days_meant(one) == days_meant(other)


def keeps_figures(edit: Difference) -> bool:
    old, new = figures_of(edit.was), figures_of(edit.now)
    if (len(old.dates), old.times, sorted(old.numbers)) != (len(new.dates), new.times, sorted(new.numbers)):
        return False
    return all(one == other or _is_same_day(one, other) for one, other in zip(old.dates, new.dates, strict=True))


def _is_same_day(one: str, other: str) -> bool:
    """Two dates that differ only by the name of a month may be two days, in a language that is not known."""
    is_known = MONTHS.search(one) and MONTHS.search(other)
    return not days_apart(one, other) and (bool(is_known) or _LETTERS.sub("", one) != _LETTERS.sub("", other))


def _time_zone(edit: Difference) -> list[Claim]:
    """Times that have passed all move by the same hours; or the markup names the same instant."""
    old, new = figures_of(edit.was), figures_of(edit.now)
    if (old.form, old.numbers, len(old.dates), len(old.times)) != (
        new.form,
        new.numbers,
        len(new.dates),
        len(new.times),
    ):
        return []
    if not (old.dates or old.times) or any(days_apart(*pair) > 1 for pair in zip(old.dates, new.dates, strict=True)):
        return []
    shifts = {(after - before) % _DAY for before, after in zip(old.times, new.times, strict=True)}
    is_same_instant = bool(instants := _instants(edit.old)) and instants == _instants(edit.new)
    has_passed = bool(old.dates) and not dates_to_come(edit.now, edit.profile.today)
    if not is_same_instant and not (has_passed and all(each and each % 15 == 0 for each in shifts)):
        return []
    key, profile = digest("time zone"), edit.profile
    sampled = (
        0 if is_same_instant else max(profile.share(SOME), profile.share(HALF, profile.count("place", edit.place)))
    )
    claim = Claim(Excuse.TIME_ZONE, key, profile.many, sampled, rival=edit.exact)
    if is_same_instant or not shifts:  # A day alone may only follow.
        return [claim._replace(testifies=is_same_instant)]
    # Summer time lets the shifts of one switch differ by an hour.
    hours = [each for each in (min(shifts) - 60, min(shifts)) if max(shifts) <= each + 60]
    return [claim._replace(key=digest(key, each), also=key) for each in hours]


def _instants(part: Block) -> list[datetime | None]:
    tags = (
        part.element.select("[datetime*=':']:is([datetime$=Z], [datetime*='+'], [datetime$=':00'])")
        if part.element
        else []
    )
    return [parse_date(tag.attr("datetime")) for tag in tags]


def _rewrite(edit: Difference, old: list[str], new: list[str]) -> list[Claim]:
    """Each address keeps its name. The same address changing on many pages is an edit to each, so they must differ."""
    profile = edit.profile
    if {ref[:4] for ref in {*old} ^ {*new}} == {"alt "} and ({*old} < {*new} or {*new} < {*old}):
        key = digest("alt text", edit.place)
        sampled = max(profile.share(QUARTER), profile.share(MOST, profile.count("place", edit.place)))
        return [Claim(Excuse.NEW_FIELD, key, profile.many, sampled, proof=digest(key, edit.page.path))]
    pairs = [(one, other) for one, other in zip(old, new, strict=False) if one != other]
    if len(old) != len(new) or not all(_keeps_name(*pair) for pair in pairs):
        return []
    if edit.zone == Zone.TEXT and any(_is_another_version(*pair) for pair in pairs):
        return []
    one, other = pairs[0]
    if one.startswith("image ") and all(_VARIANT.sub("", one) == _VARIANT.sub("", other) for one, other in pairs):
        return [Claim(Excuse.ADDRESSES, digest("picture's size or format"), PAIR, proof=digest("size or format"))]
    was, now = (Counter(_PIECES.findall(CONTENT_HASH.sub("0", ref))) for ref in (one, other))
    lost, gained = (
        sorted({MASK if figures_of(each).numbers else each for each in side}) for side in (was - now, now - was)
    )
    key, had = digest("rewrite", one.partition(" ")[0], *lost, "→", *gained), profile.facts.get(source_of(one), 0)
    if lost == gained:  # Only a figure or a hash moved: that is a new file, unless those of most pages did.
        source = source_of(one)
        sampled = max(profile.share(MOST, had), profile.share(HALF) * one.startswith("link "))
        claim = Claim(Excuse.ADDRESSES, digest(key, source), profile.many, sampled, rival=digest("address", one, other))
        return [] if edit.page.once(source, lambda: _others_keep_theirs(edit.page, source)) else [claim]
    is_parameter = one.partition("?")[0] == other.partition("?")[0] and not (lost and gained and edit.zone == Zone.TEXT)
    sampled, rival = (
        min(profile.share(SOME), profile.share(MOST, had)),
        digest("address", one, other) * (not is_parameter),
    )
    return [Claim(Excuse.ADDRESSES, key, profile.many, sampled, rival, proof=digest(key, "proved"))]


def _is_another_version(one: str, other: str) -> bool:
    return one.startswith("link ") and bool(DOWNLOAD.search(one)) and form_of(one) == form_of(other)


def _others_keep_theirs(page: Versions, source: int) -> bool:
    """Whether most of the page's pictures from this source are as they were."""
    old, new = (
        {ref for part in side for ref in part.refs if source_of(ref) == source} for side in (page.old, page.new)
    )
    return len(old & new) > len(old - new) and all(ref.startswith("image ") for ref in old)


def _keeps_name(one: str, other: str) -> bool:
    kind = one.partition(" ")[0]
    if kind not in ("link", "image") or not other.startswith(kind):
        return False
    paths = [CONTENT_HASH.sub("", ref.removeprefix(kind)).replace("#", "?").partition("?")[0] for ref in (one, other)]
    short, long = sorted((_ENDING.sub("", path.rpartition("/")[2][-200:]) for path in paths), key=len)
    # An optimiser may add a word to a picture's name, and a proxy may take the old address as a parameter.
    is_marked = kind == "image" and short and short in long and not any(map(str.isdigit, long.replace(short, "", 1)))
    is_wrapped = len(paths[0]) > len(" /") and paths[0].strip(" /") in other.partition("?")[2]
    return short == long or bool(is_marked) or is_wrapped
