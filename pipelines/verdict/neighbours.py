"""Boxes of links to neighbouring pages: related posts, previous and next."""

import re

from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Claim, Rule
from indexwhen.pipelines.verdict.layout import Zone
from indexwhen.pipelines.verdict.profile import Profile, digest, kind_of

_NAME = re.compile(r"related|similar|recommend|prev|next|pager|older|newer|popular|recent", re.I)
_MOST_CAUSES = 20


def moved_key(path: str) -> int:
    """Supported when the page at `path` came, went or was renamed."""
    return digest("moved", path.partition("#")[0])


def neighbour_claims(change: Change, path: str, profile: Profile) -> list[Claim]:
    """Such a box follows the pages that it links to, or moves on several pages at once. An author edits one."""
    is_named = bool(_NAME.search(f"{change.box_name} {change.place}"))
    if change.zone < Zone.MARGIN or not (change.before.weight or is_named):
        return []
    peers = _peers(change, path, profile)
    links = {link for part in change.old + change.new for link in part.links}
    if not peers or (links and not any(map(is_internal, links))):
        return []
    causes = sorted(links or peers)[:_MOST_CAUSES]
    claims = [Claim(Rule.CROSS_LINKS, moved_key(link), 1, witness=False) for link in causes]
    if change.is_relinked:
        needed = 2 if is_named else profile.many
        claims.append(Claim(Rule.CROSS_LINKS, digest("cross", change.box_name), needed, lasting=False))
    if change.is_reordered or (is_named and not change.is_relinked):  # Such as a neighbour's excerpt.
        claims.append(Claim(Rule.CROSS_LINKS))
    return claims


def _peers(change: Change, path: str, profile: Profile) -> set[str]:
    """The box's links to pages that have the same box. A listing's links lead to pages that do not."""
    has_class = "." in change.box_name or "#" in change.box_name  # Any two kinds of page have a plain list in common.
    below = path.rstrip("/") + "/"
    return {
        link
        for part in change.box
        for link in part.links
        if is_internal(link)
        and not link.startswith(below)
        and (has_class or kind_of(link) == kind_of(path))
        and profile.is_usual(part.place, kind_of(link))
        and profile.is_usual(change.box_name, kind_of(link))
    }
