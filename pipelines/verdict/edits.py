"""Compare a page's accepted version with a new one. A few rules make an edit count, and the rest make claims."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial
from itertools import count
from os.path import commonprefix

from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.reading.blocks import Block, essence
from indexwhen.pipelines.reading.page import Reading
from indexwhen.pipelines.reading.thresholds import MOST, QUARTER, SHOWN, SOME
from indexwhen.pipelines.verdict import boxes, money, spelling, template, ticking
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.difference import Difference, Versions
from indexwhen.pipelines.verdict.evidence import Claim, Comparison, Edit, Topic, digest, moved_key
from indexwhen.pipelines.verdict.layout import Zone
from indexwhen.pipelines.verdict.parts import DESCRIPTION, OFFER, TITLE, parts_of
from indexwhen.pipelines.verdict.profile import Profile, fact
from indexwhen.pipelines.verdict.spots import spot_of
from indexwhen.pipelines.verdict.volatile import Mark, leave_out
from indexwhen.pipelines.verdict.wording import shape_of


def compare(was: Reading, now: Reading, profile: Profile, marks: Collection[Mark] = ()) -> Comparison:
    (old, was_covered), (new, covered) = (leave_out(parts_of(each), marks) for each in (was, now))
    volatile = tuple(sorted(place for place in was_covered | covered if was_covered.get(place) != covered.get(place)))
    page = Versions(target(now.url, now.url), old, new, profile, is_translated=was.language != now.language)
    differences = (Difference(page, *pair) for pair in page.pairs)
    edits = [_edit(each) for each in differences if each.is_moved or essence([each.old]) != essence([each.new])]
    shows = {key for edit in edits for claim in edit.claims if claim.testifies for key in claim.shown}
    shows.update(key for edit in edits for key in (edit.shape, edit.line and digest(edit.line)))
    if any(edit.place == TITLE and edit.in_text for edit in edits):
        shows.add(moved_key(page.path))
    switch = Excuse.LANGUAGE if page.is_translated else None
    if edits and page.is_redesigned:
        shows.update(template.redesign_witness(page))
        switch = Excuse.REDESIGN
    page.forget()
    return Comparison(tuple(edits), tuple(shows - {0}), switch, volatile, page.is_incomplete)


def _edit(edit: Difference) -> Edit:
    topic = money.money_in(edit)
    is_own_money = topic is not None and money.is_own_money(edit, topic)
    claims = _claims_for_money(edit) if is_own_money else _claims(edit, may_tick=topic is None)
    line = ticking.restless_line(edit) if edit.is_pair and topic is None else 0
    spot = spot_of(edit) if topic is None else ""
    was, now = str(edit.old), str(edit.new)
    skip = max(0, len(commonprefix([was, now])) - int(SHOWN * QUARTER)) if max(len(was), len(now)) > SHOWN else 0
    in_text = edit.zone <= Zone.EDGE or (edit.place == TITLE and edit.profile.copies(edit.old) > 0 < len(edit.was))
    box = edit.place if in_text else edit.box_name or edit.place
    topic = topic if topic is not None and is_own_money else _topic(edit)
    facts = (
        fact(edit.was or edit.old.key),
        fact(edit.old.key, edit.old.place),
        fact("place", edit.old.place),
        fact("place", edit.layout.prose),
        *[fact("output")] * (edit.part.tag == "pre"),
    )
    old, new = _cut(was, skip), _cut(now, skip)
    shape = shape_of(edit.place, was, now)
    drift = _drift(edit)
    return Edit(edit.place, box, old, new, topic, shape, tuple(claims), line, in_text, drift, facts, spot)


def _drift(edit: Difference) -> int:
    """A block weighs by its rank in its place too, or two lines that trade their words would add up to nothing."""
    drift = int(edit.is_moved)
    for layout, index in edit.spots:
        is_new, part = layout is edit.page.after, layout.parts[index]
        rank = edit.page.once(("ranks", is_new), partial(_ranks, layout.parts))[index]
        drift += (1 if is_new else -1) * (digest(part.place, part.key, rank) % 2**40)
    return drift


def _ranks(parts: list[Block]) -> list[int]:
    counters: dict[str, count[int]] = defaultdict(count)
    return [next(counters[part.place]) for part in parts]


def _claims(edit: Difference, *, may_tick: bool) -> list[Claim]:
    """The first that holds gives the reason."""
    claims = template.redesign_claims(edit) if edit.page.is_redesigned else []
    if edit.is_moved:
        claims += boxes.order_claims(edit)
    elif edit.is_pair:
        claims += spelling.spelling_claims(edit) or ticking.ticking_claims(edit) * may_tick
    claims += template.tool_claims(edit)
    if edit.zone != Zone.TEXT:
        claims += [*boxes.neighbour_claims(edit), *template.same_edit(edit), *template.around_own_values(edit)]
    return claims + template.same_outcome(edit)


def _claims_for_money(edit: Difference) -> list[Claim]:
    """Only that the same is said in another way: an instant in another zone, or an offer with more or fewer fields."""
    if edit.place != OFFER:
        return (
            [each for each in spelling.spelling_claims(edit) if each.rule == Excuse.TIME_ZONE] if edit.is_pair else []
        )
    page, profile = edit.page, edit.profile
    old, new = (
        {each for part in side if part.place == OFFER for each in part.text.split(", ")}
        for side in (page.old, page.new)
    )
    names = [{each.partition(":")[0] for each in fields} for fields in (old, new)]
    if names[0] == names[1] or not (old < new or new < old):
        return []
    key = digest("field", OFFER, *sorted(names[0] ^ names[1]))
    sampled = max(profile.share(SOME), profile.share(MOST, profile.count("place", OFFER)))
    return [Claim(Excuse.NEW_FIELD, key, profile.many, sampled, proof=digest(key, "proved"))]


def _topic(edit: Difference) -> Topic:
    if edit.place in (TITLE, DESCRIPTION):
        return Topic[edit.place.upper()]
    kinds = {each.partition(" ")[0] for each in edit.delta} if edit.was == edit.now else set()
    if kinds & {"link", "image", "video", "alt"}:
        return Topic.LINK if "link" in kinds else Topic.PICTURE
    if edit.part.tag == "h1":
        return Topic.HEADING
    return {Zone.NEAR: Topic.FIELD, Zone.APART: Topic.BOX}.get(edit.zone, Topic.TEXT)


def _cut(text: str, skip: int) -> str:
    return ("…" if skip else "") + text[skip : skip + SHOWN] + ("…" if len(text) > skip + SHOWN else "")
