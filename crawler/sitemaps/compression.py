"""Gzip, judged by its magic bytes: a .gz address may hold plain XML, and a plain one gzip."""

import zlib
from io import BytesIO
from typing import NamedTuple

from indexwhen.crawler.sitemaps.limits import CHUNK, MAX_BYTES, MAX_ENTRIES, MAX_GZIP_LAYERS

_MAGIC = b"\x1f\x8b"
_STEP = 4096  # Deflate expands about a thousandfold at most, so one step overshoots the cap by 4 MB at most.
_TOO_LARGE = f"it is larger than {MAX_BYTES // 2**20} MB when expanded"


class Expanded(NamedTuple):
    data: bytes
    problem: str | None  # When set, `data` is only the start of the file, and may be empty.


def expand(body: bytes) -> Expanded:
    """Undo every layer of gzip. Of a file over the size limit, only enough is kept to tell its format."""
    if len(body) > MAX_BYTES:
        return Expanded(b"" if body.startswith(_MAGIC) else body[:CHUNK], _TOO_LARGE)
    problem = None
    for _ in range(MAX_GZIP_LAYERS):
        if body.startswith(_MAGIC):
            body, damage = _gunzip(body)
            problem = problem or damage
    if body.startswith(_MAGIC):
        return Expanded(b"", f"it is gzipped more than {MAX_GZIP_LAYERS} times over")
    return Expanded(body, problem)


def _gunzip(body: bytes) -> Expanded:
    output = BytesIO()
    position = 0
    # A generator that appends to a gzip file starts a new member each time, at worst one for each entry.
    for _ in range(MAX_ENTRIES):
        member = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
        while not member.eof:
            step = body[position : position + _STEP]
            if not step:
                return Expanded(output.getvalue(), "its gzip data is cut off")
            try:
                output.write(member.decompress(step))
            except zlib.error:
                # Damage shows late, so what came out before it may hold addresses that were never written.
                return Expanded(b"", "its gzip data is damaged")
            if output.tell() > MAX_BYTES:
                output.truncate(CHUNK)
                return Expanded(output.getvalue(), _TOO_LARGE)
            position += len(step) - len(member.unused_data)
        if not body.startswith(_MAGIC[:1], position):
            return Expanded(output.getvalue(), None)
    return Expanded(output.getvalue(), f"its gzip data has more than {MAX_ENTRIES:,} parts")
