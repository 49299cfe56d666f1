"""Where a page's own text lies, and so where each of its parts stands."""

from collections import Counter
from collections.abc import Collection
from enum import IntEnum
from functools import cached_property

from turbohtml import Element, Node

from indexwhen.pipelines.reading.blocks import Block, name_of
from indexwhen.pipelines.reading.thresholds import LABEL, LINE, PARAGRAPH
from indexwhen.pipelines.reading.vocabulary import PRICE
from indexwhen.pipelines.verdict.figures import figures_of
from indexwhen.pipelines.verdict.profile import Profile, opening

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_RUNNING_TEXT = {"p", "ul", "ol", "dl", "blockquote", "figure", "table", "details", "pre", *HEADINGS}
_DATA = ("pre", "td", "th")


class Zone(IntEnum):
    TEXT = 0  # A paragraph of the page's own, or any block between two of the same parent.
    EDGE = 1  # Running text before or after those.
    NEAR = 2  # The title and heading, or a box among the content.
    APART = 3  # A box outside the element that holds the text.


def is_paragraph(part: Block) -> bool:
    """A sentence or a listing of code; and not a heading, a line of links or a byline."""
    if part.tag == "pre":
        return True
    if not part.element or part.is_link or part.tag in HEADINGS or not part.is_sentence:
        return False
    is_dated = part.text.count(" ") < PARAGRAPH and part.words <= PARAGRAPH and figures_of(part.text).dates
    return not (is_dated and (part.links or not part.text.endswith((".", "。")) or part.text.endswith("m.")))


def is_price_tag(part: Block) -> bool:
    text = part.text
    is_priced = len(text) < LINE and not part.links and PRICE.search(text)
    return bool(is_priced) and len(PRICE.sub("", text).split()) <= LABEL


class Layout:
    """`new` are the parts that the page has only now, which cannot show what is its own."""

    def __init__(self, parts: list[Block], profile: Profile, new: Collection[int] = (), *, is_strict: bool) -> None:
        self.parts, self.profile, self.is_strict = parts, profile, is_strict
        own = {
            index: copies
            for index, part in enumerate(parts)
            if part.element and index not in new and not part.is_link and (copies := profile.copies(part))
        }
        self.heading = next((index for index in own if parts[index].tag == "h1"), None)
        own.pop(self.heading, None)  # type: ignore[arg-type]
        self._own = own
        weights = Counter[str]()
        for index in [each for each in own if not parts[each].is_aside] or own:
            weights[parts[index].place] += len(parts[index].text) // own[index] ** 2
        # The place that has most of the page's own words.
        self.prose, self.weight = next(iter((+weights).most_common(1)), ("", 0))
        prose = [index for index in own if parts[index].place == self.prose]
        marks = prose if self.heading is None else sorted([self.heading, *prose])
        self.first, self.last = (marks[0], marks[-1]) if marks else (0, -1)
        self.core = _common_ancestor([self._element(index) for index in prose or marks])
        self._around_prose = _with_ancestors([self._element(index) for index in prose])
        self._spine = self._around_prose | _with_ancestors([self._element(index) for index in marks[:1] + marks[-1:]])
        self._boxes: dict[Node, Element] = {}
        self._box_parts: dict[Element, list[Block]] = {}

    @cached_property
    def text(self) -> set[int]:
        """The page's own text. A listing may repeat a whole post, so in its prose a few copies are allowed.

        Not so if `is_strict`, under a new theme, which may cut those repeats short.
        """
        spans: dict[Node | None, list[int]] = {}
        for index, copies in self._own.items():
            part = self.parts[index]
            is_own = copies == 1 or (part.place == self.prose and not self.is_strict)
            if is_own and is_paragraph(part) and not self._is_excerpt(part):
                for holder in (part.element, self._element(index).parent):
                    spans.setdefault(holder, [index, index])[1] = index
        text, reached = set[int](), 0
        for first, last in sorted(spans.values()):
            text.update(range(max(first, reached), last + 1))
            reached = max(reached, last + 1)
        return text

    def _is_excerpt(self, part: Block) -> bool:
        """It is cut from another page's text."""
        ending = part.text[-PARAGRAPH * 2 :]
        return ("…" in ending or "..." in ending) and opening(part) in self.profile.facts

    def zone(self, index: int) -> Zone:
        part = self.parts[index]
        if part.element is None:
            return Zone.NEAR
        if index in self.text:
            return Zone.TEXT
        if part.tag == "h1":
            return Zone.NEAR
        box, in_core = self.box(index), self.core is not None and self.core in [*part.element.ancestors]
        is_running = part.place == self.prose or part.tag in _DATA or name_of(box) in _RUNNING_TEXT
        if not part.is_aside and (box in self._around_prose or (is_running and in_core)):
            return Zone.EDGE
        is_near = in_core or self.first < index < self.last or self.core is None or part.element.matches("h1 + *")
        return Zone.NEAR if is_near and not part.is_aside else Zone.APART

    def box(self, index: int) -> Element:
        """The largest element around a part that holds none of the page's prose."""
        element, trail = self._element(index), []
        while element not in self._boxes:
            trail.append(element)
            parent = element.parent
            if not isinstance(parent, Element) or parent.tag == "body" or not self._spine.isdisjoint((parent, element)):
                self._boxes[element] = element
            else:
                element = parent
        self._boxes.update(dict.fromkeys(trail, self._boxes[element]))
        return self._boxes[element]

    def box_parts(self, index: int) -> list[Block]:
        box = self.box(index)
        if box not in self._box_parts:
            first = last = index
            while first and self.parts[first - 1].element and self.box(first - 1) is box:
                first -= 1
            while last + 1 < len(self.parts) and self.box(last + 1) is box:
                last += 1
            self._box_parts[box] = self.parts[first : last + 1]
        return self._box_parts[box]

    @cached_property
    def price_tag(self) -> Block | None:
        """The page's own price: the first that stands alone, in no link, and not in the site's header."""
        tags = (index for index, part in enumerate(self.parts) if part.element and is_price_tag(part))
        return next((self.parts[index] for index in tags if not self.is_in_header(index)), None)

    def is_in_header(self, index: int) -> bool:
        """Before the page's heading and its text, and standing alike on many pages."""
        part = self.parts[index]
        return index < self.first and (part.is_aside or not (self.profile.copies(part) or is_price_tag(part)))

    def _element(self, index: int) -> Element:
        element = self.parts[index].element
        assert element is not None
        return element


def _with_ancestors(elements: list[Element]) -> set[Node]:
    seen = set[Node]()
    for element in elements:
        node: Node | None = element
        while node is not None and node not in seen:
            seen.add(node)
            node = node.parent
    return seen


def _common_ancestor(elements: list[Element]) -> Node | None:
    """Of elements in document order."""
    if not elements:
        return None
    around_last = set(elements[-1].ancestors)
    return next((each for each in elements[0].ancestors if each in around_last), None)
