"""All that changed at one place of a page, and what stands around it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from turbohtml import Element

from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.blocks import Block, name_of
from indexwhen.pipelines.reading.thresholds import ALIGNED, HALF, LINE
from indexwhen.pipelines.reading.vocabulary import FURNITURE_NAME
from indexwhen.pipelines.verdict.layout import Layout, Zone
from indexwhen.pipelines.verdict.parts import by_place
from indexwhen.pipelines.verdict.profile import Profile, kind_of, trail


@dataclass
class Versions:
    """A page before and after, with the indexes of the parts that left and entered it."""

    path: str
    profile: Profile
    old: list[Block]
    new: list[Block]
    removed: set[int]
    added: set[int]

    @cached_property
    def before(self) -> Layout:
        return self.profile.layout(self.old)

    @cached_property
    def after(self) -> Layout:
        return self.profile.layout(self.new, self.added)

    @cached_property
    def unedited(self) -> dict[str, list[Block]]:
        return by_place(part for index, part in enumerate(self.new) if index not in self.added)

    @cached_property
    def linked_boxes(self) -> dict[Element, tuple[int, list[str]]]:
        """Each box with edited parts that have links: its side, and the pages that they lead to."""
        boxes: dict[Element, tuple[int, list[str]]] = {}
        for side, (parts, indexes) in enumerate(((self.old, self.removed), (self.new, self.added))):
            for index in sorted(indexes):
                if found := parts[index].links:
                    box = (self.after if side else self.before).box(index)
                    boxes.setdefault(box, (side, []))[1].extend(each.partition("#")[0] for each in found)
        return boxes

    @cached_property
    def relinked(self) -> dict[str, set[str]]:
        """The boxes in which a link came, went or moved, by name, with the pages that they gained or lost."""
        links: dict[str, tuple[list[str], list[str]]] = {}
        for box, (side, found) in self.linked_boxes.items():
            links.setdefault(name_of(box), ([], []))[side].extend(found)
        return {name: {*old} ^ {*new} for name, (old, new) in links.items() if old != new or len(old) > 1}

    @cached_property
    def dropped(self) -> Counter[str]:
        """How often the page had each text that it no longer has."""
        kept = {part.text for part in self.new}
        return Counter(text for index in self.removed if (text := self.old[index].text) not in kept)


@dataclass
class Change:
    """The parts that left and entered one place, as indexes into the page before and after."""

    page: Versions
    place: str
    removed: list[int]
    added: list[int]

    def __post_init__(self) -> None:
        self.old = [self.page.old[index] for index in self.removed]
        self.new = [self.page.new[index] for index in self.added]
        self.parts = self.old + self.new
        self.was, self.now = (" ".join(part.text for part in parts) for parts in (self.old, self.new))

    @property
    def rest(self) -> list[Block]:
        return self.page.unedited.get(self.place, [])

    @property
    def is_reordered(self) -> bool:
        return sorted(part.key for part in self.old) == sorted(part.key for part in self.new)

    @cached_property
    def delta(self) -> tuple[str, str]:
        """The words and addresses that left, and those that entered."""
        old, new = (
            Counter(word for part in parts for word in (*part.text.split(), *part.refs))
            for parts in (self.old, self.new)
        )
        return " ".join(sorted(old - new)), " ".join(sorted(new - old))

    @cached_property
    def spots(self) -> list[tuple[Layout, int]]:
        page = self.page
        return [(page.before, index) for index in self.removed] + [(page.after, index) for index in self.added]

    @property
    def layout(self) -> Layout:
        """Before the change, if the change has a part there."""
        return self.spots[0][0]

    @cached_property
    def zone(self) -> Zone:
        if self.place == self.layout.prose:
            return min((self.page.before.zone(index) for index in self.removed), default=Zone.TEXT)
        return min(layout.zone(index) for layout, index in self.spots)

    @cached_property
    def box(self) -> list[Block]:
        layout, index = self.spots[-1]
        return layout.box_parts(index) if layout.parts[index].element else []

    @cached_property
    def box_name(self) -> str:
        layout, index = self.spots[-1]
        return name_of(layout.box(index)) if layout.parts[index].element else ""

    @cached_property
    def is_relinked(self) -> bool:
        """A page builder gives all its boxes one name, so where both versions have this box, it must be the very one."""
        if self.box_name not in self.page.relinked:
            return False
        if self.old and self.new:
            return any(layout.box(index) in self.page.linked_boxes for layout, index in self.spots)
        return self.box_has_links

    @cached_property
    def box_has_links(self) -> bool:
        return any(part.links for part in self.box)

    @cached_property
    def is_aside(self) -> bool:
        return self.zone >= Zone.MARGIN and all(part.is_aside for part in self.parts)

    @cached_property
    def is_named_furniture(self) -> bool:
        own_name = self.place.rpartition(" ")[2]
        return self.zone != Zone.TEXT and bool(FURNITURE_NAME.search(f"{self.box_name} {own_name}"))

    @cached_property
    def peers(self) -> set[str]:
        """The box's links to pages that have the same box. A listing's links lead to pages that do not."""
        path, profile = self.page.path, self.page.profile
        below, kind = path.rstrip("/") + "/", kind_of(path)
        links = {
            link: part
            for part in self.box
            for link in part.links
            if is_internal(link) and link.partition("?")[0].partition("#")[0] != path  # Such as "add to cart".
        }
        if self.is_aside:
            return {link for link in links if not link.startswith(below)}
        has_class = "." in self.box_name or "#" in self.box_name  # Any two kinds of page have a plain list in common.
        trails = {place: trail(part) for place, part in {part.place: part for part in links.values()}.items()}
        kinds = Counter(map(kind_of, links))  # A listing's entries also link to a few tags, which are listings too.
        return {
            link
            for link, part in links.items()
            if kinds[other := kind_of(link)] > max(kinds.values()) * HALF and not link.startswith(below)
            if (has_class or other == kind) and profile.is_usual(trails[part.place], other)
        }

    @cached_property
    def is_listed_entry(self) -> bool:
        """Whether an entry came or went in a listing that is what the page is for."""
        if self.is_aside or not self.is_relinked or not any(map(is_internal, self.page.relinked[self.box_name])):
            return False
        layout, index = self.spots[-1]
        siblings = islice(layout.box(index).parent or (), ALIGNED)
        holds_text = any(
            each in layout.spine and isinstance(each, Element) and name_of(each) == self.box_name for each in siblings
        )
        return (holds_text or not self.is_outweighed) and not self.is_named_furniture and not self.peers

    @cached_property
    def is_outweighed(self) -> bool:
        """Whether the page's own text outweighs the box. False on a listing, whose links are its content."""
        weight = self.layout.weight
        return self.is_aside or weight > LINE or weight > sum(len(part.text) for part in self.box)
