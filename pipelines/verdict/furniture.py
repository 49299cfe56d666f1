"""Claims for a change at one place of a page: is it the site's furniture?"""

from collections import Counter
from collections.abc import Iterator
from string import punctuation

from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.thresholds import (
    ALIGNED,
    BADGE,
    FIELD,
    HALF,
    LABEL,
    LINE,
    MANY,
    MOST,
    PAIR,
    QUARTER,
    SENTENCE,
    SOME,
)
from indexwhen.pipelines.reading.vocabulary import CONTRIBUTORS, NOTICE_NAME, UPDATED
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Claim, digest
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.figures import BY_MACHINE, NUMBER, dates_in, integers, skeleton
from indexwhen.pipelines.verdict.layout import DATA, Layout, Zone
from indexwhen.pipelines.verdict.parts import DESCRIPTION, SHEET, TITLE, names_around
from indexwhen.pipelines.verdict.profile import dateless_key, fact, label_of, trail, value_of


def furniture_claims(change: Change) -> list[Claim]:
    if not (change.old and change.new) and not any(part.key.strip(f"{punctuation} ") for part in change.parts):
        return [_claim(change, change.page.profile.many)]  # A template's stray characters.
    if change.zone == Zone.TEXT:
        return [*_in_text(change), *_same_label(change)]
    if change.is_listed_entry:
        profile = change.page.profile
        is_on_most = all(
            profile.standing(fact("trail", trail(part)), MOST) for part in change.box[:ALIGNED] if part.links
        )
        return [*[_claim(change, profile.share(MOST))] * is_on_most, *_same_label(change)]
    if _is_own_field(change) and not CONTRIBUTORS.search(change.was):  # Unless an earlier run proved this very edit.
        claims = [*_same_edit(change), *_same_box(change)]
        return [each._replace(needed=change.page.profile.share(1), witness=False) for each in claims]
    return [*_same_edit(change), *_same_box(change), *_same_label(change), *_each_its_own(change)]


def _exact(change: Change) -> int:
    """The edit, spelt alike on pages whose dates differ, provided that it leaves those dates alone."""
    old, new = ({*dates_in(text[:LINE])} for text in (change.was, change.now))
    sides = [sorted({*map(dateless_key, parts)}) for parts in (change.old, change.new)]
    if change.place == TITLE:  # Its own piece may only have moved.
        sides = [sorted({*one} - {*other}) for one, other in (sides, sides[::-1])]
        return digest("edit", TITLE, *sides[0], "→", *sides[1])
    if sides[0] == sides[1] or not (old <= new or new <= old):
        sides = [[BY_MACHINE.sub("", part.key) for part in parts] for parts in (change.old, change.new)]
    if _is_figure(change) and len(figures := integers(change.now)) > 1 and max(figures) > 999:
        sides[0] = []  # A date in some calendar: each page may have shown another.
    return digest("edit", change.place, *sides[0], "→", *sides[1])


def _claim(change: Change, needed: int, *, witness: bool = True) -> Claim:
    return Claim(Excuse.FURNITURE, _exact(change), needed, witness=witness, exact=True)


def _is_figure(change: Change) -> bool:
    return len(change.parts) == PAIR and change.was != change.now and skeleton(change.was) == skeleton(change.now)


def _peers(change: Change) -> float:
    """The pages that have this template: the place of the text, and those on either side of the change."""
    layout, index = change.spots[0]
    edited = change.page.removed if change.removed else change.page.added
    sides = range(index - 1, -1, -1)[:ALIGNED], range(index + 1, len(layout.parts))[:ALIGNED]
    beside = [next((layout.parts[each].place for each in side if each not in edited), "") for side in sides]
    counts = [change.page.profile.pages_with(fact("place", place)) for place in (layout.prose, *beside) if place]
    return min((count for count in counts if count), default=change.page.profile.pages)


def _in_text(change: Change) -> Iterator[Claim]:
    """What stands alike in nearly every page's text is the template's, unless it is a sentence that was edited."""
    profile = change.page.profile
    if any(part.tag in DATA for part in change.parts):
        return
    if all(_is_loose(layout, index) for layout, index in change.spots):
        yield _claim(change, profile.share(MOST if _leads_inward(change) else HALF))
    elif not (change.old and change.new):
        yield _claim(change, profile.share(MOST))
    elif all(part.words < SENTENCE for part in change.parts) and (_is_figure(change) or not _has_sentence(change)):
        yield _claim(change, max(profile.share(MOST, _peers(change)), profile.share(QUARTER)))


def _is_loose(layout: Layout, index: int) -> bool:
    """Whether a plain block might be furniture: before or after the text, and a link or in no content element."""
    is_bare = getattr(layout.core, "tag", "") in ("body", "html")
    return not layout.is_amid(index) and (layout.parts[index].is_link or is_bare)


def _leads_inward(change: Change) -> bool:
    return any(is_internal(link) for part in change.parts for link in part.links)


def _has_sentence(change: Change) -> bool:
    return any(part.is_sentence and not part.is_link for part in change.parts)


def _is_own_field(change: Change) -> bool:
    """A short value that was not the same on all the pages that have the field: a status, a grade, a size."""
    if len(change.old) != 1 or len(change.new) != 1 or change.is_named_furniture or change.was == change.now:
        return False
    (old,), (new,), profile = change.old, change.new, change.page.profile
    if not old.element or old.is_link or max(old.words, new.words) > FIELD:
        return False
    is_labelled = label_of(old) == label_of(new)
    if not (
        is_labelled
        or old.tag in ("dd", "td")
        or (old.words <= LABEL and change.zone <= Zone.MARGIN and not change.rest)
    ):
        return False
    with_field = profile.facts.get(label_of(old) if is_labelled else fact("place", change.place), 0)
    with_value = sum(profile.facts.get(fact(part.key, change.place), 0) for part in change.parts[:1])
    is_value = len(change.delta[1].split()) <= LABEL and not (is_labelled and label_of(old) != label_of(new))
    return is_value and 0 < with_value < MOST * with_field and not dates_in(old.text) and old.tag[0] != "h"


def _same_edit(change: Change) -> Iterator[Claim]:
    """The same blocks came, went or changed on a large part of the site, whatever stands beside them."""
    profile = change.page.profile
    needed = profile.share(MOST if _leads_inward(change) else QUARTER)
    of_its_kind = max(profile.share(SOME), profile.share(MOST, _peers(change)))
    if all(part.tag == "button" for part in change.parts):
        needed = profile.many
    elif _is_notice(change):
        is_named = NOTICE_NAME.search(names_around(change.parts[0]))
        needed = profile.share(MOST) if is_named else of_its_kind
    elif change.old and change.old[0].element and (change.zone == Zone.FIELD or _is_bare_figure(change)):
        needed = max(needed, profile.share(MOST, min(profile.pages_with(fact(part.key)) for part in change.old)))
    elif any(map(profile.is_everywhere, change.old)):
        needed = profile.many
    elif not change.old and (
        change.is_named_furniture
        or change.zone == Zone.APART
        or change.is_aside
        or change.place in (TITLE, DESCRIPTION)
    ):
        needed = profile.share(SOME)
    elif change.parts[0].is_link and not (change.old and change.new) and not _leads_inward(change):
        needed = min(needed, of_its_kind)
    yield _claim(change, needed)


def _is_bare_figure(change: Change) -> bool:
    return _is_figure(change) and not (change.is_named_furniture or change.box_has_links or change.zone == Zone.APART)


def _is_notice(change: Change) -> bool:
    """Words that come or go near the text. On part of the pages that could show them, they say something about those."""
    if (change.old and change.new) or not change.parts[0].element or all(part.is_link for part in change.parts):
        return False
    if NOTICE_NAME.search(names_around(change.parts[0])):
        return True
    layout, index = change.spots[0]
    if change.old and all(map(change.page.profile.is_everywhere, change.old)):
        return False
    is_furniture = change.is_aside or (
        index > layout.last
        and (change.is_named_furniture or change.box_has_links or change.zone == Zone.APART or _takes_comments(change))
    )
    return not is_furniture and any(part.text for part in change.parts)


def _takes_comments(change: Change) -> bool:
    return any(part.element and part.element.select_one("textarea") for part in change.box[:ALIGNED])


def _same_box(change: Change) -> Iterator[Claim]:
    """A box outside the text that read alike on several pages, and changed alike."""
    profile, named = change.page.profile, change.is_named_furniture
    marked = change.box_has_links or named or change.is_aside or _takes_comments(change)
    if change.zone < (Zone.FIELD if named else Zone.MARGIN) or _is_notice(change) or _is_bare_figure(change):
        return
    if not (marked or change.rest or (change.old and change.new)):
        return
    with_place = profile.pages_with(fact("place", change.place))
    with_old, with_new = (
        profile.pages_with(value_of(change.place, change.rest + side)) for side in (change.old, change.new)
    )
    key = digest(_exact(change), value_of(change.place, change.rest))
    is_usual = with_old >= profile.share(QUARTER)
    witness = change.is_outweighed or named or is_usual  # A box that is most of its pages is their content.
    if with_old + with_new < MOST * with_place or (marked and not with_place and not named):
        # The place differs from page to page, so the edit must reach most of the pages that showed the same.
        needed = max(PAIR, round(HALF * with_old)) if change.is_aside else profile.share(HALF, with_old)
        witness &= change.is_outweighed or not change.box_has_links
    elif is_usual and (named or (change.zone == Zone.APART and change.box_has_links)) and not _is_figure(change):
        yield Claim(Excuse.FURNITURE, key, standing=round(with_old / profile.scale), exact=True)
        return
    else:
        needed = PAIR if change.is_aside else profile.many
    yield Claim(Excuse.FURNITURE, key, needed, witness=witness, exact=True)


def pages_with_label(change: Change) -> float:
    """For a link that is reworded or dropped, and leads nowhere new: the pages that had its words in this place."""
    if len(change.old) != 1 or len(change.new) > 1 or change.was == change.now or _is_figure(change):
        return 0
    (old,) = change.old
    if (
        not old.is_link
        or old.is_sentence
        or not {*old.refs}.issuperset(ref for part in change.new for ref in part.refs)
    ):
        return 0
    return change.page.profile.pages_with(fact(old.text, old.place))


def _same_label(change: Change) -> Iterator[Claim]:
    """The same words over unlike addresses are the template's. Over the same address, they are an entry's title."""
    profile, (layout, index) = change.page.profile, change.spots[0]
    if (had := pages_with_label(change)) and not (change.zone == Zone.TEXT and layout.is_amid(index)):
        key = digest("label", change.place, change.was, change.now)
        needed = profile.many if change.page.dropped[change.was] >= MANY else profile.share(MOST, had)
        rival = _exact(change) if change.now or not change.new else 0
        yield Claim(Excuse.FURNITURE, key, needed if change.now else max(needed, profile.share(SOME)), rival=rival)


def _words_of(change: Change) -> list[list[str]]:
    """What left and what entered, once each. Beside words, addresses are left out: they may be the page's own."""
    old, new = (Counter(text.split()) for text in (change.was, change.now))
    return [sorted(old - new), sorted(new - old)] if old != new else [[each] for each in change.delta]


def _each_its_own(change: Change) -> Iterator[Claim]:
    """The template changed around a value that is each page's own."""
    profile, parts = change.page.profile, change.parts
    if change.place == SHEET and not (change.old and change.new):  # An optimiser moves rules into and out of the page.
        yield Claim(Excuse.NEW_FIELD, digest("field", SHEET), profile.many)
    if not parts[0].element or parts[0].tag == "h1":
        return
    names = f"{names_around(parts[0])} {parts[0].text[:BADGE]}"
    if CONTRIBUTORS.search(names) and len(parts) <= PAIR:
        yield Claim(Excuse.CONTRIBUTORS, digest("contributors"), PAIR)
    is_short = parts[0].words <= FIELD or "/commit/" in parts[0].key
    if len(parts) == 1 and UPDATED.search(names) and dates_in(parts[0].text) and is_short:
        yield Claim(Excuse.STAMP, digest("stamp", change.place), PAIR)
    if change.is_reordered and not change.rest and len(parts) == PAIR:
        yield Claim(Excuse.FURNITURE, digest("moved", change.place), profile.share(SOME))
    if change.is_aside and change.is_relinked:
        yield Claim(Excuse.CROSS_LINKS, digest("aside", change.box_name), PAIR)
    if _has_sentence(change):
        return
    if change.old and change.new:
        peers = profile.pages_with(fact("place", change.place))
        if any(change.delta) and not _is_figure(change):
            key = digest("reworded", change.place, *_words_of(change))
            # The entries of listings share their places with the pages that they lead to.
            needed = max(profile.share(SOME), profile.share(HALF if _leads_inward(change) else MOST, peers))
            yield Claim(Excuse.FURNITURE, key, needed, rival=_exact(change))
    elif not change.rest and sum(part.words for part in parts) <= FIELD:
        if any(index in layout.text for layout, index in change.spots) and not any(part.text for part in parts):
            return  # Pictures between the paragraphs.
        is_figure = NUMBER.search(change.was + change.now)
        needed = profile.share(SOME) if is_figure else max(profile.share(SOME), profile.share(HALF, _peers(change)))
        yield Claim(Excuse.NEW_FIELD, digest("field", change.place, bool(change.new)), needed, rival=_exact(change))
