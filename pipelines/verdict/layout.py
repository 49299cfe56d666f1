"""Where a page's own text lies, and so which of its parts are text, fields or margin."""

from collections import Counter
from collections.abc import Callable, Collection
from enum import IntEnum
from functools import cached_property

from turbohtml import Element, Node

from indexwhen.pipelines.reading.blocks import Block, name_of
from indexwhen.pipelines.verdict.parts import is_price_tag

_RUNNING_TEXT = {"p", "ul", "ol", "dl", "h2", "h3", "h4", "h5", "h6", "blockquote", "figure", "section", "details"}
DATA = ("pre", "td", "th")


class Zone(IntEnum):
    TEXT = 0  # The running text.
    FIELD = 1  # The title, the description, or a box amid the text.
    MARGIN = 2  # A box before or after the text.
    APART = 3  # A box outside the element that holds the text.


class Layout:
    """`copies` says on how many pages a part stands; 0 for a part that is no page's own."""

    def __init__(self, parts: list[Block], copies: Callable[[Block], int], edited: Collection[int] = ()) -> None:
        self.parts, self.copies = parts, copies
        own = [
            (index, part, count)
            for index, part in enumerate(parts)
            if part.element and not part.is_link and index not in edited and (count := copies(part))
        ]
        self.heading = next((index for index, part, _ in own if part.tag == "h1"), None)
        own = [each for each in own if each[0] != self.heading]
        own = [each for each in own if not each[1].is_aside] or [each for each in own if each[1].is_sentence]
        weights = Counter[str]()
        for _, part, count in own:
            weights[part.place] += len(part.text) // (count * count)
        self.prose, self.weight = next(iter((+weights).most_common(1)), ("", 0))
        prose = [index for index, part, _ in own if part.place == self.prose]
        self.text = range(prose[0], prose[-1]) if prose else range(0)
        headings = [] if self.heading is None else [self.heading]
        self.core = _common_ancestor([self.element(index) for index in prose or headings])
        self.spine: set[Node] = set()
        for index in prose:
            _climb(self.element(index), self.spine)
        self._around_prose = set(self.spine)
        for index in headings:
            _climb(self.element(index), self.spine)
        self._boxes: dict[Node, Element] = {}
        self._box_parts: dict[Element, list[Block]] = {}
        ends = [index for index, _, _ in own]
        for side in (ends, reversed(ends)):
            headings += next(([index] for index in side if self._in_running_text(index)), [])
        self.first, self.last = min(headings, default=0), max(headings, default=-1)

    def zone(self, index: int) -> Zone:
        part = self.parts[index]
        if part.element is None or part.tag == "h1":
            return Zone.FIELD
        # A page builder marks up its footer like its text.
        is_prose = part.place == self.prose and (self.copies(part) or self.in_core(index))
        if is_prose or (not part.is_aside and self._in_running_text(index)):
            return Zone.TEXT
        is_subtitle = part.tag in ("p", "h2") and part.element.matches("h1 + *")
        if is_subtitle or self.box(index) in self.spine or (self.is_amid(index) and self.in_core(index)):
            return Zone.FIELD
        is_near = self.in_core(index) or self.is_amid(index) or (self.core is None and not part.is_aside)
        return Zone.MARGIN if is_near else Zone.APART

    def is_amid(self, index: int) -> bool:
        return self.first < index < self.last

    def in_core(self, index: int) -> bool:
        return self.core is not None and any(each is self.core for each in self.element(index).ancestors)

    def box(self, index: int) -> Element:
        """The largest element around a part that holds none of the page's own text."""
        element = self.element(index)
        trail = []
        while element not in self._boxes:
            trail.append(element)
            parent = element.parent
            if not isinstance(parent, Element) or parent.tag == "body" or parent in self.spine or element in self.spine:
                self._boxes[element] = element
            else:
                element = parent
        self._boxes.update(dict.fromkeys(trail, self._boxes[element]))
        return self._boxes[element]

    def box_parts(self, index: int) -> list[Block]:
        box = self.box(index)
        if box not in self._box_parts:
            found = [index]
            for step in (-1, 1):
                each = index + step
                while 0 <= each < len(self.parts) and self.parts[each].element and self.box(each) is box:
                    found.append(each)
                    each += step
            self._box_parts[box] = [self.parts[each] for each in sorted(found)]
        return self._box_parts[box]

    @cached_property
    def price_tag(self) -> Block | None:
        """The page's own price: the first that stands alone, in no link, and not in the site's header."""
        tags = (
            part
            for index, part in enumerate(self.parts)
            if part.element and not (part.is_aside and index < self.first) and is_price_tag(part)
        )
        return next(tags, None)

    def element(self, index: int) -> Element:
        element = self.parts[index].element
        assert element is not None
        return element

    def _in_running_text(self, index: int) -> bool:
        box = self.box(index)
        if box in self.spine:
            return box in self._around_prose or box.tag == "h1" or not self._around_prose
        is_data = self.parts[index].tag in DATA
        # A plain `section` beside loose paragraphs is a box; beside other sections it is a chapter.
        return (
            (is_data or name_of(box) in _RUNNING_TEXT)
            and self.in_core(index)
            and not box.matches("main > section:only-of-type")
        )


def _climb(element: Node | None, seen: set[Node]) -> None:
    while element is not None and element not in seen:
        seen.add(element)
        element = element.parent


def _common_ancestor(elements: list[Element]) -> Node | None:
    """Of elements in document order."""
    if not elements:
        return None
    around_last = set(elements[-1].ancestors)
    return next((each for each in elements[0].ancestors if each in around_last), None)
