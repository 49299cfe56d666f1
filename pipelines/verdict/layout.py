"""Where a page's own text lies, and so which of its parts are text, fields or margin."""

from collections import Counter
from collections.abc import Callable, Collection
from enum import IntEnum
from functools import cached_property

from lxml.etree import _Element as Element

from indexwhen.pipelines.reading.commerce import PRICE
from indexwhen.pipelines.verdict.parts import Part, name_of

_RUNNING_TEXT = {"p", "ul", "ol", "dl", "h2", "h3", "h4", "h5", "h6", "blockquote", "figure", "section", "details"}


class Zone(IntEnum):
    TEXT = 0  # The running text.
    FIELD = 1  # The title, the description, or a box amid the text.
    MARGIN = 2  # A box before or after the text.
    APART = 3  # A box outside the element that holds the text.


class Layout:
    """`copies` says on how many pages a part stands; 0 for a part that is no page's own."""

    def __init__(self, parts: list[Part], copies: Callable[[Part], int], edited: Collection[int] = ()) -> None:
        self.parts, self.copies = parts, copies
        own = {
            index: count
            for index, part in enumerate(parts)
            if part.block.element is not None and not part.is_link and index not in edited and (count := copies(part))
        }
        headings = [index for index in own if self._element(index).tag == "h1"][:1]
        weights = Counter[str]()
        for index, count in own.items():
            weights[parts[index].place] += 0 if index in headings else len(parts[index].block.text) // count**2
        self.prose, self.weight = next(iter((+weights).most_common(1)), ("", 0))
        prose = [index for index in own if parts[index].place == self.prose]
        self.core = _common_ancestor([self._element(index) for index in prose or headings])
        self.spine: set[Element] = set()
        for index in prose + headings:
            _climb(self._element(index), self.spine)
        self._boxes: dict[Element, Element] = {}
        inside = prose + headings + [index for index in own if self._in_running_text(index)]
        self.first, self.last = min(inside, default=0), max(inside, default=-1)

    def zone(self, index: int) -> Zone:
        part = self.parts[index]
        if part.block.element is None or part.block.element.tag == "h1":
            return Zone.FIELD
        # A page builder marks up its footer like its text.
        is_prose = part.place == self.prose and (self.copies(part) or self.in_core(index))
        if is_prose or self._in_running_text(index):
            return Zone.TEXT
        above = part.block.element.getprevious()
        is_subtitle = above is not None and above.tag == "h1" and part.block.element.tag in ("p", "h2")
        if is_subtitle or (self.is_amid(index) and self.in_core(index)):
            return Zone.FIELD
        return Zone.MARGIN if self.in_core(index) or self.is_amid(index) or self.core is None else Zone.APART

    def is_amid(self, index: int) -> bool:
        return self.first < index < self.last

    def in_core(self, index: int) -> bool:
        return self.core is not None and self.core in self._element(index).iterancestors()

    def box(self, index: int) -> Element:
        """The largest element around a part that holds none of the page's own text."""
        element = self._element(index)
        trail = []
        while element not in self._boxes:
            trail.append(element)
            parent = element.getparent()
            if parent is None or parent in self.spine or element in self.spine:
                self._boxes[element] = element
            else:
                element = parent
        self._boxes.update(dict.fromkeys(trail, self._boxes[element]))
        return self._boxes[element]

    @cached_property
    def box_parts(self) -> dict[Element, list[int]]:
        boxes: dict[Element, list[int]] = {}
        for index, part in enumerate(self.parts):
            if part.block.element is not None:
                boxes.setdefault(self.box(index), []).append(index)
        return boxes

    @cached_property
    def price_tag(self) -> Element | None:
        """The page's own price: the first that stands alone, and in no link."""
        return next(
            (part.block.element for part in self.parts if is_price_tag(part) and part.block.element is not None), None
        )

    def _element(self, index: int) -> Element:
        element = self.parts[index].block.element
        assert element is not None
        return element

    def _in_running_text(self, index: int) -> bool:
        element, box = self._element(index), self.box(index)
        if box in self.spine:
            return True
        is_data = element.tag in ("pre", "td", "th")
        return (is_data or name_of(box) in _RUNNING_TEXT) and self.in_core(index) and not _is_titled_box(box)


def is_price_tag(part: Part) -> bool:
    text = part.block.text
    return len(text) < 120 and not part.links and bool(PRICE.search(text)) and len(PRICE.sub("", text).split()) <= 3


def _is_titled_box(box: Element) -> bool:
    """A plain `section` beside loose paragraphs is a box; beside other sections it is a chapter."""
    parent = box.getparent()
    return box.tag == "section" and parent is not None and parent.tag == "main" and len(parent.findall("section")) == 1


def _climb(element: Element | None, seen: set[Element]) -> None:
    while element is not None and element not in seen:
        seen.add(element)
        element = element.getparent()


def _common_ancestor(elements: list[Element]) -> Element | None:
    """Of elements in document order."""
    if not elements:
        return None
    around_last = set(elements[-1].iterancestors())
    return next((each for each in elements[0].iterancestors() if each in around_last), None)
