"""All that changed at one place of a page, and what stands around it."""

import re
from dataclasses import dataclass
from functools import cached_property

from indexwhen.pipelines.verdict.layout import Layout, Zone
from indexwhen.pipelines.verdict.parts import Part, name_of

# Names are only ever a second witness: none of them excuses an edit by itself.
_FURNITURE_NAME = re.compile(
    r"promo|banner|announce|newsletter|cookie|consent|advert|\bads?\b|sponsor|sidebar|widget|footer|menu\b|navbar|\bnav\b",
    re.I,
)
_ENOUGH_TEXT = 200  # Characters. With this much of its own, a page is more than its list of links.


@dataclass
class Change:
    """The parts that left and entered one place, as indexes into the layouts before and after."""

    place: str
    before: Layout
    after: Layout
    removed: list[int]
    added: list[int]
    rest: list[Part]
    relinked: set[str]  # The names of the page's boxes in which a link came or went.

    @cached_property
    def old(self) -> list[Part]:
        return [self.before.parts[index] for index in self.removed]

    @cached_property
    def new(self) -> list[Part]:
        return [self.after.parts[index] for index in self.added]

    @property
    def is_reordered(self) -> bool:
        return sorted(part.key for part in self.old) == sorted(part.key for part in self.new)

    @cached_property
    def spots(self) -> list[tuple[Layout, int]]:
        return [(self.before, index) for index in self.removed] + [(self.after, index) for index in self.added]

    @cached_property
    def zone(self) -> Zone:
        if self.place == self.before.prose:
            return min(map(self.before.zone, self.removed), default=Zone.TEXT)
        return min(layout.zone(index) for layout, index in self.spots)

    @cached_property
    def box(self) -> list[Part]:
        layout, index = self.spots[-1]
        if layout.parts[index].block.element is None:
            return []
        return [layout.parts[each] for each in layout.box_parts[layout.box(index)]]

    @cached_property
    def box_name(self) -> str:
        layout, index = self.spots[-1]
        return name_of(layout.box(index)) if self.box else ""

    @property
    def is_relinked(self) -> bool:
        return self.box_name in self.relinked

    @cached_property
    def box_has_links(self) -> bool:
        return any(part.links for part in self.box)

    @cached_property
    def is_named_furniture(self) -> bool:
        own_name = self.place.rpartition(" ")[2]
        return self.zone != Zone.TEXT and bool(_FURNITURE_NAME.search(f"{self.box_name} {own_name}"))

    @cached_property
    def is_outweighed(self) -> bool:
        """Whether the page's own text outweighs the box. False on a listing, whose links are its content."""
        return self.before.weight > min(_ENOUGH_TEXT, sum(len(part.block.text) for part in self.box))
