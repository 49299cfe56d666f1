"""Compare a page's accepted source with a new one, and say what could excuse each edit."""

from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import replace
from os.path import commonprefix
from typing import NamedTuple

from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.reading.blocks import Block, essence, squeeze
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.thresholds import HALF, LINE, MOST, QUARTER, SHOWN, SOME
from indexwhen.pipelines.reading.tree import GAP
from indexwhen.pipelines.verdict import align
from indexwhen.pipelines.verdict.change import Change, Versions
from indexwhen.pipelines.verdict.claims import Claim, Edit, Testimony, Topic, digest
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.facts import is_date_to_come, is_own_price, offer_topic
from indexwhen.pipelines.verdict.figures import skeleton
from indexwhen.pipelines.verdict.furniture import furniture_claims, pages_with_label
from indexwhen.pipelines.verdict.layout import Zone
from indexwhen.pipelines.verdict.lines import Line
from indexwhen.pipelines.verdict.marks import Mark
from indexwhen.pipelines.verdict.neighbours import neighbour_claims
from indexwhen.pipelines.verdict.order import order_claims
from indexwhen.pipelines.verdict.parts import DESCRIPTION, HEAD, OFFER, TITLE, parts_of
from indexwhen.pipelines.verdict.profile import Profile, fact
from indexwhen.pipelines.verdict.redesign import Redesign, is_redesigned
from indexwhen.pipelines.verdict.rewrites import addresses, rewrite_claims
from indexwhen.pipelines.verdict.volatile import leave_out


class Comparison(NamedTuple):
    edits: tuple[Edit, ...] = ()
    testimony: tuple[Testimony, ...] = ()  # Besides that of its edits.
    volatile: tuple[str, ...] = ()  # The places that were left out, and differ.
    is_incomplete: bool = False  # The server failed to render a part that it rendered before.


def compare(url: str, old_source: bytes, new_source: bytes, marks: Collection[Mark], profile: Profile) -> Comparison:
    rules = profile.rules
    was = read(url, old_source, rules)
    if rules.selectors and was.problem:  # New selectors, written for new markup.
        rules = replace(rules, selectors=())
        was = read(url, old_source, rules)
    (old, was_covered), (new, covered) = (
        leave_out(parts_of(each), marks) for each in (was, read(url, new_source, rules))
    )
    volatile = tuple(sorted(place for place in was_covered | covered if was_covered.get(place) != covered.get(place)))
    hunks, is_incomplete = [], False
    for removed, added in align.hunks(_keys(old), _keys(new)):
        left, right = [old[index] for index in removed], [new[index] for index in added]
        if any(part.tag == GAP for part in left + right):
            is_incomplete |= any(part.tag == GAP for part in right)
        elif not (left and right) or essence(left) != essence(right):
            hunks.append((removed, added))
    sides = ({index for hunk in hunks for index in hunk[side]} for side in (0, 1))
    page = Versions(target(url, url), profile, old, new, *sides)
    if hunks and is_redesigned(page):
        redesign = Redesign(page)
        return Comparison(tuple(_redesigned(redesign)), tuple(redesign.testimony()), volatile, is_incomplete)
    return Comparison(tuple(_edits(page, hunks)), (), volatile, is_incomplete)


def _keys(parts: list[Block]) -> list[str]:
    """A title is not the heading that repeats it."""
    return [part.key if part.element else part.place + part.key for part in parts]


def _edits(page: Versions, hunks: list[align.Hunk]) -> Iterator[Edit]:
    places: dict[str, tuple[list[int], list[int]]] = {}
    for removed, added in hunks:
        sides = (page.old, removed), (page.new, added)
        menus = {parts[index].place for parts, indexes in sides for index in indexes if parts[index].is_menu}
        left, right = (
            [
                index
                for index in indexes
                if not (parts[index].place in menus and parts[index].is_aside and parts[index].linked)
            ]
            for parts, indexes in sides
        )
        yield from _paired(page, left, right, (_text, _figureless, _place))
        staying = {page.new[index].place for index in right}
        for number, index in enumerate(left):
            # A theme upgrade may rename the place in the same deploy.
            place = page.old[index].place
            is_renamed = len(left) == len(right) and place not in staying
            places.setdefault(page.new[right[number]].place if is_renamed else place, ([], []))[0].append(index)
        for index in right:
            places.setdefault(page.new[index].place, ([], []))[1].append(index)
    for place, (left, right) in places.items():
        change = Change(page, place, left, right)
        yield _edit(change, order_claims(change))


def _redesigned(redesign: Redesign) -> Iterator[Edit]:
    page = redesign.page
    heads = [{index for index, part in enumerate(parts) if not part.element} for parts in (page.old, page.new)]
    for place in HEAD:
        left = [index for index in sorted(heads[0] & page.removed) if page.old[index].place == place]
        right = [index for index in sorted(heads[1] & page.added) if page.new[index].place == place]
        if left or right:
            change = Change(page, place, left, right)
            yield _edit(change, Line(change).claims() if len(left) == len(right) == 1 else [])
    for left, right in redesign.real_pairs():
        change = Change(page, (page.new[right[0]] if right else page.old[left[0]]).place, left, right)
        yield _edit(change, [])._replace(claims=tuple(Line(change).claims() if left and right else ()))
    left, right = sorted(redesign.old.unmatched), sorted(redesign.new.unmatched)
    moved = Change(
        page, "body", sorted(page.removed - heads[0] - {*left})[:1], sorted(page.added - heads[1] - {*right})[:1]
    )
    if moved.parts:
        yield _edit(moved, redesign.claims(moved))
    alone = {(0, index): Change(page, page.old[index].place, [index], []) for index in left}
    alone |= {(1, index): Change(page, page.new[index].place, [], [index]) for index in right}
    shared: dict[tuple[int, int], list[Claim]] = {}
    for one, other in _pairs(page, left, right, _figureless):
        shared[0, one] = shared[1, other] = _pair_claims(Change(page, page.new[other].place, [one], [other]))
    for spot, change in alone.items():
        edit = _edit(change, [])
        yield edit._replace(claims=(*redesign.claims(change), *shared.get(spot, ()), *edit.claims))


def _text(part: Block) -> Hashable:
    return squeeze(part.text), len(part.refs)


def _figureless(part: Block) -> Hashable:
    return skeleton(part.text[:LINE]), len(part.refs)


def _place(part: Block) -> Hashable:
    return part.place


def _pairs(
    page: Versions, left: list[int], right: list[int], key: Callable[[Block], Hashable]
) -> Iterator[tuple[int, int]]:
    if left and right:
        yield from align.pair_off(
            ((each, key(page.old[each])) for each in left), ((each, key(page.new[each])) for each in right)
        )


def _paired(
    page: Versions, left: list[int], right: list[int], keys: tuple[Callable[[Block], Hashable], ...]
) -> Iterator[Edit]:
    """An edit for each line that may be noise in itself. Such lines are taken out of `left` and `right`."""
    for key in keys:
        taken: tuple[set[int], set[int]] = set(), set()
        for one, other in _pairs(page, left, right, key):
            change = Change(page, page.new[other].place, [one], [other])
            is_same = essence(change.old) == essence(change.new)
            if change.is_reordered:
                continue
            if is_same or (claims := _pair_claims(change)) or pages_with_label(change):
                taken[0].add(one)
                taken[1].add(other)
                if not is_same:
                    yield _edit(change, claims)
        left[:], right[:] = (
            [index for index in side if index not in gone] for side, gone in zip((left, right), taken, strict=True)
        )


def _pair_claims(change: Change) -> list[Claim]:
    old, new = map(addresses, change.parts)
    if change.was == change.now:
        return rewrite_claims(change) if old != new else Line(change).claims()
    is_note = any("/commit" in ref for ref in new)
    return Line(change).claims() if old == new or is_note else []


def _edit(change: Change, claims: list[Claim]) -> Edit:
    """`claims` are those that it has already. The site adds others, unless the change is a fact about the page."""
    topic = Topic.PRICE if is_own_price(change) else None
    if topic is None:
        claims = claims + neighbour_claims(change)
        topic = offer_topic(change)
        topic = Topic.DATE if topic is None and is_date_to_come(change) else topic
        if topic is None:
            claims += furniture_claims(change)
        elif change.place == OFFER:
            claims += _new_offer_fields(change)
    was, now = ("\n".join(map(str, parts)) for parts in (change.old, change.new))
    words = set(was.split()), set(now.split())
    is_swap = bool(was and now) and (words[0] == words[1] or len(words[0] & words[1]) <= len(words[1]) * HALF)
    skip = max(0, len(commonprefix([was, now])) - int(SHOWN * QUARTER)) if max(len(was), len(now)) > SHOWN else 0
    if was != now and skeleton(was) == skeleton(now):
        shape = digest("shape", change.place, skeleton(now))
    else:
        shape = digest("shape", change.place, *(change.delta if any(change.delta) else (was, now)))
    topic = _topic(change) if topic is None else topic
    box = change.box_name if change.zone != Zone.TEXT and change.box_name else change.place
    return Edit(change.place, box, _cut(was, skip), _cut(now, skip), topic, shape, tuple(claims), is_swap)


def _new_offer_fields(change: Change) -> list[Claim]:
    """A theme or plugin starts or stops writing the offer as data, and no value in it moves."""
    page = change.page
    old, new = (
        {each for part in parts if part.place == OFFER for each in part.text.split(", ")}
        for parts in (page.old, page.new)
    )
    names = [{each.partition(":")[0] for each in fields} for fields in (old, new)]
    if names[0] == names[1] or not (old < new or new < old):
        return []
    needed = max(page.profile.share(SOME), page.profile.share(MOST, page.profile.pages_with(fact("place", OFFER))))
    return [Claim(Excuse.NEW_FIELD, digest("field", OFFER, *sorted(names[0] ^ names[1])), needed)]


def _topic(change: Change) -> Topic:
    if change.place in (TITLE, DESCRIPTION):
        return Topic[change.place.upper()]
    if change.was == change.now and any(change.delta):
        kinds = {each.partition(" ")[0] for each in change.delta}
        if kinds & {"link", "image", "video", "alt"}:
            return Topic.LINK if "link" in kinds else Topic.PICTURE
    if change.parts[0].tag == "h1":
        return Topic.HEADING
    return {Zone.TEXT: Topic.TEXT, Zone.FIELD: Topic.FIELD}.get(change.zone, Topic.BOX)


def _cut(text: str, skip: int) -> str:
    return ("…" if skip else "") + text[skip : skip + SHOWN] + ("…" if len(text) > skip + SHOWN else "")
