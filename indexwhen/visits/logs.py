"""Read an access log in blocks, and parse in full only the lines in which a crawler may ask for an announced page."""

import bz2
import gzip
import lzma
import re
import sys
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, getincrementaldecoder
from collections.abc import Callable, Container, Iterator
from io import BufferedReader, IncrementalNewlineDecoder
from itertools import compress
from operator import itemgetter, not_
from typing import Any

from indexwhen.visits.crawlers import claimed_engine
from indexwhen.visits.formats import FIXED_FORMATS, MISREAD, CloudFront, Hit, LogFormat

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
_FIELDS = "#Fields:"
_BEFORE_FIELDS = re.compile(f"\n(?={_FIELDS})")


class AccessLog:
    """Formats may be mixed, as when several logs are piped in. Requests for other `paths` may be passed over."""

    def __init__(self, paths: Container[str]) -> None:
        self._paths = paths
        self.readable = self.unreadable = 0
        self.latest = 0.0  # The time of its last line, or near it.
        self._formats: list[LogFormat] = [*FIXED_FORMATS, CloudFront()]  # The last to fit comes first.

    def claims(self, stream: BufferedReader) -> Iterator[tuple[str, Hit]]:
        """Each request that claims to be an engine's, with that engine. It may raise one of `DAMAGE`."""
        for block in _blocks(stream):
            for part in _BEFORE_FIELDS.split(block) if "#" in block and _FIELDS in block else [block]:
                if part.startswith(_FIELDS):
                    columns = CloudFront(part.partition("\n")[0].removeprefix(_FIELDS))
                    self._formats = [columns, *FIXED_FORMATS]
                yield from self._claims_in(part.split("\n"))

    def _claims_in(self, lines: list[str]) -> Iterator[tuple[str, Hit]]:
        if last := next(filter(None, map(self._parse, reversed(lines[-20:]))), None):
            self.latest = max(self.latest, last.at)
        # These loops run for every line, so they are left to C. A glance is trusted only once a line has been parsed.
        glances = list(map(self._formats[0].glance.match, lines)) if last else [None] * len(lines)
        usual, plain_path = list(filter(None, glances)), self._formats[0].plain_path.match
        claiming = [
            each.string
            for each in compress(usual, map(claimed_engine, map(itemgetter(1), usual)))
            if not (path := plain_path(each.string)) or path[1] in self._paths
        ]
        others = [line for line in compress(lines, map(not_, glances)) if line.strip()[:1] not in ("", "#")]
        self.readable += len(usual) + len(others)
        for line in claiming + others:
            if (hit := self._parse(line)) is None:
                self.readable -= 1
                self.unreadable += 1
            elif engine := claimed_engine(hit.agent):
                yield engine, hit

    def _parse(self, line: str) -> Hit | None:
        for each in self._formats:
            try:
                hit = each.parse(line)
            except MISREAD:
                continue
            if each is not self._formats[0]:
                self._formats.sort(key=lambda other: other is not each)
            return hit
        return None


def _blocks(stream: BufferedReader) -> Iterator[str]:
    """Whole lines. What came before any damage is given first."""
    start = stream.peek(8)
    unpack = next((unpack for magic, unpack in _UNPACKERS.items() if start.startswith(magic)), None)
    data = unpack(stream) if unpack else stream
    encoding = "utf-16" if data.peek(2).startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
    decoder = IncrementalNewlineDecoder(getincrementaldecoder(encoding)("replace"), translate=True)
    rest = ""
    while chunk := data.read1(_BLOCK):
        block, _, rest = (rest[:LONGEST_LINE] + decoder.decode(chunk)).rpartition("\n")
        yield block
    yield rest + decoder.decode(b"", final=True)
