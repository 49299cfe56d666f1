"""The words that an edit removed and added."""

import json
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from os.path import commonprefix

# Chinese, Japanese and Thai have no spaces, so each of their characters is a word. A price or a date is one word.
_SPACELESS = "\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef"
# What a block holds besides its text, as the store spells it. It may have been cut short.
REFERENCE = r"\[(link|image|alt|video|icon|state|struck|offer) ([^\]\n…]*…?)(?:\]|(?<=…)|$)"
_WORD = re.compile(rf"(?:{REFERENCE})|[{_SPACELESS}]|[^\s{_SPACELESS}]+?(?=[.,;:!?\]]*(?:[\s{_SPACELESS}]|$))|\s")


@dataclass(frozen=True)
class Piece:
    kind: str  # same, removed or added
    text: str


@dataclass(frozen=True)
class MarkedEdit:
    place: str
    ignored: str | None  # Why it does not count.
    diff: list[Piece]


def edits_of(stored: str | None, most: int | None = None) -> list[MarkedEdit]:
    """With `most`, only so many of those that count, and of those that do not."""
    edits = json.loads(stored or "[]")
    if most:
        edits = [each for each in edits if not each["ignored"]][:most] + [each for each in edits if each["ignored"]][
            :most
        ]
    return [MarkedEdit(each["place"], each["ignored"], word_diff(each["old"], each["new"])) for each in edits]


def word_diff(old: str, new: str) -> list[Piece]:
    """The pieces that are not added spell `old`, and those that are not removed spell `new`."""
    was, now = ([each[0] for each in _WORD.finditer(text)] for text in (old, new))
    # The ends are set aside, since the matcher passes over frequent words to stay fast.
    start = len(commonprefix([was, now]))
    end = len(commonprefix([was[start:][::-1], now[start:][::-1]]))
    head, tail = was[:start], was[len(was) - end :]
    was, now = was[start : len(was) - end], now[start : len(now) - end]
    pieces = [Piece("same", "".join(head))]
    # As junk, a space cannot anchor a match, which would chop a rewritten sentence into single words.
    for step, i1, i2, j1, j2 in SequenceMatcher(str.isspace, was, now).get_opcodes():
        removed, added = "".join(was[i1:i2]), "".join(now[j1:j2])
        pieces += [Piece("same", removed)] if step == "equal" else [Piece("removed", removed), Piece("added", added)]
    return [piece for piece in (*pieces, Piece("same", "".join(tail))) if piece.text]
