"""Two versions of a page, and each block that came, went or became another."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from turbohtml import Element

from indexwhen.pipelines.reading.blocks import Block, essence, name_of, squeeze
from indexwhen.pipelines.reading.thresholds import HALF, LINE, MANY, QUARTER
from indexwhen.pipelines.reading.tree import GAP
from indexwhen.pipelines.verdict import align
from indexwhen.pipelines.verdict.evidence import digest
from indexwhen.pipelines.verdict.figures import form_of, without_dates
from indexwhen.pipelines.verdict.layout import Layout, Zone
from indexwhen.pipelines.verdict.profile import Profile

Result = TypeVar("Result")

NOTHING = Block("", "")  # The other side of a block that came or went.

# Ways to tell that one block became another, the surest first.
_LIKENESSES: tuple[Callable[[Block], Hashable], ...] = (
    lambda part: (squeeze(part.text), len(part.refs)) if part.text else part.key,
    lambda part: (form_of(part.text[:LINE]), part.refs),
    lambda part: (part.place, part.refs) if part.refs else part,
    lambda part: (form_of(part.text[:LINE]), len(part.refs)),
)


class Versions:
    def __init__(self, path: str, old: list[Block], new: list[Block], profile: Profile, *, is_translated: bool) -> None:
        self.path, self.old, self.new, self.profile = path, old, new, profile
        self.is_translated = is_translated  # The language that the page declares is another.
        self.is_incomplete = False
        self._hunks = [*self._find_hunks()]
        self.removed, self.added = ({index for hunk in self._hunks for index in hunk[side]} for side in (0, 1))
        self._known: dict[Hashable, Any] = {}

    def once(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """What a rule works out for a whole box or page is shared by all its edits, so that cost stays linear."""
        if key not in self._known:
            self._known[key] = work()
        return self._known[key]  # type: ignore[no-any-return]

    def forget(self) -> None:
        """What was worked out refers back to this, and would keep two parsed pages until the next collection."""
        self._known.clear()

    def _find_hunks(self) -> Iterator[align.Hunk]:
        old, new = ([*map(_aligned_by, side)] for side in (self.old, self.new))
        for removed, added in align.hunks(old, new, self._differ):
            left, right = self.old[removed.start : removed.stop], self.new[added.start : added.stop]
            if any(part.tag == GAP for part in left + right):
                self.is_incomplete |= any(part.tag == GAP for part in right)
            elif not (left and right) or essence(left) != essence(right):
                yield removed, added

    def _differ(self, removed: int, added: int) -> bool:
        return self.old[removed].key != self.new[added].key

    @cached_property
    def pairs(self) -> list[tuple[int | None, int | None]]:
        """The index of each edited block before and after. Menus are left out."""
        hunks = [
            (
                [index for index in removed if not self.old[index].is_menu],
                [index for index in added if not self.new[index].is_menu],
            )
            for removed, added in self._hunks
        ]
        left, right = ([index for hunk in hunks for index in hunk[side]] for side in (0, 1))
        became = self._matched(left, right, lambda part: part if part.key.isdecimal() else _aligned_by(part))
        taken = set(became.values())
        for left, right in hunks:
            for likeness in (*_LIKENESSES, lambda part: part.place, None):
                left, right = (
                    [each for each in left if each not in became],
                    [each for each in right if each not in taken],
                )
                if likeness:
                    found = self._matched(left, right, likeness)
                else:  # A theme upgrade may rename the place in the same deploy.
                    is_renamed = len(left) == len(right) and not self.is_redesigned
                    found = dict(zip(left, right, strict=True)) if is_renamed else {}
                became |= found
                taken.update(found.values())
        pairs: list[tuple[int | None, int | None]] = []
        for left, right in hunks:
            pairs += [(index, became.get(index)) for index in left]
            pairs += [(None, index) for index in right if index not in taken]
        return pairs

    def _matched(self, left: list[int], right: list[int], key: Callable[[Block], Hashable]) -> dict[int, int]:
        if not (left and right):
            return {}
        return dict(align.pair_off(((i, key(self.old[i])) for i in left), ((i, key(self.new[i])) for i in right)))

    @cached_property
    def before(self) -> Layout:
        return Layout(self.old, self.profile, is_strict=self.is_redesigned)

    @cached_property
    def after(self) -> Layout:
        became = {new for old, new in self.pairs if old is not None and old in self.before.text}
        return Layout(self.new, self.profile, self.added - became, is_strict=self.is_redesigned)

    @cached_property
    def places(self) -> tuple[set[str], set[str]]:
        old, new = ({part.place for part in side if part.element} for side in (self.old, self.new))
        return old, new

    @cached_property
    def is_redesigned(self) -> bool:
        """Whether much of the page stands in places that it did not have, and no longer in those that it had."""
        old, new = self.places
        fewest = min(len(old - new), len(new - old))
        return fewest >= min(MANY, len(old) * HALF) and fewest >= min(len(old), len(new)) * QUARTER > 0

    @cached_property
    def relinked(self) -> dict[str, set[str]]:
        """The boxes in which a link came, went or moved, by name, with the pages that they gained or lost."""
        links: dict[str, tuple[list[str], list[str]]] = {}
        for side, (parts, indexes) in enumerate(((self.old, self.removed), (self.new, self.added))):
            for index in sorted(indexes):
                if parts[index].links:
                    box = (self.after if side else self.before).box(index)
                    found = (each.partition("#")[0] for each in parts[index].links)
                    links.setdefault(name_of(box), ([], []))[side].extend(found)
        return {name: {*old} ^ {*new} for name, (old, new) in links.items() if old != new}


class Difference:
    """One block before and after. One of the two may be `NOTHING`."""

    def __init__(self, page: Versions, removed: int | None, added: int | None) -> None:
        self.page, self.profile = page, page.profile
        self.old = NOTHING if removed is None else page.old[removed]
        self.new = NOTHING if added is None else page.new[added]
        self.was, self.now = self.old.text, self.new.text
        self.is_pair = removed is not None and added is not None
        self.is_moved = self.is_pair and self.old.key == self.new.key
        self.part, self.place = (self.old, self.old.place) if added is None else (self.new, self.new.place)
        self.spots = [(page.before, removed)] if removed is not None else []
        self.spots += [(page.after, added)] if added is not None else []
        self.layout, self.index = self.spots[0]

    @cached_property
    def zone(self) -> Zone:
        return min(layout.zone(index) for layout, index in self.spots)

    @cached_property
    def delta(self) -> tuple[str, str]:
        """The words and addresses that left, and those that entered."""
        old, new = (Counter((*part.text.split(), *part.refs)) for part in (self.old, self.new))
        return " ".join(sorted(old - new)), " ".join(sorted(new - old))

    @cached_property
    def exact(self) -> int:
        """The edit, spelt alike on pages whose dates differ, provided that it leaves those dates alone."""
        sides = [_dateless(self.old), _dateless(self.new)]
        return digest("edit", self.place, *(sides if sides[0] != sides[1] else (self.old.key, self.new.key)))

    @cached_property
    def box(self) -> Element | None:
        return self.layout.box(self.index) if self.layout.parts[self.index].element else None

    @cached_property
    def box_name(self) -> str:
        return name_of(self.box) if self.box else ""

    @property
    def box_parts(self) -> list[Block]:
        return self.layout.box_parts(self.index) if self.box else []


def _aligned_by(part: Block) -> str:
    """A title is not the heading that repeats it, and a bare figure is not the same one in another row."""
    return part.place if part.key.isdecimal() else part.key if part.element else part.place + part.key


def _dateless(part: Block) -> str:
    """Also without the folders of its links, which a template's relative address makes differ from page to page."""
    return "\0".join([squeeze(without_dates(part.text)), *(ref.rpartition("/")[2] for ref in part.refs)])
