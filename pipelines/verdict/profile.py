"""What the pages of a site have in common, learnt from the accepted sources of a fixed sample of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from math import ceil
from zlib import crc32

from turbohtml import Element

from indexwhen.pipelines.reading.addresses import CONTENT_HASH, is_internal, target
from indexwhen.pipelines.reading.blocks import Block, name_of, squeeze
from indexwhen.pipelines.reading.page import Reading
from indexwhen.pipelines.reading.thresholds import COMMON, EVERYWHERE, FIELD, HALF, MANY, PAIR, PARAGRAPH, QUARTER
from indexwhen.pipelines.verdict.figures import figures_of, form_of
from indexwhen.pipelines.verdict.parts import by_place, parts_of, shows_output


def fact(*texts: str) -> int:
    """Something that can be true of a page. Few are compared, so a short digest will do."""
    return crc32("\1".join(texts).encode())


def page_of(link: str) -> str:
    return link.partition("?")[0].partition("#")[0]


def kind_of(path: str) -> str:
    """Pages of one kind lie equally deep under the same first folder."""
    folders = page_of(path).strip("/").split("/")[:-1]
    return figures_of("/".join(folders[:1])).form + "/" * len(folders)


def trail(part: Block) -> str:
    """The names of all that is around a part, since a listing and a box of related pages may be the same list."""
    around = part.element.ancestors if part.element else ()
    return " ".join([part.place, *(name_of(each) for each in around if isinstance(each, Element))])


def opening(part: Block) -> int:
    """A listing quotes how a page begins."""
    return fact("opening", squeeze(" ".join(part.text.split(maxsplit=FIELD)[:FIELD])))


def source_of(ref: str) -> int:
    """Such as: has a picture on this host, with a hash in its name."""
    kind, _, address = ref.partition(" ")
    host = address[2:].partition("/")[0] if address.startswith("//") else ""
    return fact("host", kind, host, "hashed" * bool(kind == "image" and CONTENT_HASH.search(address)))


def facts_of(reading: Reading) -> frozenset[int]:
    return frozenset(_facts(parts_of(reading), target(reading.url, reading.url)))


def _facts(parts: list[Block], path: str) -> Iterator[int]:
    kind = kind_of(path)
    yield fact("kind", kind)
    for part in parts:
        yield from (fact(part.text or part.key), *map(source_of, part.refs))
        if part.is_menu:
            yield fact("menu", part.place)
        else:
            yield fact(part.key, part.place)
            words = part.words
            yield from [fact("form", form_of(part.text), part.place)] if words <= PARAGRAPH else ()
            yield from [opening(part)] if words >= FIELD else ()
            yield from [fact("output")] if part.tag == "pre" and shows_output(part) else ()
    for place, standing in by_place(parts).items():
        yield fact("place", place)
        for part in {standing[0], standing[-1]}:
            if links := part.links:
                yield fact("trail", around := trail(part))
                if any(is_internal(link) and page_of(link) != path and kind_of(link) == kind for link in links):
                    yield fact("trail", around, kind)


@dataclass(frozen=True)
class Profile:
    """It does not depend on which pages a run was asked for."""

    today: date
    pages: int  # In the sample.
    facts: dict[int, int]  # On how many of them each holds, if on more than one.

    @classmethod
    def of(cls, today: date, sample: Iterable[frozenset[int]], faded: dict[int, int]) -> "Profile":
        """`faded` was true until a template edit, and still is of the pages that it has yet to reach."""
        pages = list(sample)
        counts = Counter(each for facts in pages for each in facts) | Counter(faded)
        return cls(today, len(pages), {each: count for each, count in counts.items() if count > 1})

    @property
    def many(self) -> int:
        """The fewest pages that make a pattern."""
        return PAIR if self.pages == PAIR else MANY

    def share(self, fraction: float, of: int | None = None) -> int:
        """A fraction of the sample, or of some of its pages."""
        return ceil((self.pages if of is None else of) * fraction)

    def count(self, *texts: str) -> int:
        """The sampled pages of which a fact is true; 0 if they are fewer than two."""
        return self.facts.get(fact(*texts), 0)

    def copies(self, part: Block) -> int:
        """On how many pages a part stands; 0 if on so many that it is no page's own."""
        count = self.count(part.text or part.key) or 1
        return count if count < max(self.many, self.pages * COMMON) else 0

    def is_everywhere(self, part: Block) -> bool:
        """On a small site, an entry of a listing can stand on most pages too."""
        return self.count(part.key, part.place) >= max(EVERYWHERE, self.pages * QUARTER)

    def is_usual(self, trail: str, kind: str) -> bool:
        """Whether most pages of a kind link to others of that kind at this trail."""
        return self.count("trail", trail, kind) >= max(self.many, self.count("kind", kind) * HALF)
