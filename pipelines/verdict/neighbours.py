"""Boxes of links to neighbouring pages: related posts and products, previous and next."""

from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.thresholds import KEPT_EDITS, PAIR
from indexwhen.pipelines.reading.vocabulary import NEIGHBOURS_NAME
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Claim, digest
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.layout import Zone
from indexwhen.pipelines.verdict.profile import fact, full_name, kind_of


def moved_key(path: str) -> int:
    """Supported when the page at `path` came, went or was renamed."""
    return digest("moved", path.partition("#")[0])


def neighbour_claims(change: Change) -> list[Claim]:
    """Such a box follows the pages that it links to, or moves on several pages at once. An author edits one."""
    profile = change.page.profile
    if change.zone < Zone.MARGIN or not change.box_has_links:
        return []
    is_named = bool(NEIGHBOURS_NAME.search(f"{change.box_name} {change.place}"))
    is_prose = any(part.links and part.is_sentence and not part.is_link for part in change.parts)
    if not is_named and (is_prose or not (change.layout.weight or change.is_aside)):
        return []
    peers = _peers(change, is_named)
    links = {link for part in change.parts for link in part.links}
    if not peers or (links and not any(map(is_internal, links))):
        return []
    rule = Excuse.CROSS_LINKS
    claims = [Claim(rule, moved_key(link), 1, witness=False) for link in sorted(links or peers)[:KEPT_EDITS]]
    if change.is_relinked:
        claims.append(Claim(rule, digest("cross", change.box_name), PAIR if is_named else profile.many))
    standing = profile.standing(fact("place", change.place))
    if standing and (change.is_reordered or (is_named and not change.is_relinked)):  # Such as a neighbour's price.
        claims.append(Claim(rule, standing=standing))
    return claims


def _peers(change: Change, is_named: bool) -> set[str]:
    """The box's links to pages that have the same box. A listing's links lead to pages that do not."""
    path, profile = change.page.path, change.page.profile
    has_class = "." in change.box_name or "#" in change.box_name  # Any two kinds of page have a plain list in common.
    layout, index = change.spots[-1]
    box = full_name(layout.box(index))
    below, kind = path.rstrip("/") + "/", kind_of(path)
    return {
        link
        for part in change.box
        for link in part.links
        if is_internal(link) and not link.startswith(below)
        if change.is_aside
        or (is_named and kind_of(link) == kind and change.layout.weight)
        or (
            (has_class or kind_of(link) == kind)
            and profile.is_usual(part.place, kind_of(link))
            and profile.is_usual(box, kind_of(link))
        )
    }
