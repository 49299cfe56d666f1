"""Find a former page among the new ones by its words, in time that grows with the number of pages."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from zlib import crc32

from indexwhen.pipelines.reading.page import Reading
from indexwhen.pipelines.reading.thresholds import COMMON, MANY

Sketch = Sequence[int]  # The lowest digests of a page's own phrases, in order.

_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|\w+")
_PHRASE = 4  # Words.
_SKETCH = 48  # Phrases. A share that is estimated from them is right to about a tenth.
_TELLING = 8  # A phrase on more new pages than this points to none of them.
_LIKELY, _LEAD, _FEWEST = 0.6, 0.15, 3  # The share in common, its lead over the next page's, and the phrases in it.


def phrases_of(reading: Reading) -> set[int]:
    """No phrase spans two blocks, since a new theme may order them differently."""
    found = set[int]()
    for block in reading.content:
        words = _WORD.findall(block.text.lower())
        starts = range(max(len(words) - _PHRASE + 1, bool(words)))
        found.update(crc32(" ".join(words[start : start + _PHRASE]).encode()) for start in starts)
    return found


def template_phrases(sample: Iterable[set[int]]) -> frozenset[int]:
    """On fewer pages, it may be a short post that listings repeat."""
    counts, size = Counter[int](), 0
    for page in sample:
        counts.update(page)
        size += 1
    return frozenset(phrase for phrase, pages in counts.items() if pages >= max(MANY, size * COMMON))


def sketch_of(phrases: set[int], template: Collection[int]) -> Sketch:
    return array("I", sorted(phrases.difference(template))[:_SKETCH])


def likely_pairs(old: Mapping[int, Sketch], new: Mapping[int, Sketch]) -> dict[int, int]:
    """Each former page's likely successor. A new page succeeds only the one that it is most like."""
    pages_with = defaultdict(list)
    for page, sketch in new.items():
        for phrase in sketch:
            pages_with[phrase].append(page)
    best: dict[int, tuple[float, int]] = {}
    for former, sketch in old.items():
        near = {page for each in sketch if len(pages := pages_with.get(each, ())) <= _TELLING for page in pages}
        (share, page), (next_share, _), *_ = *sorted(_shares(sketch, near, new), reverse=True), (0, 0), (0, 0)
        if share >= _LIKELY and (share - next_share >= _LEAD or share == 1 > next_share):
            best[page] = max(best.get(page, (0, 0)), (share, former))
    return {former: page for page, (_, former) in best.items()}


def _shares(sketch: Sketch, near: Iterable[int], new: Mapping[int, Sketch]) -> Iterator[tuple[float, int]]:
    """Two sketches can be compared only up to where the shorter-reaching one ends."""
    for page in near:
        full = [each[-1] for each in (sketch, new[page]) if len(each) == _SKETCH]
        one, other = ({each for each in side if each <= min(full, default=2**32)} for side in (sketch, new[page]))
        if len(common := one & other) >= _FEWEST:
            yield 2 * len(common) / (len(one) + len(other)), page
