"""What the pages of a site have in common, learnt from a sample of their accepted sources."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from math import ceil
from typing import NamedTuple
from zlib import crc32

from turbohtml import Element

from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.reading.blocks import Block, name_of, squeeze
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reading.thresholds import COMMON, EVERYWHERE, HALF, MANY, PAIR
from indexwhen.pipelines.verdict.figures import skeleton, without_dates
from indexwhen.pipelines.verdict.hints import hints_in, is_excerpt
from indexwhen.pipelines.verdict.layout import Layout
from indexwhen.pipelines.verdict.parts import DESCRIPTION, by_place, parts_of


def fact(*texts: str) -> int:
    """Something that can be true of a page. Few are compared, so a short digest will do."""
    return crc32("\1".join(texts).encode())


def value_of(place: str, parts: Iterable[Block]) -> int:
    """Stands for all that one place of one page shows, but for its dates."""
    return fact(place, *sorted(set(map(dateless_key, parts))))


def dateless_key(part: Block) -> str:
    """Also without the folders of its links, which a template's relative address makes differ from page to page."""
    return "\0".join([squeeze(without_dates(part.text)), *(ref.rpartition("/")[2] for ref in part.refs)])


def label_of(part: Block) -> int:
    return fact("label", part.place, part.text.replace("：", " ").partition(" ")[0])


def host_of(ref: str) -> int:
    """Such as: has a picture on this host."""
    kind, _, address = ref.partition(" ")
    return fact("host", kind, address[2:].partition("/")[0] if address.startswith("//") else "")


def kind_of(path: str) -> str:
    """Pages of one kind lie equally deep under the same first folder."""
    folders = path.partition("?")[0].partition("#")[0].strip("/").split("/")[:-1]
    return skeleton("/".join(folders[:1])) + "/" * len(folders)


class Traits(NamedTuple):
    """What one page adds to a profile."""

    kind: str
    facts: frozenset[int]


def traits_of(url: str, source: bytes, rules: Rules) -> Traits:
    parts, kind = parts_of(read(url, source, rules)), kind_of(target(url, url))
    return Traits(kind, frozenset(_facts(parts, kind)))


def _facts(parts: list[Block], kind: str) -> Iterator[int]:
    for part in parts:
        yield from (fact(part.key), fact(part.key, part.place), *map(host_of, part.refs))
        if not part.is_menu:
            yield from (label_of(part), fact(part.text, part.place)) if part.is_link else [label_of(part)]
            yield from (fact("hint", part.place, hint) for hint in hints_in(part))
        if part.place == DESCRIPTION and is_excerpt(part, parts):
            yield fact("excerpt")
    for place, standing in by_place(parts).items():
        yield from (fact("place", place), value_of(place, standing))
        for each in {trail(part) for part in (standing[0], standing[-1]) if part.links}:
            yield from (fact("trail", each), fact("trail", each, kind))


def trail(part: Block) -> str:
    """The names of all that is around a part, since a listing and a box of related pages may be the same list."""
    around = part.element.ancestors if part.element else ()
    return " ".join([part.place, *(name_of(each) for each in around if isinstance(each, Element))])


def _shared(sample: Iterable[Traits]) -> dict[int, int]:
    counts = Counter(each for traits in sample for each in traits.facts)
    return {each: count for each, count in counts.items() if count > 1}


@dataclass(frozen=True)
class Profile:
    """Witnesses are counted among the pages that this run checked. What is usual is learnt from others too."""

    rules: Rules
    today: date
    pages: int  # Checked in this run.
    scale: float  # Checked pages for each that was sampled.
    among_checked: dict[int, int]  # On how many sampled pages each fact holds, if on more than one.
    sampled: int
    kinds: dict[str, int]
    facts: dict[int, int]

    @classmethod
    def of(cls, rules: Rules, today: date, pages: int, checked: list[Traits], others: list[Traits]) -> "Profile":
        among_checked, sample = _shared(checked), checked + others
        kinds, facts = Counter(each.kind for each in sample), _shared(sample) if others else among_checked
        return cls(rules, today, pages, pages / max(len(checked), 1), among_checked, len(sample), dict(kinds), facts)

    def layout(self, parts: list[Block], edited: Collection[int] = ()) -> Layout:
        facts, most = self.facts, max(self.many, self.sampled * COMMON)

        def copies(part: Block) -> int:
            count = facts.get(crc32(part.key.encode()), 1)
            return count if count < most else 0

        return Layout(parts, copies, edited)

    @property
    def many(self) -> int:
        """The fewest pages that make a pattern."""
        return PAIR if self.sampled == PAIR else MANY

    def share(self, fraction: float, of: float | None = None) -> int:
        """A fraction of the checked pages, or of some of them."""
        return max(self.many, ceil((self.pages if of is None else of) * fraction))

    def pages_with(self, one: int) -> float:
        return self.among_checked.get(one, 0) * self.scale

    def standing(self, one: int, fraction: float = 0) -> int:
        """The sampled pages of which a fact is true, if they are many and that fraction of the sample. Else 0."""
        count = self.facts.get(one, 0)
        return count if count >= max(self.many, self.sampled * fraction) else 0

    def is_everywhere(self, part: Block) -> bool:
        return self.standing(fact(part.key, part.place), HALF) >= EVERYWHERE

    def is_usual(self, trail: str, kind: str) -> bool:
        """Whether most pages of a kind have a link at this trail."""
        return self.standing(fact("trail", trail, kind)) >= max(1, self.kinds.get(kind, 0) * HALF)
