"""The work done on every body, in a form that can be handed to another process."""

import sys
from zlib import crc32

from indexwhen.pipelines.items import Examination, Page
from indexwhen.pipelines.outcomes import State
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reading.source import to_source
from indexwhen.pipelines.verdict.walls import likeness, reads_like_404, reads_like_shell, reads_like_wall

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def pack(source: bytes) -> bytes:
    return zstd.compress(source, 1)


def unpack(packed: bytes) -> bytes:
    """A damaged copy reads as an empty page, so the page counts as changed and is stored afresh."""
    try:
        return zstd.decompress(packed)
    except zstd.ZstdError:
        return b""


def examine(page: Page, content_type: str, body: bytes, rules: Rules) -> Examination:
    source = to_source(content_type, body)
    reading = read(page.url, source, rules)
    quick = reading.quick
    if quick == page.quick:
        return Examination(quick, crc32(body), page.fingerprint)
    fingerprint = reading.fingerprint
    is_baseline = page.id and page.state == State.NEW and not page.announce
    return Examination(
        quick,
        crc32(body),
        fingerprint,
        source=pack(source) if fingerprint else b"",
        likeness=0 if is_baseline else likeness(reading),
        noindex=reading.noindex,
        canonical=reading.canonical,
        refresh=reading.refresh,
        unmatched=reading.unmatched,
        problem=reading.problem,
        like_wall=reads_like_wall(reading, source),
        like_shell=reads_like_shell(reading, source),
        like_404=reads_like_404(reading),
        signals=reading.head.signals,
    )
