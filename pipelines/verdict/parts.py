"""A reading as the verdict sees it: a list of parts, each with the place where it stands."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from lxml.etree import _Element as Element

from indexwhen.pipelines.reading.blocks import Block, essence
from indexwhen.pipelines.reading.page import Reading

TITLE, DESCRIPTION, OFFER = "title", "description", "offer"

_TITLE_SEPARATOR = re.compile(r" [|·•—–:»/-] | :: |: |[|｜]")
_LANDMARKS = {"main", "article", "aside", "header", "footer", "figure", "table", "form", "pre"}
_NAMED_ANCESTORS = 2  # Enough to tell a sidebar's list from a listing; few enough to hold across templates.
_OFFER_NAME = re.compile(r"price|stock|availab", re.I)
_STATE = re.compile(r"active|current|selected|first|last|odd|even|open|is-.*|has-.*")


@dataclass(frozen=True, slots=True)
class Part:
    block: Block
    place: str
    key: str  # Equal for parts that read the same.

    @classmethod
    def of(cls, block: Block, place: str) -> "Part":
        return cls(block, place, essence([block]))

    @property
    def text(self) -> str:
        return " ".join(self.block.text.split())

    @property
    def links(self) -> list[str]:
        return [ref[5:] for ref in self.block.refs if ref.startswith("link ")]

    @property
    def is_link(self) -> bool:
        return self.block.linked * 2 > len(self.block.text)


def parts_of(reading: Reading) -> list[Part]:
    parts = [Part.of(Block(piece), TITLE) for piece in _TITLE_SEPARATOR.split(reading.title) if piece.strip()]
    parts += [Part.of(Block(reading.description), DESCRIPTION)] if reading.description else []
    parts += [Part.of(Block(offer), OFFER) for offer in reading.offers]
    named: dict[Element, tuple[str, ...]] = {}
    return parts + [Part.of(block, _place(block.element, named)) for block in reading.blocks]


def by_place(parts: Iterable[Part]) -> dict[str, list[Part]]:
    places: dict[str, list[Part]] = {}
    for part in parts:
        places.setdefault(part.place, []).append(part)
    return places


def _place(element: Element | None, named: dict[Element, tuple[str, ...]]) -> str:
    """Such as `div.sidebar ul.recent li`. `named` remembers the named ancestors of elements already climbed."""
    assert element is not None
    trail = []
    above = element.getparent()
    while above is not None and above not in named:
        trail.append(above)
        above = above.getparent()
    names = named[above] if above is not None else ()
    for each in reversed(trail):
        name = name_of(each)
        if name != each.tag or name in _LANDMARKS:
            names = (*names, name)[-_NAMED_ANCESTORS:]
        named[each] = names
    return " ".join([*names, name_of(element)])


def name_of(element: Element) -> str:
    tag = str(element.tag)
    if tag in ("html", "body"):
        return tag
    return _name(tag, element.get("class") or "", element.get("id", "") if tag == "div" else "")


@lru_cache(maxsize=4096)
def _name(tag: str, classes: str, identifier: str) -> str:
    """The tag and its first class. Digits are left out: they number posts and hash styles."""
    for mark, names in ((".", classes), ("#", identifier)):
        for name in names.split():
            if not _STATE.fullmatch(name):
                return tag + mark + re.sub(r"[\W_]*[^\W_]*\d.*", "", name[:60])
    return tag


def is_sentence(text: str) -> bool:
    words = len(text.split())
    return words > 12 or (words > 4 and text.endswith((".", "!", "?"))) or text.endswith("。")


def is_named_offer(part: Part) -> bool:
    own_names = hints(part).removeprefix(part.place.rpartition(" ")[0])
    return len(part.block.text) < 120 and bool(_OFFER_NAME.search(own_names))


def hints(part: Part) -> str:
    """The names that the markup gives to a part and to what is inside it."""
    element = part.block.element
    inside = [] if element is None or len(element) > 20 else list(element.iter())[:20]
    return " ".join([part.place, *(each.get(name, "") for each in inside for name in ("class", "itemprop"))])
