"""Which blocks of a page became which, in time that grows with its length."""

from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from difflib import SequenceMatcher
from os.path import commonprefix

from indexwhen.pipelines.reading.thresholds import ALIGNED

Hunk = tuple[range, range]


def hunks(old: list[str], new: list[str], differ: Callable[[int, int], bool]) -> Iterator[Hunk]:
    """The stretches whose keys differ, and each pair with one key of which `differ` is true."""
    here = there = 0
    for left, right in [*_unlike(old, new), (range(len(old), len(old)), range(len(new), len(new)))]:
        for one, other in zip(range(here, left.start), range(there, right.start), strict=True):
            if differ(one, other):
                yield range(one, one + 1), range(other, other + 1)
        if left or right:
            yield left, right
        here, there = left.stop, right.stop


def _unlike(old: list[str], new: list[str]) -> Iterator[Hunk]:
    """Keys that stand once on each side divide a long page into short ones."""
    here = there = 0
    for one, other in [*_anchors(old, new), (len(old), len(new))]:
        if one > here or other > there:
            for left, right in _between(old[here:one], new[there:other]):
                yield range(here + left.start, here + left.stop), range(there + right.start, there + right.stop)
        here, there = one + 1, other + 1


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest run of unique keys that keep their order, by patience sorting."""
    in_old, in_new, where = Counter(old), Counter(new), {key: index for index, key in enumerate(new)}
    shared = [(index, where[key]) for index, key in enumerate(old) if in_old[key] == 1 == in_new.get(key)]
    if (order := [other for _, other in shared]) == sorted(order):
        return shared
    tops: list[int] = []
    piles = []
    for other in order:
        piles.append(pile := bisect_left(tops, other))
        tops[pile : pile + 1] = [other]
    anchors: list[tuple[int, int]] = []
    for pair, pile in zip(reversed(shared), reversed(piles), strict=True):
        if pile == len(tops) - 1 - len(anchors):
            anchors.append(pair)
    return anchors[::-1]


def _between(old: list[str], new: list[str]) -> Iterator[Hunk]:
    if old == new:
        return
    start = len(commonprefix([old, new]))
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if old and new and max(len(old), len(new)) <= ALIGNED:
        steps = [
            step[1:] for step in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if step[0] != "equal"
        ]
    elif len(old) == len(new):
        steps = [(index, index + 1, index, index + 1) for index, key in enumerate(old) if key != new[index]]
    else:
        steps = [(0, len(old), 0, len(new))]
    for first, last, other_first, other_last in steps:
        yield range(start + first, start + last), range(start + other_first, start + other_last)


def pair_off(
    removed: Iterable[tuple[int, Hashable]], added: Iterable[tuple[int, Hashable]]
) -> Iterator[tuple[int, int]]:
    """Each removed index with the first free added one that has the same key."""
    waiting: dict[Hashable, deque[int]] = {}
    for index, key in added:
        waiting.setdefault(key, deque()).append(index)
    for index, key in removed:
        if free := waiting.get(key):
            yield index, free.popleft()
