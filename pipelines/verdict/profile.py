"""What the pages of a site have in common, learnt from a sample of their accepted sources."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from hashlib import blake2b
from math import ceil

from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.reading.blocks import squeeze
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.verdict.clocks import without_dates
from indexwhen.pipelines.verdict.layout import Layout
from indexwhen.pipelines.verdict.parts import Part, by_place, name_of, parts_of

SAMPLE_SIZE = 200  # A box on a tenth of the site is then seen some twenty times.
MANY = 3


def digest(*texts: str) -> int:
    return int.from_bytes(blake2b("\1".join(texts).encode(), digest_size=8).digest(), signed=True)


def value_of(place: str, parts: Iterable[Part]) -> int:
    """Stands for all that one place of one page shows, but for its dates."""
    return digest(place, *sorted({dateless_key(part) for part in parts}))


def dateless_key(part: Part) -> str:
    """Also without the folders of its links, which a template's relative address makes differ from page to page."""
    plain = without_dates(part.text) if len(part.block.text) < 200 else part.text
    return "\0".join([squeeze(plain), *(ref.rpartition("/")[2] for ref in part.block.refs)])


def kind_of(path: str) -> str:
    """Pages of one kind lie equally deep under the same first folder."""
    folders = path.partition("?")[0].partition("#")[0].strip("/").split("/")[:-1]
    return re.sub(r"\d+", "0", "/".join(folders[:1])) + "/" * len(folders)


@dataclass(frozen=True)
class Traits:
    """What one page adds to a profile."""

    kind: str
    facts: frozenset[int]


def traits_of(url: str, source: bytes, rules: Rules) -> Traits:
    parts = parts_of(read(url, source, rules))
    kind = kind_of(target(url, url))
    facts = {digest("part", part.key) for part in parts} | {digest("part", part.key, part.place) for part in parts}
    for place, standing in by_place(parts).items():
        facts |= {digest("place", place), digest("place", place, kind), value_of(place, standing)}
    if parts and (last := parts[-1].block.element) is not None:
        facts |= {digest("place", name, kind) for name in set(map(name_of, last.getroottree().iter()))}
    return Traits(kind, frozenset(facts))


@dataclass(frozen=True)
class Profile:
    pages: int  # Pages checked in this run.
    sampled: int
    kinds: dict[str, int]
    facts: dict[int, int]  # On how many sampled pages each fact holds, if on more than one.

    @classmethod
    def of(cls, pages: int, sample: list[Traits]) -> "Profile":
        facts = Counter(fact for traits in sample for fact in traits.facts)
        kinds = Counter(traits.kind for traits in sample)
        return cls(pages, len(sample), dict(kinds), {fact: count for fact, count in facts.items() if count > 1})

    def layout(self, parts: list[Part], edited: Collection[int] = ()) -> Layout:
        return Layout(parts, self._copies, edited)

    def _copies(self, part: Part) -> int:
        copies = self.facts.get(digest("part", part.key), 1)
        return copies if copies < max(self.many, self.sampled * 0.08) else 0

    @property
    def many(self) -> int:
        """The fewest pages that make a pattern."""
        return 2 if self.sampled == 2 else MANY

    def share(self, fraction: float) -> int:
        """A fraction of the site, in pages."""
        return max(self.many, ceil(self.pages * fraction))

    def pages_with(self, fact: int) -> float:
        return self.facts.get(fact, 0) * self.pages / max(self.sampled, 1)

    def is_everywhere(self, part: Part) -> bool:
        """Whether most pages show this part in this place. On a small site, a listing's entry could do so too."""
        return self.pages_with(digest("part", part.key, part.place)) >= max(10, self.pages / 2)

    def is_usual(self, place: str, kind: str) -> bool:
        """Whether most pages of a kind have this place, or an element of this name."""
        return self.facts.get(digest("place", place, kind), 0) >= max(self.many, self.kinds.get(kind, 0) / 2)
