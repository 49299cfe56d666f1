"""What a person's "ignore this place" covers: one line of a page, which no other edit can be taken for."""

from collections import Counter

from indexwhen.pipelines.reading.blocks import Block
from indexwhen.pipelines.reading.thresholds import LINE
from indexwhen.pipelines.reading.vocabulary import SOLD_OUT
from indexwhen.pipelines.verdict.difference import Difference
from indexwhen.pipelines.verdict.evidence import digest
from indexwhen.pipelines.verdict.figures import amounts, figures_of, form_of


def spot_of(edit: Difference) -> str:
    """An id for an edit that is known not to be money. Empty if it cannot be ignored by itself."""
    lines = edit.was, edit.now
    if not (edit.is_pair and edit.old.place == edit.new.place and edit.new.element) or edit.new.tag == "h1":
        return ""
    if any(len(line) > LINE or amounts(line) or SOLD_OUT.search(line) for line in lines):
        return ""
    sides = edit.page.once(
        ("lines", edit.place), lambda: [_forms(each, edit.place) for each in (edit.page.old, edit.page.new)]
    )
    form = form_of(edit.was)
    if form == form_of(edit.now) and edit.old.refs == edit.new.refs:
        # These figures of this line, whose words and other figures still count.
        was, now = map(figures_of, lines)
        moved = [index for index, pair in enumerate(zip(was.numbers, now.numbers, strict=False)) if len({*pair}) > 1]
        has_time_moved = (was.dates, was.times) != (now.dates, now.times)
        return _id(edit.place, form, moved, has_time_moved) if all(each[form] == 1 for each in sides) else ""
    is_prose = edit.place in (edit.page.before.prose, edit.page.after.prose)
    return _id(edit.place) if all(each.total() == 1 for each in sides) and not is_prose else ""


def _forms(parts: list[Block], place: str) -> Counter[str]:
    return Counter(form_of(part.text[: LINE + 1]) for part in parts if part.place == place)


def _id(*parts: object) -> str:
    return f"{digest('spot', *parts) & 0xFFFFFFFF:08x}"
