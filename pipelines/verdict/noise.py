"""Rules for one block that became another: is the difference only a clock, a counter or a stamp?"""

import re
from datetime import date

from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.blocks import squeeze
from indexwhen.pipelines.verdict import clocks
from indexwhen.pipelines.verdict.claims import Claim, Rule
from indexwhen.pipelines.verdict.parts import Part, hints, is_sentence
from indexwhen.pipelines.verdict.profile import Profile, digest
from indexwhen.pipelines.verdict.stamps import field_edit, stamp_claims

_LINE = 200  # Characters. Stamps and counters stand in short lines; anything longer is prose.
_TYPOGRAPHY = str.maketrans({**dict.fromkeys("‘’“”„«»'\"`"), **dict.fromkeys("–—−", "-")})
_TALLY = re.compile(r"[(（\[]\d{0,3}[)）\]]")
_DIGEST_IN_NAME = re.compile(r"_\w{0,2}[\da-f]{32}")
_CONTRIBUTORS = re.compile(r"contributors?\b|mitwirkende|contributeurs|colaboradores|贡献者|貢献者|기여자", re.I)


def noise_claims(old: Part, new: Part, in_text: bool, profile: Profile, today: date) -> list[Claim]:
    if old.place != new.place and old.key == new.key:
        return []
    if old.block.refs != new.block.refs and squeeze(old.text) == squeeze(new.text) and _moved_images(old, new):
        return [Claim(Rule.MOVED_IMAGES, digest("moved images"), profile.share(0.25))]
    if not in_text and _is_commit_note(old) and _is_commit_note(new):
        return [Claim(Rule.STAMP)]
    if _refs(old) != _refs(new):
        return []
    if _in_listing(new):
        ran_again = clocks.without_output(old.block.text).split() == clocks.without_output(new.block.text).split()
        return [Claim(Rule.OUTPUT)] if ran_again else []
    before, after = _typeset(old.text), _typeset(new.text)
    is_retyped = str(old.block).lower() != str(new.block).lower()
    if is_retyped and squeeze(before) == squeeze(after) and old.block.code == new.block.code:
        return [Claim(Rule.TYPOGRAPHY, digest("typography"), profile.many)]
    if max(len(before), len(after)) > _LINE or squeeze(before) == squeeze(after):
        return []
    if not in_text and _CONTRIBUTORS.search(f"{hints(new)} {before[:20]}") and old.block.element is not None:
        return [Claim(Rule.CONTRIBUTORS, digest("contributors"), 2)]
    is_prose = in_text and is_sentence(after)
    before, after = _without_relative_times(old, before, new, after, is_prose)
    if before == after:
        return [Claim(Rule.RELATIVE_TIME)]
    counters = clocks.NUMBER if clocks.COUNTER_NAME.search(hints(new)) and len(after) < 30 else clocks.COUNTER
    if not is_prose:
        before, after = counters.sub("\3", before), counters.sub("\3", after)
    if before == after or (not in_text and _without_tallies(old) == _without_tallies(new)):
        return [Claim(Rule.COUNTER)]
    if not in_text and (field := field_edit(before, after, today)):
        return [Claim(Rule.NEW_FIELD, digest("field", new.place, field), profile.share(0.25), lasting=False)]
    return stamp_claims(before, after, new, in_text, profile, today)


def _without_tallies(part: Part) -> str:
    """A tag's link may show how many pages it has, in brackets or in an element of its own."""
    element = part.block.element
    if element is None or not any(map(is_internal, part.links)):
        return part.text
    return squeeze(_TALLY.sub("", "".join(text for text in element.itertext() if not text.strip().isdigit())))


def _typeset(text: str) -> str:
    return text.translate(_TYPOGRAPHY).replace("--", "-")


def _in_listing(part: Part) -> bool:
    element = part.block.element
    return element is not None and element.tag == "pre"


def _refs(part: Part) -> list[str]:
    """A build stamp may link to its commit."""
    return [clocks.HASH.sub("", ref) if "/commit" in ref else _typeset(ref) for ref in part.block.refs]


def _is_commit_note(part: Part) -> bool:
    """Such as: Last modified 3 May 2025: Fix a typo (8f9954c)."""
    return any("/commit/" in link for link in part.links) and bool(clocks.UPDATE_LABEL.search(part.text[:20]))


def _moved_images(old: Part, new: Part) -> bool:
    """Each keeps its name, but for its folder, its format, and a digest that it gains or loses."""

    def names(part: Part) -> list[str]:
        return [re.sub(r"^image .*/([^/]{8,})\.\w+$", r"\1", ref) for ref in part.block.refs]

    def bare(part: Part) -> list[str]:
        return [_DIGEST_IN_NAME.sub("", name) for name in names(part)]

    return names(old) in (names(new), bare(new)) or bare(old) == names(new)


def _without_relative_times(old: Part, before: str, new: Part, after: str, is_prose: bool) -> tuple[str, str]:
    for was, now in zip(_time_tags(old), _time_tags(new), strict=False):
        # In any language, a `time` element that names the same moment only spells it differently.
        if was[0] == now[0] and not (clocks.dates_in(was[1]) and clocks.dates_in(now[1])):
            before, after = before.replace(was[1], "\2", 1), after.replace(now[1], "\2", 1)
    if is_prose:
        return before, after
    masked = clocks.RELATIVE_TIME.sub("\2", before), clocks.RELATIVE_TIME.sub("\2", after)
    if masked[0].count("\2") > masked[1].count("\2"):  # "6 days ago" has aged into a date.
        return masked[0], clocks.without_dates(masked[1])
    return masked


def _time_tags(part: Part) -> list[tuple[str, str]]:
    tags = [] if part.block.element is None else part.block.element.iter("time", "relative-time")
    return [(tag.get("datetime", ""), " ".join("".join(tag.itertext()).split())) for tag in tags if tag.get("datetime")]
