"""Lines that move by themselves: stamps, ages, counters, stock counts, and the output of examples."""

import re
from itertools import islice, pairwise

from indexwhen.pipelines.reading import vocabulary as words
from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.blocks import Block, squeeze
from indexwhen.pipelines.reading.thresholds import (
    CLAUSE,
    DAY_OR_HOUR,
    FIELD,
    HALF,
    LABEL,
    LINE,
    PAIR,
    PARAGRAPH,
    QUARTER,
    SOME,
)
from indexwhen.pipelines.reading.tree import count_words
from indexwhen.pipelines.verdict.boxes import box_of
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.difference import Difference
from indexwhen.pipelines.verdict.evidence import Claim, digest
from indexwhen.pipelines.verdict.figures import BY_MACHINE, MASK, NUMBER, figures_of, form_of, is_about, without_dates
from indexwhen.pipelines.verdict.layout import Zone, is_paragraph
from indexwhen.pipelines.verdict.money import availability
from indexwhen.pipelines.verdict.parts import label_of, names_around, own_names, shows_output
from indexwhen.pipelines.verdict.spelling import addresses

_LETTERS = re.compile(r"[^\W\d_]+")
_SEPARATOR = re.compile(r"[·•|]| [-–—/] ")
_BRACKETED = re.compile(r"[(（\[]\d[\d.,]*k?[)）\]]")
_RATE = re.compile(r"\d+\.\d\d?")
_WHOLE_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d")
_CENTS = re.compile(r"\d[.,]\d\d(?![\d.,])")


def ticking_claims(edit: Difference) -> list[Claim]:
    """For a block that became another. A hint says which witnesses to ask for, and excuses nothing itself."""
    if edit.new.tag == "pre":
        return _output(edit)
    if not _is_line(edit):
        return []
    if _is_stock_count(edit):
        return _witnessed(edit, Excuse.STOCK_COUNT, is_bare=edit.zone > Zone.TEXT or _holds_only(edit.now, words.STOCK))
    if edit.zone > Zone.EDGE and _is_tally(edit):
        return _witnessed(edit, Excuse.COUNTER, is_bare=True)
    was, now = (words.RELATIVE_TIME.sub(MASK, text) for text in (edit.was, edit.now))
    if was.count(MASK) > now.count(MASK):  # "6 days ago" has aged into a date.
        now = without_dates(now)
    if was == now:
        return _witnessed(edit, Excuse.RELATIVE_TIME, is_bare=edit.zone > Zone.EDGE or _holds_only(now, words.COUNTED))
    return _counter(edit, was, now) or _stamp(edit)


def restless_line(edit: Difference) -> int:
    """Stands for a short line and the figures that moved in it, on any page and in any run. 0 if the edit is not that."""
    part = edit.new
    if edit.zone > Zone.TEXT and _is_cover(edit):
        return digest("cover", edit.place)
    if edit.zone > Zone.TEXT and _is_shuffled(edit):
        return digest("shuffled")
    if not _is_line(edit) or part.tag == "pre" or _stem(edit.was) != _stem(edit.now):
        return 0
    pairs = zip(figures_of(edit.was).numbers, figures_of(edit.now).numbers, strict=False)
    moved = {position: pair for position, pair in enumerate(pairs) if pair[0] != pair[1]}
    if _CENTS.search(without_dates(edit.now)) or any(_may_be_meant(edit, *pair) for pair in moved.values()):
        return 0
    if edit.zone <= Zone.EDGE and figures_of(edit.now).times and not figures_of(edit.now).dates:  # A time to come.
        return 0
    # A bare figure is told from the others in its row by its label, or else by its column.
    label: object = ""
    if part.element and not _LETTERS.search(form_of(edit.now)):
        column = sum(1 for _ in islice(part.element.previous_siblings, PARAGRAPH * 2))
        label = words_before if edit.profile.count(words_before := label_of(part)) else column
    return digest("line", edit.place, _stem(edit.now), label, *moved)


def _may_be_meant(edit: Difference, was: str, now: str) -> bool:
    """That none are left; or, among words in the text, a rate, day or hour in a spelling that is not known."""
    is_phrase = edit.zone == Zone.TEXT and bool(_LETTERS.search(edit.now)) and not words.COUNTED.search(edit.now)
    is_fraction = bool(_RATE.fullmatch(was) or _RATE.fullmatch(now))
    is_small = was.isdecimal() and now.isdecimal() and max(int(was), int(now)) <= DAY_OR_HOUR
    is_plain = words.DURATION.search(edit.now) or _WHOLE_DATE.search(edit.now)  # A countdown, or another calendar.
    return now == "0" or (is_phrase and (is_fraction or (is_small and not is_plain)))


def _is_cover(edit: Difference) -> bool:
    """Only the picture in a link to another page changed. A theme may pick it at random, in every build."""
    links = edit.new.links
    is_card = any(is_internal(link) and link != edit.page.path for link in links)
    return is_card and edit.was == edit.now and edit.old.links == links and not edit.is_moved


def _is_shuffled(edit: Difference) -> bool:
    """A cloud of tags, in another order."""
    old, new = edit.old, edit.new
    return new.is_link and old.links != new.links and sorted(old.links) == sorted(new.links) and not any(edit.delta)


def _is_line(edit: Difference) -> bool:
    """A sentence is never such a line."""
    old, new = edit.old, edit.new
    if not new.element or edit.was == edit.now or max(len(edit.was), len(edit.now)) > LINE:
        return False
    return addresses(old) == addresses(new) and not (
        is_paragraph(new) and (edit.zone <= Zone.EDGE or new.words > PARAGRAPH)
    )


def _stem(text: str) -> str:
    """A line without its figures, and without the endings that a plural may change."""
    stems = _LETTERS.sub(
        lambda word: word[0].removesuffix("s")[:CLAUSE] if word[0] < "\u0900" else word[0], form_of(text)
    )
    return re.sub(f"{MASK}+", MASK, squeeze(stems))


def _holds_only(form: str, hint: re.Pattern[str]) -> bool:
    """Whether each field of a line that has a figure has no more words than its hint, and those that go with one."""
    fields = (each for each in _SEPARATOR.split(figures_of(form).form) if MASK in each)
    others = (word for each in fields for word in _LETTERS.findall(each) if not _is_hint(word, hint))
    return all(
        words.BESIDE_HINT.fullmatch(word) or (len(word) <= LABEL and not words.LIMIT.fullmatch(word)) for word in others
    )


def _is_hint(word: str, hint: re.Pattern[str]) -> bool:
    """In a script without spaces, a longer run of letters is a phrase that only has the hint in it."""
    return bool(hint.search(word)) and count_words(word) < CLAUSE


def _witnessed(edit: Difference, rule: Excuse, *, is_bare: bool) -> list[Claim]:
    """Other pages have such a line in this place, or it moves there too. Amid the text, it must hold nothing else."""
    profile, in_text = edit.profile, edit.zone <= Zone.EDGE
    if in_text and not is_bare:
        return []
    standing = profile.count("form", form_of(edit.was), edit.place)
    is_usual = standing >= max(profile.many, profile.share(HALF if in_text else 0 if is_bare else QUARTER))
    key, sampled = digest(rule, edit.place), 0 if is_bare else profile.share(SOME)
    # Counts differ from page to page. The same two figures on every page are an author's.
    rival = edit.exact * (in_text and rule in (Excuse.COUNTER, Excuse.STOCK_COUNT))
    moving = Claim(
        rule, key, profile.many if in_text else PAIR, sampled, rival, digest(key, form_of(edit.now), in_text)
    )
    return [*[Claim(rule, standing=standing)] * is_usual, moving]


def _is_stock_count(edit: Difference) -> bool:
    """A line that says how many are left, and not that there are none."""
    if edit.new.words > FIELD or availability(edit.old) is False or availability(edit.new) is False:
        return False
    counts = [bool(words.STOCK_COUNT.search(text)) for text in (edit.was, edit.now)]
    if form_of(edit.was) == form_of(edit.now):
        is_named = words.STOCK_NAME.search(own_names(edit.new)) and "0" not in NUMBER.findall(f"{edit.was} {edit.now}")
        return len(NUMBER.findall(edit.now)) == 1 and bool(
            all(counts) or (is_named and not words.DURATION.search(edit.now))
        )
    has_figures = [bool(NUMBER.search(text)) for text in (edit.was, edit.now)]
    return any(counts) and counts == has_figures and bool(availability(edit.old) and availability(edit.new))


def _is_tally(edit: Difference) -> bool:
    """Only the figure beside a tag moved, in a box that is not what the page is for."""
    is_beside = box_of(edit).is_outweighed or not edit.profile.copies(edit.old)
    return is_beside and _without_tallies(edit.old) == _without_tallies(edit.new)


def _without_tallies(part: Block) -> str:
    """A tag's link may show how many pages it has, in brackets or in an element of its own."""
    has_only_link_words = any(map(is_internal, part.links)) and sum(map(str.isalpha, part.text)) <= part.linked
    if part.element is None or not has_only_link_words:
        return squeeze(part.text)
    return _BRACKETED.sub("", squeeze("".join(each for each in part.element.strings if not each.strip().isdigit())))


def _counter(edit: Difference, was: str, now: str) -> list[Claim]:
    """Each number that moved has a word beside it, or in its markup, that says what it counts."""
    if NUMBER.sub(MASK, was).replace("s", "") != NUMBER.sub(MASK, now).replace("s", ""):
        return []
    names = own_names(edit.old) if edit.old.words <= LABEL else ""
    pieces = pairwise(piece.split() for piece in NUMBER.split(was))
    for (before, after), one, other in zip(pieces, NUMBER.findall(was), NUMBER.findall(now), strict=False):
        is_round = one.endswith("00") and other.endswith("00")  # Only a person picks two round numbers.
        has_fallen = edit.zone <= Zone.EDGE and _has_fallen(one, other)
        if one != other and (
            is_round or has_fallen or not words.COUNTED.search(" ".join([*after[:LABEL], *before[-1:], names]))
        ):
            return []
    return _witnessed(edit, Excuse.COUNTER, is_bare=_holds_only(now, words.COUNTED))


def _has_fallen(was: str, now: str) -> bool:
    return was.isdecimal() and now.isdecimal() and int(now) < int(was)


def _stamp(edit: Difference) -> list[Claim]:
    """A label can show that a date is a stamp. Without one, it must move in step across the site."""
    profile, old, new = edit.profile, figures_of(edit.was), figures_of(edit.now)
    label = f"{edit.now} {names_around(edit.new)}"
    is_labelled, is_bare = bool(words.STAMP.search(label)), _holds_only(edit.now, words.STAMP)
    if is_labelled and any("/commit/" in link for link in edit.new.links):  # With the commit's message.
        return _witnessed(edit, Excuse.STAMP, is_bare=edit.zone > Zone.EDGE)
    # A post that is saved again may gain a second date, and a copyright a second year.
    if len({squeeze(each.form).replace(MASK, "" if is_labelled else MASK).replace("-", "") for each in (old, new)}) > 1:
        return []
    by_machine = BY_MACHINE.findall(edit.was) != BY_MACHINE.findall(edit.now)
    if not (by_machine or old.numbers == new.numbers):  # A build's number, a version or a year, the same on each page.
        is_stamp = is_labelled and is_bare and not any(map(_has_fallen, old.numbers, new.numbers))
        return [Claim(Excuse.STAMP, digest("stamp", *edit.delta), profile.many)] * is_stamp
    moved = [each for each in new.dates if each not in old.dates]
    if len(old.dates) == len(new.dates) > 1 and old.dates[-1] == new.dates[-1] and moved:
        return []  # "Published" moved, and "updated" did not.
    if is_labelled:
        is_bare |= edit.zone > Zone.EDGE
        everywhere = Claim(Excuse.STAMP, digest("stamp"), profile.many)
        return [*_witnessed(edit, Excuse.STAMP, is_bare=is_bare), *[everywhere] * is_bare]
    if (
        words.OCCASION.search(label)
        or (edit.zone <= Zone.EDGE and not is_bare)
        or not (moved or by_machine or new.dates)
    ):
        return []
    is_today = all(is_about(each, profile.today) for each in moved or new.dates)
    if not (is_today or moved):
        return []
    key = digest("stamp", edit.place) if is_today else digest("stamp", *moved)
    if any(map(is_internal, edit.new.links)):  # A listing repeats another page's date.
        return [Claim(Excuse.STAMP, key, PAIR)]
    sampled = profile.share(QUARTER if edit.zone <= Zone.EDGE and not by_machine else SOME)
    return [Claim(Excuse.STAMP, key, profile.many, sampled, proof=digest(key, edit.place, *moved))]


def _output(edit: Difference) -> list[Claim]:
    if edit.old.tag != "pre" or _without_output(edit.old) != _without_output(edit.new):
        return []
    profile, standing = edit.profile, edit.profile.count("output")
    # With no other page to show that the examples were run again, only what no person types is excused.
    is_by_machine = len({words.MACHINE_VALUE.sub("", each) for each in (edit.was, edit.now)}) == 1
    is_usual = is_by_machine and shows_output(edit.new) and standing >= max(profile.many, profile.share(QUARTER))
    rerun = Claim(Excuse.OUTPUT, digest("output"), profile.many, rival=edit.exact)
    return [*[Claim(Excuse.OUTPUT, standing=standing)] * is_usual, rerun]


def _without_output(listing: Block) -> list[str]:
    """A code listing less what differs each time that it is run: paths, addresses, and figures in its output."""
    code = listing.refs[-1].removeprefix("code ")
    kept, is_session = [], code.startswith(">>> ")
    for line in code.splitlines():
        is_answer = is_session and not line.startswith((">>>", "..."))
        if is_answer or "output" in listing.place or line.lstrip().startswith(words.OUTPUT_PROMPTS):
            masked = without_dates(words.MACHINE_VALUE.sub(MASK, line))
            kept += [word for word in masked.split() if MASK not in word and not NUMBER.search(word)]
        else:
            kept.append(words.MACHINE_VALUE.sub(lambda found: found[0] if found[0].startswith("0x") else MASK, line))
    return kept
