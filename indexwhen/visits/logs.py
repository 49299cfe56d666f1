"""Read an access log in blocks, and parse in full only the lines in which a crawler may ask for an announced page."""

import bz2
import gzip
import lzma
import re
import sys
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, getincrementaldecoder
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from io import BufferedReader
from itertools import compress, pairwise
from operator import itemgetter, not_
from typing import Any

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.visits.crawlers import claimed_engine
from indexwhen.visits.envelopes import inner_lines
from indexwhen.visits.hit import MISREAD, Hit, Layout
from indexwhen.visits.named_fields import USUAL_COLUMNS, columns_layout, heading_names, json_layout, pairs_layout
from indexwhen.visits.plain_fields import PlainFields

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError)
LONGEST_LINE = 1 << 17

_BLOCK = 1 << 17
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
}
_MOST_LAYOUTS, _MOST_ENVELOPES = 16, 3
_LONGEST_SAMPLE = 20_000  # Of a line from which a layout is learnt.
_NAMES_AGENT = re.compile(r'(?:gent\)?|original|"ua)": ?[\["{]', re.I)  # Spares an envelope the search.
_FIELDS = "#Fields:"


class AccessLog:
    """Layouts are learnt from the lines, and may be mixed. Requests for other `paths` may be passed over."""

    def __init__(self, paths: Container[str]) -> None:
        self._paths = paths
        self.readable = self.unreadable = 0
        self.latest = 0.0  # The time of its last line, or near it.
        self.days = set[int]()  # Of which it has a line, counted in UTC from 1970.
        self._heading = USUAL_COLUMNS
        self._layouts: list[Layout] = []  # The last to fit comes first.

    def claims(self, stream: BufferedReader) -> Iterator[tuple[str, Hit]]:
        """Each request that claims to be an engine's, with that engine. It may raise one of `DAMAGE`."""
        for lines in _blocks(stream):
            if heading_names(lines[0]) and (heading := lines.pop(0)) != self._heading:
                self._heading, self._layouts = heading, []
            yield from self._claims_in(lines, _MOST_ENVELOPES)

    def _claims_in(self, lines: list[str], envelopes: int) -> Iterator[tuple[str, Hit]]:
        claiming: list[str] = []
        others, inner = lines, []
        if last := next(filter(None, map(self._parse, reversed(lines[-20:]))), None):
            self.latest = max(self.latest, last.at)
            claiming, others = self._glance(lines)
            self._note_days(lines, last)
        others = [line for line in others if line.strip()[:1] not in ("", "#")]
        for line in claiming + others:
            if hit := self._parse(line):
                self.readable += 1
                if engine := claimed_engine(hit.agent):
                    yield engine, hit
            elif envelopes and (unwrapped := inner_lines(line)):
                inner += unwrapped
            else:
                self.unreadable += 1
        if inner:
            yield from self._claims_in(inner, envelopes - 1)

    def _note_days(self, lines: list[str], last: Hit) -> None:
        """Only a block in which the day changes is parsed whole."""
        first = next(filter(None, map(self._parse, lines[:20])), last)
        hits = [last] if first.at // DAY == last.at // DAY else filter(None, map(self._parse, lines))
        self.days.update(int(hit.at // DAY) for hit in hits)

    def _glance(self, lines: list[str]) -> tuple[list[str], list[str]]:
        """The lines that may be visits, and those of another layout. The loops over every line are left to C."""
        glances = list(map(self._layouts[0].glance.match, lines))
        usual, plain_path = list(filter(None, glances)), self._layouts[0].plain_path.match
        claiming = [
            each.string
            for each in compress(usual, map(claimed_engine, map(itemgetter(1), usual)))
            if not (path := plain_path(each.string)) or path[1] in self._paths
        ]
        self.readable += len(usual) - len(claiming)
        return claiming, list(compress(lines, map(not_, glances))) if len(usual) < len(lines) else []

    def _parse(self, line: str) -> Hit | None:
        for each in self._layouts:
            try:
                hit = each.parse(line)
            except MISREAD:
                continue
            if each is not self._layouts[0]:
                self._layouts.sort(key=lambda other: other is not each)
            return hit
        return self._learn(line) if "/" in line and len(line) <= _LONGEST_SAMPLE else None

    def _learn(self, line: str) -> Hit | None:
        ways: list[Callable[[str], Layout]] = [json_layout] if '{"' in line and _NAMES_AGENT.search(line) else []
        if not (line.startswith(("{", "[{")) or inner_lines(line)):
            ways += [lambda line: columns_layout(line, self._heading), pairs_layout, PlainFields]
        for learn in ways:
            with suppress(*MISREAD):
                hit = (layout := learn(line)).parse(line)
                self._layouts = [layout, *self._layouts[: _MOST_LAYOUTS - 1]]
                return hit
        return None


def _blocks(stream: BufferedReader) -> Iterator[list[str]]:
    """Whole lines, of which only the first may be a heading. What came before any damage is given first."""
    start = stream.peek(8)
    unpack = next((unpack for magic, unpack in _UNPACKERS.items() if start.startswith(magic)), None)
    data = unpack(stream) if unpack else stream
    encoding = "utf-16" if data.peek(2).startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
    decoder = getincrementaldecoder(encoding)("replace")
    rest = ""
    while chunk := data.read1(_BLOCK):
        if "\r" in (text := decoder.decode(chunk)):
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = text.split("\n")
        lines[0] = rest[:LONGEST_LINE] + lines[0]
        rest = lines.pop()
        has_heading = "#" in text and _FIELDS in text
        starts = [place for place, line in enumerate(lines) if line.startswith(_FIELDS)] if has_heading else []
        yield from (lines[start:end] for start, end in pairwise([0, *starts, len(lines)]) if start < end)
    yield [rest + decoder.decode(b"", final=True)]
