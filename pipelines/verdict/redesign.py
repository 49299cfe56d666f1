"""A new theme moves every block, and adds and drops fields. The page has changed only if its own words have.

Blocks are then matched by their words, wherever they stand. One that has no match is the theme's if the same words came
or went on other pages, or if its place is one that the theme rewrote on most of the pages that have it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from indexwhen.pipelines.reading.blocks import Block
from indexwhen.pipelines.reading.thresholds import HALF, MANY, PAIR, QUARTER, SENTENCE, SOME
from indexwhen.pipelines.reading.vocabulary import SOLD_OUT
from indexwhen.pipelines.verdict.change import Change, Versions
from indexwhen.pipelines.verdict.claims import Claim, Testimony, digest
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.figures import amounts
from indexwhen.pipelines.verdict.layout import Layout, Zone
from indexwhen.pipelines.verdict.profile import fact

_WORD = re.compile(r"[\u3040-\u9fff]|\d[\d.,]*\d|[^\W_\u3040-\u9fff]+")
REDESIGNED = digest("redesigned")


def is_redesigned(page: Versions) -> bool:
    """Whether much of the page stands in places that it did not have, and no longer in those that it had."""
    old, new = ({part.place for part in parts if part.element} for parts in (page.old, page.new))
    fewest = min(len(old - new), len(new - old))
    return fewest >= min(MANY, len(old) * HALF) and fewest >= min(len(old), len(new)) * QUARTER > 0


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Each two words in a row, up to where an excerpt is cut."""
    words = _WORD.findall(text.lower())
    return {*pairwise(words), *((word,) for word in words)}


class Side:
    """One version of a redesigned page, and what the other lacks of it."""

    def __init__(self, parts: list[Block], edited: set[int], other: list[Block], name: str) -> None:
        phrases = _phrases(" ".join(part.text for part in other if part.element))
        refs, keys = {ref for part in other for ref in part.refs}, {part.key for part in other}
        self.parts, self.name = parts, name
        # A listing may quote posts in the places that they have themselves, but its heading stands elsewhere.
        self.kinds = "", next((part.place for part in parts if part.tag == "h1"), "no heading")
        self.unmatched = {
            index
            for index in edited
            if (part := parts[index]).element and not part.is_menu and part.key not in keys
            if not (_phrases(_uncut(part.text)) <= phrases and refs.issuperset(part.refs))
        }
        sizes = Counter(part.place for part in parts if part.element and not part.is_menu)
        lacking = Counter(parts[index].place for index in self.unmatched)
        self.rewritten = {place: lacking[place] >= size * HALF for place, size in sizes.items()}

    def testimony(self) -> Iterator[int]:
        return (digest("theme", self.name, *each, kind) for each in self.rewritten.items() for kind in self.kinds)

    def claims(self, part: Block) -> list[Claim]:
        place = "theme", self.name, part.place
        claims = [
            Claim(
                Excuse.REDESIGN,
                digest(*place, True, kind),
                MANY if kind else PAIR,
                rival=digest(*place, False, kind),
                witness=False,
            )
            for kind in self.kinds
        ]
        return [*claims, Claim(Excuse.REDESIGN, digest(*place, part.key), MANY)]


def _uncut(text: str) -> str:
    return text.replace("...", "…").partition("…")[0].rpartition(" ")[0] if "…" in text or "..." in text else text


class Redesign:
    def __init__(self, page: Versions) -> None:
        self.page = page
        self.old, self.new = Side(page.old, page.removed, page.new, "old"), Side(page.new, page.added, page.old, "new")

    def testimony(self) -> list[Testimony]:
        keys = [*[REDESIGNED] * self._keeps_its_words(), *self.old.testimony(), *self.new.testimony()]
        return [Testimony(key, MANY, adds_up=True) for key in keys]

    def _keeps_its_words(self) -> bool:
        """Only such a page shows a new theme. Pages that were written anew have new markup too."""
        own = {
            index: len(part.key)
            for index, part in enumerate(self.page.old)
            if part.element and part.tag != "h1" and not part.is_aside and self.page.before.copies(part)
        }
        return sum(size for index, size in own.items() if index not in self.old.unmatched) > sum(own.values()) * HALF

    def claims(self, change: Change) -> list[Claim]:
        """For one block that came or went, or for any that only moved."""
        profile = self.page.profile
        if not (self.old.unmatched.intersection(change.removed) or self.new.unmatched.intersection(change.added)):
            return [Claim(Excuse.REDESIGN, REDESIGNED, profile.many, witness=False)]
        (part,), side = change.parts, self.old if change.old else self.new
        is_furniture = (
            change.old and (change.is_aside or not self.page.before.copies(part)) and change.zone != Zone.TEXT
        )
        is_quoted = change.new and profile.facts.get(fact(part.key)) and change.is_aside
        claims = side.claims(part)
        if (is_furniture and side.rewritten.get(part.place) is not False) or is_quoted:
            claims.append(Claim(Excuse.REDESIGN, REDESIGNED, profile.share(SOME), witness=False))
        return [each._replace(premise=REDESIGNED) for each in claims]

    def real_pairs(self) -> Iterator[tuple[list[int], list[int]]]:
        """What no theme does: change the page's price, sell it out, or alter some words of a long sentence."""
        before, after = self.page.before, self.page.after
        tags = [layout.price_tag for layout in (before, after)]
        if tags[0] and tags[1] and not _has_amounts(after, tags[0]) and not _has_amounts(before, tags[1]):
            yield [before.parts.index(tags[0])], [after.parts.index(tags[1])]
        gone = [_sold_out(before), _sold_out(after)]
        if tags[0] and tags[1] and bool(gone[0]) != bool(gone[1]):
            yield gone[0][:1], gone[1][:1]
        starts: dict[tuple[str, ...], int] = {}
        for side in (self.old, self.new):
            for index in sorted(side.unmatched):
                text = side.parts[index].text
                words = text.split()
                if len(words) >= SENTENCE and _uncut(text) == text and not side.parts[index].is_aside:
                    for end in (words[: SENTENCE // PAIR], words[-SENTENCE // PAIR :]):
                        if side is self.old:
                            starts[tuple(end)] = index
                        elif (one := starts.get(tuple(end))) is not None and _is_edit(
                            self.old.parts[one], side.parts[index]
                        ):
                            yield [one], [index]
                            break


def _is_edit(old: Block, new: Block) -> bool:
    was, now = _phrases(old.text), _phrases(new.text)
    return bool(was - now and now - was) and len(was & now) > max(len(was), len(now)) * (1 - QUARTER)


def _has_amounts(layout: Layout, tag: Block) -> bool:
    """Whether the line of a layout's own price, or the next, has all the amounts of a price tag."""
    assert layout.price_tag
    start = layout.parts.index(layout.price_tag)
    return set(amounts(tag.text)) <= {
        each for part in layout.parts[start : start + PAIR] for each in amounts(part.text)
    }


def _sold_out(layout: Layout) -> list[int]:
    near = range(layout.first, min(layout.last + MANY, len(layout.parts)))
    return [
        index
        for index in near
        if not (part := layout.parts[index]).is_sentence and not part.links and SOLD_OUT.search(part.text)
    ]
