"""A page's paragraphs, headings, cells and list items, in order, each with the place where it stands."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from string import punctuation
from unicodedata import normalize

from turbohtml import Element, Node, Text

from indexwhen.pipelines.reading.addresses import is_page
from indexwhen.pipelines.reading.thresholds import CLAUSE, PARAGRAPH, SENTENCE
from indexwhen.pipelines.reading.tree import GAP, count_words
from indexwhen.pipelines.reading.vocabulary import STATE_NAME

_BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details div dl dt fieldset figcaption figure footer"
    f" form h1 h2 h3 h4 h5 h6 header legend li main ol option p pre section summary table td th tr ul {GAP}".split()
)
_LANDMARKS = {"main", "article", "aside", "header", "footer", "figure", "table", "form", "pre"}
_NUMBERED = re.compile(r"[\W_]*[^\W_]*\d.*")
_URL_IN_TEXT = re.compile(r"://[!-~]+")
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u2060\ufeff]")
# In UTF-8: punctuation, symbols and scripts without spaces part words, and a letter is its first byte.
_PARTING = punctuation.encode() + b"\xc2" + bytes(range(0xE2, 0x100))
_AS_WORDS, _CONTINUING = bytes.maketrans(_PARTING, b" " * len(_PARTING)), bytes(range(0x80, 0xC0))


class Block:
    __slots__ = ("element", "is_aside", "key", "linked", "place", "refs", "text")

    def __init__(
        self,
        text: str,
        place: str,
        refs: tuple[str, ...] = (),
        element: Element | None = None,
        linked: int = 0,
        is_aside: bool = False,
    ) -> None:
        self.text, self.refs, self.element = text, refs, element
        self.place = place  # Such as `div.sidebar ul.recent li`.
        self.linked = linked  # How much of the text is inside links.
        self.is_aside = is_aside  # Outside the main landmark, or in an aside, a footer or the site's header.
        self.key = "\0".join([text, *refs]) if refs else text

    def __str__(self) -> str:
        shown = (f"[{ref}]" for ref in self.refs if not ref.startswith("code "))
        return " ".join(filter(None, [self.text, *shown]))

    @property
    def tag(self) -> str:
        return self.element.tag if self.element else ""

    @property
    def links(self) -> list[str]:
        return [ref.removeprefix("link ") for ref in self.refs if ref.startswith("link ")]

    @property
    def is_link(self) -> bool:
        return self.linked * 2 > len(self.text)

    @property
    def is_menu(self) -> bool:
        """A link to the site's pages, beside the content. It never counts, but shows what kind of box it stands in."""
        is_link = self.is_aside and self.linked * 2 > len(self.text) - self.text.find(": ", 0, PARAGRAPH) - 1
        return is_link and (not self.text or all(map(is_page, self.links)))

    @property
    def words(self) -> int:
        return count_words(self.text)

    @property
    def is_sentence(self) -> bool:
        if self.text.count(" ") >= SENTENCE:
            return True
        words, end = self.words, self.text.rstrip("\"'”’»“」")[-1:] or " "
        return words >= SENTENCE or (words >= CLAUSE and end in ".!?।؟۔։።") or end in "。！？"


def squeeze(text: str) -> str:
    """Text without its whitespace and letter case."""
    return "".join(text.split()).lower()


def essence(blocks: Iterable[Block]) -> bytes:
    """All that counts in some blocks, spelt the same however the markup divides it. A space counts between words."""
    blocks = list(blocks)
    text = " ".join([block.text for block in blocks])
    exact = "".join(filter(str.isupper, "".join(_URL_IN_TEXT.findall(text)))) if "://" in text else ""
    refs = (squeeze(ref) if ref.startswith("alt ") else ref for block in blocks for ref in block.refs)
    # A lazy picture or a facade may have its twin in a noscript.
    once = [each for ref, same in groupby(refs) for each in (same if ref.startswith("link ") else [ref])]
    spelling = text.lower().encode()
    words = spelling.translate(_AS_WORDS, _CONTINUING).split()
    return b"\0".join([spelling.translate(None, b" "), b" ".join(words), "\0".join([exact, *once]).encode()])


def name_of(element: Element) -> str:
    tag = element.tag
    return _name(tag, element.attr("class"), element.attr("id") if tag == "div" else None)


@lru_cache(maxsize=4096)
def _name(tag: str, classes: str | None, identifier: str | None) -> str:
    """The tag and its first class. Digits are left out: they number posts and hash styles."""
    for mark, names in ((".", classes), ("#", identifier)) if tag not in ("html", "body") else ():
        for name in (names or "").split():
            if not STATE_NAME.fullmatch(name):
                return tag + mark + _NUMBERED.sub("", name[:60])
    return tag


def blocks_of(body: Element, refs: dict[Element, list[str]], standing: dict[Node, bool]) -> list[Block]:
    walk = _Walk(body, refs, standing)
    walk.enter(body, "", "", is_aside=False, in_link=False)
    return walk.blocks


class _Walk:
    """Only elements that hold blocks are walked. The parser gives the text of any other whole, which is quicker."""

    def __init__(self, body: Element, refs: dict[Element, list[str]], standing: dict[Node, bool]) -> None:
        self.standing, self.blocks = standing, list[Block]()
        self.holders = holders = set[Node]([body])
        walked: list[Node] = [*body.iter_elements(_BLOCKS), *standing]
        for above in {each.parent for each in walked}:
            while above is not None and above not in holders:
                holders.add(above)
                above = above.parent
        for pre in filter(holders.__contains__, [*body.iter_elements("pre")]):
            holders -= {*pre.iter_elements(include_self=True)}
        self.walked = holders.union(walked)
        self.refs: dict[Node, list[str]] = {}
        self.linked: dict[Node, int] = {}
        links = set(body.select("a[href]:not([href=''])"))
        bearers = links.union(refs)
        for element in filter(
            bearers.__contains__, body.iter_elements({each.tag for each in bearers}) if bearers else ()
        ):
            top: Node = element
            while (above := top.parent) not in holders and above is not None:
                top = above
            self.refs.setdefault(top, []).extend(refs.get(element, ()))
            if element in links:
                self.linked[top] = self.linked.get(top, 0) + (len(element.text.strip()) or 1)
        self.waiting: list[str] = []  # A link's target waits for the first text inside it.

    def enter(self, element: Element, outer: str, inner: str, is_aside: bool, in_link: bool) -> None:
        """`outer` and `inner` are the nearest named ancestors: enough to tell a sidebar's list from a listing."""
        tag, classes, refs = element.tag, element.attr("class"), self.refs
        name = name_of(element) if classes or tag == "div" else tag
        place = f"{outer}{inner}{name}"
        is_aside = self.standing.get(element, is_aside)
        if element in refs:
            self.waiting += refs[element]
        if element not in self.holders:
            return self._close(element.text, place, element, self.linked.get(element, 0), is_aside, in_link)
        if name != tag or tag in _LANDMARKS:
            outer, inner = inner, f"{name} "
        in_link = in_link or (tag == "a" and bool(element.attr("href")))
        text, linked, is_loose = "", 0, False
        for child in element:
            if type(child) is Text:
                text += child.data
            elif type(child) is Element:
                if child in self.walked:
                    if is_loose or (text and not text.isspace()):
                        self._close(text, place, element, linked, is_aside, in_link)
                    text, linked, is_loose = "", 0, False
                    self.enter(child, outer, inner, is_aside, in_link)
                else:
                    text += child.text
                    if child in refs:
                        self.waiting += refs[child]
                        linked, is_loose = linked + self.linked.get(child, 0), True
        if self.waiting or text.strip() or tag == "td":
            self._close(text, place, element, linked, is_aside, in_link)
        return None

    def _close(self, raw: str, place: str, element: Element, linked: int, is_aside: bool, in_link: bool) -> None:
        text = " ".join(raw.split())
        if not text.isascii():
            text = normalize("NFC", text)
        if not text.isprintable():
            text = " ".join(_UNSEEN.sub("", text).split())
        if not (text or self.waiting):
            if element.tag != "td" or not (self.blocks and self.blocks[-1].tag in ("td", "th")):
                return
            text = "–"  # A tick that moves to an empty column has changed.
        elif element.tag == "pre":  # In a listing, every capital and space can matter.
            lines = [line.rstrip() for line in raw.strip("\n").splitlines()]
            self.waiting.append("code " + "\n".join(filter(None, lines)))
        refs, self.waiting = tuple(self.waiting), []
        self.blocks.append(Block(text, place, refs, element, len(text) + 1 if in_link else linked, is_aside))
