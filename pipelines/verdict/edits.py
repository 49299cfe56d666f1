"""Compare a page's accepted source with a new one, and say what could excuse each edit."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from difflib import SequenceMatcher
from os.path import commonprefix

from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.reading.blocks import essence, squeeze
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Claim, Edit, Rule
from indexwhen.pipelines.verdict.facts import is_fact, is_own_price
from indexwhen.pipelines.verdict.furniture import furniture_claims
from indexwhen.pipelines.verdict.layout import Layout, Zone, is_price_tag
from indexwhen.pipelines.verdict.marks import Mark
from indexwhen.pipelines.verdict.neighbours import neighbour_claims
from indexwhen.pipelines.verdict.noise import noise_claims
from indexwhen.pipelines.verdict.order import order_claims
from indexwhen.pipelines.verdict.parts import DESCRIPTION, OFFER, Part, by_place, name_of, parts_of
from indexwhen.pipelines.verdict.profile import Profile
from indexwhen.pipelines.verdict.volatile import leave_out

_MOST_ALIGNED = 5000  # Blocks. Aligning more takes too long; the stretch then counts as one edit.
_SHOWN = 600  # Characters of each side of an edit that are kept for `why`.

Hunk = tuple[range, range]


@dataclass(frozen=True)
class Comparison:
    edits: list[Edit] = field(default_factory=list)
    covered: dict[Mark, int] = field(default_factory=dict)  # What each volatile place shows now.
    volatile: bool = False  # Whether something differs in one.


@dataclass(frozen=True)
class Evidence:
    """What a run knows before it compares any page."""

    rules: Rules
    profile: Profile
    today: date


def compare(url: str, old_source: bytes, new_source: bytes, marks: list[Mark], evidence: Evidence) -> Comparison:
    rules = evidence.rules
    was = read(url, old_source, rules)
    if was.problem:  # New selectors, written for new markup.
        rules = replace(rules, selectors=())
        was = read(url, old_source, rules)
    now = read(url, new_source, rules)
    if was.fingerprint == now.fingerprint:
        return Comparison()
    (old, was_covered), (new, covered) = leave_out(parts_of(was), marks), leave_out(parts_of(now), marks)
    edits = _edits(target(url, url), old, new, evidence)
    return Comparison(edits, covered, volatile=was_covered != covered)


def _edits(path: str, old: list[Part], new: list[Part], evidence: Evidence) -> list[Edit]:
    hunks = list(_hunks(old, new))
    before = evidence.profile.layout(old)
    edited = {index for _, added in hunks for index in added}
    after = evidence.profile.layout(new, edited)
    edits: list[Edit] = []
    places: dict[str, tuple[list[int], list[int]]] = {}
    for removed, added in hunks:
        left, right = list(removed), list(added)
        for one, other in _pairs(old, new, removed, added):
            if claims := _pair_claims(before, one, after, other, evidence):
                edits.append(_edit(new[other].place, [old[one]], [new[other]], claims))
                left.remove(one)
                right.remove(other)
        for number, index in enumerate(left):
            # A theme upgrade may rename the place in the same deploy.
            renamed = len(left) == len(right) and not any(new[each].place == old[index].place for each in right)
            places.setdefault(new[right[number]].place if renamed else old[index].place, ([], []))[0].append(index)
        for index in right:
            places.setdefault(new[index].place, ([], []))[1].append(index)
    rest = by_place(part for index, part in enumerate(new) if index not in edited)
    relinked = _relinked(before, after, hunks)
    for place, (left, right) in places.items():
        change = Change(place, before, after, left, right, rest.get(place, []), relinked)
        claims = order_claims(change)
        if not is_own_price(change):
            claims += neighbour_claims(change, path, evidence.profile) + _furniture(change, evidence)
        edits.append(_edit(place, change.old, change.new, claims))
    return edits


def _furniture(change: Change, evidence: Evidence) -> list[Claim]:
    return [] if is_fact(change, evidence.today) else furniture_claims(change, evidence.profile)


def _hunks(old: list[Part], new: list[Part]) -> Iterator[Hunk]:
    a, b = [part.key for part in old], [part.key for part in new]
    start = len(commonprefix([a, b]))
    end = len(commonprefix([a[start:][::-1], b[start:][::-1]]))
    a, b = a[start : len(a) - end], b[start : len(b) - end]
    if len(a) > _MOST_ALIGNED or len(b) > _MOST_ALIGNED or not (a and b):
        steps = [("replace", 0, len(a), 0, len(b))]
    else:
        steps = [*SequenceMatcher(None, a, b, autojunk=len(b) > 500).get_opcodes()]
    for step, i1, i2, j1, j2 in steps:
        removed, added = range(start + i1, start + i2), range(start + j1, start + j2)
        if step != "equal" and _essence(old, removed) != _essence(new, added):
            yield removed, added


def _essence(parts: list[Part], indexes: range) -> str:
    return essence(parts[index].block for index in indexes)


def _pairs(old: list[Part], new: list[Part], removed: range, added: range) -> list[tuple[int, int]]:
    """Which block of a hunk became which."""
    if len(removed) > 200:
        return []
    if len(removed) == len(added):
        return list(zip(removed, added, strict=True))
    waiting = list(added[:200])
    pairs = []
    for one in removed:
        if (other := next((each for each in waiting if new[each].place == old[one].place), None)) is not None:
            waiting.remove(other)
            pairs.append((one, other))
    return pairs


def _pair_claims(before: Layout, one: int, after: Layout, other: int, evidence: Evidence) -> list[Claim]:
    old, new = before.parts[one], after.parts[other]
    if old.place == new.place == DESCRIPTION and _is_excerpt(old, before.parts) and _is_excerpt(new, after.parts):
        return [Claim(Rule.EXCERPT)]
    if new.place == OFFER or is_price_tag(old) or is_price_tag(new):
        return []
    in_text = before.zone(one) == Zone.TEXT
    claims = noise_claims(old, new, in_text, evidence.profile, evidence.today)
    if any(claim.needed for claim in claims):  # Too few pages may show the noise, while the box is furniture anyway.
        claims += _furniture(Change(new.place, before, after, [one], [other], [], set()), evidence)
    return claims


def _is_excerpt(description: Part, parts: list[Part]) -> bool:
    """A description that is the opening of the text. One written by hand may quote the page, but elsewhere."""
    text = squeeze("".join(part.block.text for part in parts[:60] if part.block.element is not None))
    cut = squeeze(description.text).rstrip(".…")
    return len(cut) > 100 and cut in text


def _relinked(before: Layout, after: Layout, hunks: list[Hunk]) -> set[str]:
    links: dict[str, tuple[list[str], list[str]]] = {}
    for side, layout in enumerate((before, after)):
        for index in (index for hunk in hunks for index in hunk[side]):
            if found := layout.parts[index].links:
                links.setdefault(name_of(layout.box(index)), ([], []))[side].extend(found)
    return {name for name, (old, new) in links.items() if old != new or len(old) > 1}


def _edit(place: str, old: list[Part], new: list[Part], claims: list[Claim]) -> Edit:
    was, now = ("\n".join(str(part.block) for part in parts) for parts in (old, new))
    words = set(was.split()), set(now.split())
    rewritten = bool(old and new) and (words[0] == words[1] or len(words[0] & words[1]) * 2 <= len(words[1]))
    skip = max(0, len(commonprefix([was, now])) - _SHOWN // 4) if max(len(was), len(now)) > _SHOWN else 0
    return Edit(place, _cut(was, skip), _cut(now, skip), tuple(claims), rewritten)


def _cut(text: str, skip: int) -> str:
    return ("…" if skip else "") + text[skip : skip + _SHOWN] + ("…" if len(text) > skip + _SHOWN else "")
