"""A template edit often makes the very same change to the markup of every page. That is quick to recognise."""

from collections.abc import Sequence

from indexwhen.pipelines.reading.page import Reading
from indexwhen.pipelines.reading.thresholds import KEPT_EDITS, MANY
from indexwhen.pipelines.verdict import align

Splice = tuple[tuple[str, str], ...]  # Each stretch of markup as it was and is, from a few tags before it.


def splice_between(old: Reading, new: Reading) -> Splice:
    """Empty if they differ in too many places."""
    was, now = (each.markup.split("<") for each in (old, new))
    stretches, done = [], 0
    for left, right in align.hunks(was, now):
        lead = was[max(done, left.start - MANY) : left.start]
        stretches.append(("<".join(lead + was[left.start : left.stop]), "<".join(lead + now[right.start : right.stop])))
        done = left.stop
    return tuple(stretches) if len(stretches) <= KEPT_EDITS else ()


def only_splice(new: Reading, accepted: bytes | None, splices: Sequence[Splice]) -> int | None:
    """Which splice, when undone, gives the markup whose quick digest was accepted."""
    for number, splice in enumerate(splices):
        markup = new.markup
        for was, now in splice:
            markup = markup.replace(now, was, 1)
        if markup != new.markup and new.quick(markup) == accepted:
            return number
    return None
