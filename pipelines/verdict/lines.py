"""Claims for one short line that became another: is the difference only a clock, a counter, a stamp or a format?"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from indexwhen.pipelines.reading import vocabulary as words
from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.blocks import Block, squeeze
from indexwhen.pipelines.reading.details import CODE
from indexwhen.pipelines.reading.thresholds import (
    EVERYWHERE,
    HABIT,
    HALF,
    INCIDENT,
    LINE,
    MOST,
    PAIR,
    PARAGRAPH,
    QUARTER,
    SOME,
)
from indexwhen.pipelines.verdict import figures, hints
from indexwhen.pipelines.verdict.change import Change
from indexwhen.pipelines.verdict.claims import Claim, digest
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.figures import BY_MACHINE, MASK, NUMBER, dates_in, days_meant, skeleton, without_dates
from indexwhen.pipelines.verdict.layout import DATA, Zone
from indexwhen.pipelines.verdict.parts import DESCRIPTION, OFFER, names_around, own_names
from indexwhen.pipelines.verdict.profile import fact

_TYPOGRAPHY = str.maketrans({**dict.fromkeys("‘’“”„«»'\"`"), **dict.fromkeys("–—−", "-"), "…": "..."})


def typeset(text: str) -> str:
    return text.translate(_TYPOGRAPHY).replace("--", "-")


class Line:
    def __init__(self, change: Change) -> None:
        self.change, self.profile, self.place = change, change.page.profile, change.place
        (self.old,), (self.new,) = change.old, change.new
        self.was, self.now = typeset(change.was), typeset(change.now)

    @property
    def in_text(self) -> bool:
        return self.change.zone == Zone.TEXT

    def claims(self) -> list[Claim]:
        if self.place == DESCRIPTION and self._is_cut_anew():
            return self._hinted(Excuse.EXCERPT, "", standing=self.profile.standing(fact("excerpt")))
        if squeeze(self.was) == squeeze(self.now):
            is_spacing = squeeze(str(self.old)) == squeeze(str(self.new))
            is_one_space = is_spacing and abs(self.old.words - self.new.words) <= 1  # As when a typo is mended.
            needed = self.profile.share(SOME if is_one_space and self.in_text else 0)
            is_spelt_alike = self.new.tag != "pre" or self.was.split() == self.now.split()
            is_spelt_alike &= self.new.tag == "pre" or _code_in(self.old) == _code_in(self.new)
            return [Claim(Excuse.TYPOGRAPHY, digest("typography", is_spacing), needed)] * is_spelt_alike
        if self.new.tag == "pre":
            is_rerun = _without_output(self.old) == _without_output(self.new)
            standing = self.profile.standing(fact("hint", self.place, hints.OUTPUT), QUARTER)
            return self._hinted(Excuse.OUTPUT, hints.OUTPUT, standing=standing, runs=1) * is_rerun
        if max(len(self.was), len(self.now)) > LINE or self.place == OFFER:
            return []
        if figures.amounts(self.was) != figures.amounts(self.now):
            return []
        return self._format() or self._stock() or self._moving()

    def _is_cut_anew(self) -> bool:
        short, long = sorted((self.was, self.now), key=len)
        if short.endswith("...") and long.startswith(short.rstrip(". ")):
            return True
        return hints.is_excerpt(self.old, self.change.page.old) and hints.is_excerpt(self.new, self.change.page.new)

    def _hinted(self, rule: Excuse, hint: str, *, standing: int | None = None, runs: int = HABIT) -> list[Claim]:
        """Other pages have such a line in this place; or it moves there too; or here it has moved before."""
        if standing is None:
            share = HALF if self.in_text else 0
            standing = 0 if self.new.tag in DATA else self.profile.standing(fact("hint", self.place, hint), share)
        moving = Claim(rule, digest(rule, self.place, hint), self.profile.many if self.in_text else PAIR)
        return [*[Claim(rule, standing=standing)] * bool(standing), moving, self._history(rule, hint, runs)]

    def _history(self, rule: Excuse, hint: str, runs: int) -> Claim:
        return Claim(rule, history=digest(rule, self.place, hint, self.change.page.path), runs=runs)

    def _format(self) -> list[Claim]:
        """The same day or the same price, written in another way."""
        old, new = dates_in(self.was), dates_in(self.now)
        if old != new and len(old) == len(new):
            shapes = [[_shape(each) for each in dates] for dates in (old, new)]
            is_same = all(days_meant(one) & days_meant(other) for one, other in zip(old, new, strict=True))
            has_names = any("a" in each for each in shapes[0])
            is_rest_same = figures.without_dates(self.was) == figures.without_dates(self.now)
            if is_same and is_rest_same and (shapes[0] != shapes[1] or not has_names or words.MONTHS.search(old[0])):
                return [Claim(Excuse.DATE_FORMAT, digest("date format"), self.profile.many)]
        if figures.amounts(self.was) and words.PRICE.sub("", self.was).split() == words.PRICE.sub("", self.now).split():
            return [Claim(Excuse.TYPOGRAPHY, digest("price format"), self.profile.many)]
        return []

    def _stock(self) -> list[Claim]:
        counts = [hints.is_stock_count(part) for part in (self.old, self.new)]
        is_at_hand = all(words.STOCK.search(text) and not words.SOLD_OUT.search(text) for text in (self.was, self.now))
        has_figures = [bool(NUMBER.search(text)) for text in (self.was, self.now)]
        if any(counts) and counts == has_figures and (is_at_hand or skeleton(self.was) == skeleton(self.now)):
            standing = self.profile.standing(fact("hint", self.place, hints.STOCK_COUNT))
            return self._hinted(Excuse.STOCK_COUNT, hints.STOCK_COUNT, standing=standing)
        return []

    def _moving(self) -> list[Claim]:
        if not self.in_text and all(map(_is_commit_note, (self.old, self.new))):
            return self._hinted(Excuse.STAMP, hints.STAMP)
        if not (self.in_text and self.new.is_sentence) and (claims := self._ticking()):
            return claims
        if self._is_fact():
            return []
        return [*self._stamp(), *self._field(), *self._habit()]

    def _ticking(self) -> list[Claim]:
        was, now = (words.RELATIVE_TIME.sub(MASK, text) for text in (self.was, self.now))
        if was.count(MASK) > now.count(MASK):  # "6 days ago" has aged into a date.
            now = figures.without_dates(now)
        for old, new in zip(_time_tags(self.old), _time_tags(self.new), strict=False):
            if old[0] == new[0] and not (dates_in(old[1]) and dates_in(new[1])):  # Markup names the same moment.
                was, now = was.replace(old[1], MASK, 1), now.replace(new[1], MASK, 1)
                if was == now:
                    return self._hinted(Excuse.RELATIVE_TIME, hints.AGE, standing=len(self.change.rest) + 1)
        if was == now:
            return self._hinted(Excuse.RELATIVE_TIME, hints.AGE, runs=1)
        if self._is_tally():
            return self._hinted(Excuse.COUNTER, hints.TALLY)
        if NUMBER.sub(MASK, was).replace("s", "") != NUMBER.sub(MASK, now).replace("s", ""):  # But for a plural.
            return []
        pairs = zip(hints.counted(self.old, was), NUMBER.findall(was), NUMBER.findall(now), strict=False)
        # Only a person picks two round numbers.
        moved = [
            word * (not (one.endswith("00") and other.endswith("00"))) for word, one, other in pairs if one != other
        ]
        return self._hinted(Excuse.COUNTER, moved[0]) if moved and all(moved) else []

    def _is_tally(self) -> bool:
        """Only the figure beside a tag moved, in a box that is not what the page is for."""
        is_beside = self.change.is_outweighed or self.profile.standing(fact(self.old.key, self.place)) >= EVERYWHERE
        is_same = hints.without_tallies(self.old) == hints.without_tallies(self.new)
        return is_same and is_beside and not self.in_text

    def _is_fact(self) -> bool:
        both, names = f"{self.was} {self.now}", own_names(self.new)
        if words.STOCK.search(both) or words.PRICE_NAME.search(names) or words.STOCK_NAME.search(names):
            return True
        is_occasion = dates_in(both) and words.OCCASION.search(f"{self.now} {names_around(self.new)}")
        return bool(
            figures.dates_to_come(self.now, self.profile.today) or (is_occasion and not hints.is_stamp(self.new))
        )

    def _stamp(self) -> Iterator[Claim]:
        """A label can show that a date is a stamp. Without one, it must move in step across the site."""
        undated = [figures.without_dates(text) for text in (self.was, self.now)]
        is_stamp = hints.is_stamp(self.new) and self.new.words <= PARAGRAPH
        # A post that is saved again may gain a second date, and a copyright a second year.
        if (
            len({squeeze(skeleton(text)).replace(MASK, "" if is_stamp else MASK).replace("-", "") for text in undated})
            > 1
        ):
            return
        by_machine = BY_MACHINE.findall(self.was) != BY_MACHINE.findall(self.now)
        only_dates = len({squeeze(text).replace(MASK, "") for text in undated}) == 1
        moved = [each for each in dates_in(self.now) if each not in dates_in(self.was)]
        is_built = bool(words.BUILT.search(f"{self.now} {names_around(self.new)}"))
        if (by_machine or only_dates) and is_stamp:
            yield from self._hinted(Excuse.STAMP, hints.STAMP, runs=1 if by_machine else HABIT)
            yield Claim(Excuse.STAMP, digest("stamp"), PAIR if by_machine and not self.in_text else self.profile.many)
            yield Claim(Excuse.STAMP, digest("stamp", *moved), self.profile.share(SOME))
        elif is_built:  # A build number, a version or a copyright year.
            yield Claim(Excuse.STAMP, digest("stamp", *self.change.delta), self.profile.many, exact=True)
        elif by_machine or only_dates:
            is_today = all(figures.is_about(each, self.profile.today) for each in moved or dates_in(self.now))
            is_entry = any(map(is_internal, self.new.links))  # A listing repeats another page's date.
            if by_machine or moved or (is_today and dates_in(self.now)):
                key = digest("stamp", self.place) if is_today else digest("stamp", *moved)
                needed = PAIR if is_entry else self.profile.share(QUARTER if self.in_text and not by_machine else SOME)
                yield Claim(Excuse.STAMP, key, needed)

    def _field(self) -> Iterator[Claim]:
        """A byline is reworded around the same date, or all that a line gains or loses is a figure and its label."""
        if self.in_text or self.new.tag == "h1" or not self.new.element:
            return
        old, new = (Counter(skeleton(text).split()) for text in (self.was, self.now))
        lost, gained = old - new, new - old
        days = [{day for each in dates_in(text) for day in days_meant(each)} for text in (self.was, self.now)]
        is_inserted = not (lost and gained) and MASK in "".join(lost + gained)
        if is_inserted or (days[0] & days[1]):
            key = digest("field", self.place, *sorted(lost), "→", *sorted(gained))
            yield Claim(Excuse.NEW_FIELD, key, self.profile.share(SOME))

    def _habit(self) -> Iterator[Claim]:
        """In any language, a line is noise if it moves on many pages, run after run."""
        is_figure = skeleton(self.was) == skeleton(self.now)
        has_cents = any(each[-3:-2] in (".", ",") for each in NUMBER.findall(self.now)) and not dates_in(self.now)
        if (
            self.new.tag in DATA
            or not self.new.element
            or has_cents
            or not (any(map(str.isalpha, self.now)) or self.new.element.select_one("svg, i, img"))
        ):
            return
        if is_figure or not (self.in_text or self.change.rest or self.new.is_sentence or self.change.layout.price_tag):
            key = (self.place, skeleton(self.now) * is_figure)
            peers = self.profile.pages_with(fact("place", self.place))
            history = digest(*key, self.change.page.path)
            some = min(max(INCIDENT, self.profile.share(SOME, peers)), EVERYWHERE)
            for needed, runs in ((max(self.profile.share(MOST, peers), self.profile.share(SOME)), 1), (some, HABIT)):
                yield Claim(Excuse.HABIT, digest("habit", runs, *key), needed, history=history, runs=runs)


def _code_in(part: Block) -> str:
    return squeeze("".join(each.text for each in part.element.iter_elements(CODE))) if part.element else ""


def _shape(written: str) -> str:
    kinds = ("a" if each.isalpha() else "0" if each.isdigit() else each for each in written)
    return "".join(kind for kind, _ in groupby(kinds))


def _without_output(listing: Block) -> list[str]:
    """A code listing less what differs each time that it is run: paths, addresses, and figures in its output."""
    lines = words.MACHINE_VALUE.sub(MASK, listing.refs[-1].removeprefix("code ")).splitlines()
    kept = []
    for line in lines:
        if line.lstrip().startswith(words.OUTPUT_PROMPTS):
            kept += [word for word in without_dates(line).split()[1:] if MASK not in word and not NUMBER.search(word)]
        else:
            kept.append(line)
    return kept


def _is_commit_note(part: Block) -> bool:
    """Such as: Last modified 3 May 2025: Fix a typo (8f9954c)."""
    return any("/commit/" in link for link in part.links) and bool(words.UPDATED.search(part.text[:PARAGRAPH]))


def _time_tags(part: Block) -> list[tuple[str | None, str]]:
    tags = part.element.select("time[datetime], relative-time[datetime]") if part.element else []
    return [(tag.attr("datetime"), " ".join(tag.text.split())) for tag in tags]
