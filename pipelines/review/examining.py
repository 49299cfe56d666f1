"""The work done on every body, in a form that can be handed to another process."""

import pickle
import sys
from dataclasses import replace
from zlib import crc32

from indexwhen.pipelines.items import Examination, Page
from indexwhen.pipelines.links.traits import traits_of
from indexwhen.pipelines.reading.page import Reading, read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reading.source import FILE, to_source
from indexwhen.pipelines.values.outcomes import State
from indexwhen.pipelines.verdict.edits import compare
from indexwhen.pipelines.verdict.evidence import Comparison
from indexwhen.pipelines.verdict.profile import Profile, facts_of
from indexwhen.pipelines.verdict.volatile import Mark
from indexwhen.pipelines.verdict.walls import likeness, reads_like_404, reads_like_shell, reads_like_wall

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Accepted = tuple[bytes, list[Mark], bytearray]  # A page's stored source and volatile places, and the site's profile.

_OTHER_FILE = f"<pre>{FILE}".encode()

_gained: set[str] = set()  # What the last page that was compared had gained, if nothing else of it changed.
_thawed: list[tuple[bytearray, Profile]] = []  # A profile is large, and the same for every page of a run.


def pack(source: bytes) -> bytes:
    return zstd.compress(source, 1)


def unpack(packed: bytes) -> bytes:
    """A damaged copy reads as an empty page, so the page counts as changed and is stored afresh."""
    try:
        return zstd.decompress(packed)
    except zstd.ZstdError:
        return b""


def examine(page: Page, content_type: str, body: bytes, rules: Rules, accepted: Accepted | None = None) -> Examination:
    """With `accepted`, a page that differs is also compared, which spares reading it a second time."""
    source = to_source(content_type, body)
    reading = read(page.url, source, rules, with_links=page.reads_links)
    quick = reading.quick
    links = reading.links if page.reads_links and not source.startswith(_OTHER_FILE) else None
    if quick == page.quick:
        return Examination(quick, crc32(body), page.fingerprint, links=links)
    fingerprint = reading.fingerprint
    is_baseline = page.id and page.state == State.NEW and not page.announce
    is_edited = fingerprint not in (None, page.fingerprint)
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
        comparison=pickle.dumps(_compare(reading, *accepted, page.fingerprint)) if accepted and is_edited else b"",
        links=links,
        traits=traits_of(reading) if links and fingerprint else None,
    )


def stored_facts(url: str, source: bytes, rules: Rules) -> frozenset[int]:
    return facts_of(read(url, unpack(source), rules))


def compare_stored(url: str, new: bytes, rules: Rules, old: bytes, marks: list[Mark], profile: bytearray) -> Comparison:
    return _compare(read(url, unpack(new), rules), old, marks, profile)


def _compare(now: Reading, old: bytes, marks: list[Mark], profile: bytearray, known: str | None = None) -> Comparison:
    """`known` is the fingerprint of `old`. If the page has it once the last page's new blocks are gone, `old` is not read."""
    was = now.without(_gained) if _gained and known else None
    if was is None or was.fingerprint != known:
        was = read(now.url, unpack(old), now.rules)
        _note_gains(was, now)
    if now.rules.selectors and was.problem:  # New selectors, written for new markup.
        rules = replace(now.rules, selectors=())
        was, now = read(now.url, unpack(old), rules), read(now.url, now.source, rules)
    if not _thawed or _thawed[0][0] != profile:
        _thawed[:] = [(profile, pickle.loads(profile))]
    return compare(was, now, _thawed[0][1], marks)


def _note_gains(was: Reading, now: Reading) -> None:
    old, new = ({(block.place, block.key) for block in each.all_blocks} for each in (was, now))
    _gained.clear()
    _gained.update(key for _, key in (new - old if old <= new else ()))
