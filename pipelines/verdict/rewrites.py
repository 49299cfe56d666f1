"""Addresses that are all rewritten alike, as by an image CDN, a `?ref=`, a new branch name or new permalinks."""

import re
from collections import Counter

from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.blocks import Block
from indexwhen.pipelines.reading.thresholds import HALF, MOST, PAIR, SOME
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Claim, digest
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.figures import BY_MACHINE, MASK, skeleton
from indexwhen.pipelines.verdict.lines import typeset
from indexwhen.pipelines.verdict.profile import host_of

_PIECES = re.compile(r"[^/.?&=#_-]+")
# What follows a picture's name: its size, a digest, and its formats.
_ENDING = re.compile(r"(?:[-_.@](?:\d+x\d*|\dx|scaled|\w{0,2}(?=\d*[a-f])[\da-f]{8,}))*(?:\.[a-z]\w{1,4})*$")
_VARIANT = re.compile(r"(?:[-_.@](?:\d+x\d+|\dx|scaled|jpe?g|png|webp|avif)){1,4}$", re.I)


def addresses(part: Block) -> list[str]:
    """A part's refs, but for the spelling of code. A build stamp may link to its commit."""
    refs = (ref for ref in part.refs if not ref.startswith("code "))
    return [BY_MACHINE.sub("", ref) if "/commit" in ref else typeset(ref) for ref in refs]


def rewrite_claims(change: Change) -> list[Claim]:
    """Each address keeps its name. The same address changing on many pages is an edit to each, so they must differ."""
    old, new = (list(dict.fromkeys(addresses(part))) for part in change.parts)
    if {ref[:4] for ref in {*old} ^ {*new}} == {"alt "} and ({*old} < {*new} or {*new} < {*old}):
        return [Claim(Excuse.NEW_FIELD, digest("field", change.place, "alt"), change.page.profile.share(SOME))]
    pairs = [(one, other) for one, other in zip(old, new, strict=False) if one != other]
    if len(old) != len(new) or not pairs:
        return []
    if not all(_keeps_name(*pair) for pair in pairs):
        return _drawn_anew(change) * all(ref.startswith("image ") for pair in pairs for ref in pair)
    profile, (one, other) = change.page.profile, pairs[0]
    was, now = (Counter(_PIECES.findall(ref)) for ref in (one, other))
    lost, gained = (
        sorted({MASK if MASK in skeleton(each) else each for each in pieces}) for pieces in (was - now, now - was)
    )
    if one.startswith("image ") and all(_VARIANT.sub("", one) == _VARIANT.sub("", other) for one, other in pairs):
        return [Claim(Excuse.ADDRESSES, digest("picture's size or format"), PAIR)]
    is_stamp = BY_MACHINE.sub("", one) == BY_MACHINE.sub("", other)
    key = digest("rewrite", one.partition(" ")[0], *lost, "→", *gained)
    if is_stamp:
        history = Claim(Excuse.STAMP, history=digest(key, change.page.path), runs=1)
        return [Claim(Excuse.STAMP, key, profile.share(SOME)), history]
    # A figure that moves may be a new version or a new upload.
    needed = profile.share(HALF if lost == gained else SOME)
    if lost != gained:
        needed = min(needed, profile.share(MOST, profile.pages_with(host_of(one))))
    is_parameter = one.partition("?")[0] == other.partition("?")[0] and lost != gained
    return [Claim(Excuse.ADDRESSES, key, needed, rival=0 if is_parameter else digest("address", one, other))]


def _drawn_anew(change: Change) -> list[Claim]:
    """A theme may pick each entry's picture at random, in every build."""
    page, key = change.page, digest("drawn", change.place)
    claim = Claim(Excuse.HABIT, key, page.profile.share(SOME), history=digest(key, page.path), runs=1)
    return [claim] * any(is_internal(link) and link != page.path for link in change.new[0].links)


def _keeps_name(one: str, other: str) -> bool:
    kind = one.partition(" ")[0]
    if kind not in ("link", "image") or not other.startswith(kind):
        return False
    paths = [ref.removeprefix(kind).replace("#", "?").partition("?")[0] for ref in (one, other)]
    names = [_ENDING.sub("", path.rpartition("/")[2][-200:]) for path in paths]
    # An optimiser may add a word to a picture's name, and a proxy may take the old address as a parameter.
    short, long = sorted(names, key=len)
    is_marked = kind == "image" and short and short in long and not any(map(str.isdigit, long.replace(short, "", 1)))
    return (
        short == long
        or bool(is_marked)
        or (len(paths[0]) > len(" /") and paths[0].strip(" /") in other.partition("?")[2])
    )
