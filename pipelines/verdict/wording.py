"""Edits as people see them: a page's reason, and the causes that they answer for."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from os.path import commonprefix

from indexwhen.pipelines.reading.source import FILE
from indexwhen.pipelines.reading.thresholds import HALF, KEPT_EDITS, QUOTED, WAVE
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.verdict.codes import Excuse, Finding
from indexwhen.pipelines.verdict.evidence import Claim, Edit, Topic, Witnesses, digest
from indexwhen.pipelines.verdict.figures import form_of

_WORD = re.compile(r"\[(?:link|image|alt|video|icon|state|struck|offer) [^\]]*\]|\S+")
_MEANINGFUL = re.compile(r"[^\W\d_]{4}")
_STOPS = (".", "!", "?")
_AROUND = 4  # Words on each side of a figure.
_WHERE = {
    Topic.PRICE: "the price",
    Topic.STOCK: "the availability",
    Topic.DATE: "a date to come",
    Topic.TITLE: "the title",
    Topic.HEADING: "the heading",
    Topic.TEXT: "the text",
    Topic.DESCRIPTION: "the description",
    Topic.PICTURE: "a picture or video",
    Topic.LINK: "a link",
    Topic.FIELD: "a field",
    Topic.BOX: "a box beside the text",
}
_FACTS = {Topic.PRICE: Finding.PRICE_CHANGED, Topic.STOCK: Finding.STOCK_CHANGED, Topic.DATE: Finding.DATE_CHANGED}
_SWITCHES = (Excuse.REDESIGN, Excuse.LANGUAGE, Excuse.TIME_ZONE, Excuse.DATE_FORMAT, Excuse.OUTPUT, Excuse.ADDRESSES)


@dataclass(frozen=True)
class Cause:
    """Edits that are one and the same, across pages and runs, as one page shows them."""

    id: str  # Eight hexadecimal digits.
    headline: str  # In a reader's terms, and true of all its pages: "the format of a date changed".
    place: str
    old: str
    new: str
    excuse: Reason | None = None  # Why it does not count.
    evidence: str = ""  # What the site showed for that: "212 pages changed alike".
    is_broad: bool = False  # Unlike edits that share only their place. No standing answer may drop them.


def reason_for(edits: Sequence[Edit]) -> Reason:
    """Such as: "rarely" became "usually" in the text, and 2 more edits. The first matters most."""
    edit, others = edits[0], len(edits) - 1
    if edit.new.startswith(FILE):
        return Finding.FILE_CHANGED()
    more = f", and {others} more {'edit' if others == 1 else 'edits'}" if others else ""
    return _FACTS.get(edit.topic, Finding.EDITED)(what=_difference(edit), where=_WHERE[edit.topic], more=more)


def reason_against(rules: Sequence[Excuse]) -> Reason:
    distinct = list(dict.fromkeys(rules))
    return Finding.EXCUSED(excuses="; ".join(rule.value for rule in distinct)) if distinct[1:] else distinct[0]()


def _difference(edit: Edit) -> str:
    old, new = _WORD.findall(edit.old), _WORD.findall(edit.new)
    if sorted(old) == sorted(new):
        return "something moved" if old != new else "something changed"
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    skip = len(commonprefix([old, new]))
    was, now = (_quoted(" ".join(words[skip:])) for words in (old, new))
    return f"{was} became {now}" if was and now else f"{now} was added" if now else f"{was} was removed"


def _quoted(text: str) -> str:
    return f'"{text[:QUOTED]}{"…" if len(text) > QUOTED else ""}"' if text else ""


def record(edit: Edit, rule: Excuse | None, length: int) -> dict[str, str | None]:
    """For `why`: each side, from a little before the first difference."""
    is_long = max(len(edit.old), len(edit.new)) > length
    skip = max(0, len(commonprefix([edit.old, edit.new])) - QUOTED // 2) * is_long
    old, new = (text[skip : skip + length] for text in (edit.old, edit.new))
    spot = {"spot": edit.spot} if edit.spot else {}
    return {"place": edit.place, "old": old, "new": new, "ignored": rule.value if rule else None, **spot}


def shape_of(place: str, old: str, new: str) -> int:
    """Equal where the same words left and entered one place. A figure means nothing without the words around it."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    was, now = Counter(before), Counter(after)
    if was == now:
        return digest("shape", place, old, new)
    if form_of(old) == form_of(new):
        return digest("shape", place, *(_phrases(before, after) or (old, new)))
    return digest("shape", place, " ".join(sorted(was - now)), " ".join(sorted(now - was)))


def _phrases(old: list[str], new: list[str]) -> list[str]:
    """Each figure that moved, with the words that say what it is: "ships in 5>7 days". Empty if one has none."""
    phrases = []
    for index in (index for index in range(len(old)) if old[index] != new[index]) if len(old) == len(new) else ():
        earlier = takewhile(lambda word: not word.endswith(_STOPS), reversed(old[max(0, index - _AROUND) : index]))
        later = () if old[index].endswith(_STOPS) else old[index + 1 : index + 1 + _AROUND]
        sides = _up_to_meaning(earlier), _up_to_meaning(later)
        if not _MEANINGFUL.search(" ".join(sides)):
            return []
        phrases += [*sides, old[index], new[index]]
    return phrases


def _up_to_meaning(words: Iterable[str]) -> str:
    """As far as the first word that is no mere "in" or "of", or the end of the sentence."""
    taken = []
    for word in words:
        taken.append(word)
        if _MEANINGFUL.search(word) or word.endswith(_STOPS):
            break
    return " ".join(taken)


def id_of_edit(place: str, old: str, new: str) -> str:
    """Of the cause that is this very edit, as it was shown."""
    return _id(shape_of(place, old, new))


def _id(*parts: object) -> str:
    return f"{digest(*parts) & 0xFFFFFFFF:08x}"


def causes_of(
    own: list[Edit],
    ignored: list[tuple[Edit, Claim]],
    witnesses: Witnesses,
    shapes_at: Callable[[str], tuple[int, int]],
) -> list[Cause]:
    """The rarest come first, so that a page's own edit is among them whatever wave surrounds it."""
    rarest = sorted(own, key=lambda edit: witnesses(edit.shape).pages)[:KEPT_EDITS]
    causes = [_own_cause(edit, witnesses(edit.shape).pages, *shapes_at(edit.place)) for edit in rarest]
    # The template's edit to one box is known by the part of it that most pages share.
    commonest = sorted(ignored, key=lambda each: (witnesses(each[0].shape).pages, each[0].shape))
    excuses = {(claim.rule, "" if claim.rule in _SWITCHES else edit.box): (edit, claim) for edit, claim in commonest}
    causes += [_excused_cause(edit, claim, witnesses) for edit, claim in [*excuses.values()][:KEPT_EDITS]]
    return list({each.id: each for each in causes}.values())


def _own_cause(edit: Edit, pages: int, shapes: int, edits: int) -> Cause:
    """It is on so many `pages`, among so many `edits` of so many `shapes` in its place."""
    where, shown = _WHERE[edit.topic], (edit.place, edit.old, edit.new)
    if shapes >= WAVE and pages < edits * HALF and (pages < WAVE or edit.topic in _FACTS):
        headline = f"{where} changed, differently on each page"
        return Cause(_id(edit.topic if edit.topic in _FACTS else "unlike", edit.place), headline, *shown, is_broad=True)
    return Cause(_id(edit.shape), str(reason_for([edit])), *shown)


def _excused_cause(edit: Edit, claim: Claim, witnesses: Witnesses) -> Cause:
    found = witnesses(claim.key)
    if claim.rule == Excuse.HABIT:
        evidence = "it has moved again and again on several pages"
    elif claim.rule == Excuse.CALLED_NOISE:
        evidence = "a person said so, and can withdraw that answer"
    elif claim.standing:
        evidence = f"{claim.standing:,} of the sampled pages have such a line in this place"
    elif claim.pages == 1:
        evidence = "a page that it links to came, went or was renamed"
    elif not claim.pages:
        evidence = "its words are the same"
    else:
        evidence = (
            f"{found.pages:,} pages changed alike" if found.pages >= claim.pages else "an earlier run saw the same"
        )
    headline = f"the template changed {_WHERE[edit.topic]}" if claim.rule == Excuse.FURNITURE else claim.rule.value
    is_one_edit = claim.rule == Excuse.FURNITURE and (witnesses(edit.shape).pages > 1 or claim.rival == 0)
    name = (
        _id("ignored", edit.shape) if is_one_edit else _id(claim.rule.id, "" if claim.rule in _SWITCHES else edit.box)
    )
    return Cause(name, headline, edit.place, edit.old, edit.new, claim.rule(), evidence, is_broad=not is_one_edit)
