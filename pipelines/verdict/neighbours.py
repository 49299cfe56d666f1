"""Boxes of links to neighbouring pages: related posts and products, previous and next."""

from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.thresholds import KEPT_EDITS, PAIR
from indexwhen.pipelines.reading.vocabulary import NEIGHBOURS_NAME
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Claim, digest
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.layout import Zone
from indexwhen.pipelines.verdict.profile import fact, kind_of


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
    path, peers = change.page.path, change.peers
    if is_named and change.layout.weight:
        peers = peers | {link for part in change.box for link in part.links if _is_sibling(link, path)}
    links = {link for part in change.parts for link in part.links}
    if not peers or (links and not any(map(is_internal, links))):
        return []
    links = change.page.relinked.get(change.box_name) or links
    rule = Excuse.CROSS_LINKS
    claims = [Claim(rule, moved_key(link), 1, witness=False) for link in sorted(links or peers)[:KEPT_EDITS]]
    if change.is_relinked:
        needed = PAIR if is_named else profile.many
        claims += [Claim(rule, digest("cross", name), needed) for name in (change.box_name, change.place)]
    standing = profile.standing(fact("place", change.place))
    if standing and (not any(change.delta) or (is_named and not change.is_relinked)):  # Such as a neighbour's price.
        claims.append(Claim(rule, standing=standing))
    return claims


def _is_sibling(link: str, path: str) -> bool:
    return is_internal(link) and kind_of(link) == kind_of(path) and not link.startswith(path.rstrip("/") + "/")
