"""Edits as people see them: a page's reason, and the causes that they answer for."""

import re
from collections.abc import Callable, Sequence
from os.path import commonprefix

from indexwhen.pipelines.reading.source import FILE
from indexwhen.pipelines.reading.thresholds import QUOTED
from indexwhen.pipelines.reasons import Reason
from indexwhen.pipelines.verdict.cause import Cause
from indexwhen.pipelines.verdict.claims import Claim, Edit, Support, Topic, digest
from indexwhen.pipelines.verdict.codes import Excuse, Finding
from indexwhen.pipelines.verdict.figures import skeleton

_WORD = re.compile(r"\[(?:link|image|alt|video|icon|state|struck|offer) [^\]]*\]|\S+")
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
    return {"place": edit.place, "old": old, "new": new, "ignored": rule.value if rule else None}


def _id(*parts: object) -> str:
    return f"{digest(*parts) & 0xFFFFFFFF:08x}"


def own_cause(edit: Edit, *, is_among_many: bool) -> Cause:
    """`is_among_many` if it is unlike the many other edits in its place."""
    where, shown = _WHERE[edit.topic], (edit.place, edit.old, edit.new)
    if edit.topic in _FACTS:
        return Cause(_id(edit.topic, edit.place), f"{where} changed", *shown, is_broad=True)
    if edit.old != edit.new and skeleton(edit.old) == skeleton(edit.new):
        return Cause(_id(edit.shape), f"a figure changed in {where}, as in {_quoted(edit.new)}", *shown)
    if is_among_many:
        return Cause(_id("unlike", edit.place), f"{where} changed, differently on each page", *shown, is_broad=True)
    return Cause(_id(edit.shape), str(reason_for([edit])), *shown)


def excuse_id(edit: Edit, rule: Excuse) -> str:
    rule = Excuse.FURNITURE if rule == Excuse.HABIT else rule  # The same box, once it has changed often.
    return _id(rule.id, "" if rule == Excuse.REDESIGN else edit.box)


def excused_cause(edit: Edit, claim: Claim, support: Callable[[int], Support]) -> Cause:
    found = support(claim.key) if claim.needed else Support()
    if found.now >= claim.needed > 0:
        evidence = (
            "a page that it links to came, went or was renamed"
            if claim.needed == 1
            else f"{found.now:,} pages changed alike"
        )
    elif claim.standing:
        evidence = f"{claim.standing:,} of the sampled pages have the same in this place"
    else:
        evidence = "earlier runs saw the same"
    where = _WHERE[edit.topic]
    headline = {Excuse.FURNITURE: f"the template changed {where}"}.get(claim.rule, claim.rule.value)
    return Cause(excuse_id(edit, claim.rule), headline, edit.place, edit.old, edit.new, claim.rule(), evidence)
