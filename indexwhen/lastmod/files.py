"""Sitemap files on disk: their compressed twins, and replacing several at once."""

import gzip
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import brotli  # type: ignore[import-untyped]

from indexwhen.pipelines.review.examining import pack
from indexwhen.pipelines.values.errors import IndexwhenError

MAX_BYTES = 52_428_800  # The protocol's limits for one file, before compression.
MAX_URLS = 50_000

# With no time in gzip's header, the same text always gives the same bytes.
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": lambda data: gzip.compress(data, mtime=0),
    ".br": lambda data: brotli.compress(data, quality=6),
    ".zst": pack,
}


def compressed(text: bytes, suffix: str) -> bytes:
    return _COMPRESSORS.get(suffix, bytes)(text)


def twins(file: Path) -> Iterator[Path]:
    """The same file in other compressions, which a server may send in its place."""
    plain = file.with_suffix("") if file.suffix in _COMPRESSORS else file
    family = (plain.with_name(plain.name + suffix) for suffix in ("", *_COMPRESSORS))
    return (each for each in family if each != file and each.is_file())


def read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise IndexwhenError(f"{file} cannot be read: {error.strerror}.") from None


def replace_all(contents: Iterable[tuple[Path, bytes]], *, dry_run: bool = False) -> list[Path]:
    """Write every file aside, and only then move them into place. Returns those that differed."""
    drafts: dict[Path, Path] = {}
    file = Path()
    try:
        for file, content in contents:
            if not (file.is_file() and file.read_bytes() == content):
                drafts[file] = file.with_name(f".{file.name}.indexwhen")
                if not dry_run:
                    _write(drafts[file], content, like=file)
        for file, draft in () if dry_run else drafts.items():
            draft.replace(file)
    except OSError as error:
        raise IndexwhenError(f"{file} cannot be written: {error.strerror}.") from None
    finally:
        for draft in () if dry_run else drafts.values():
            with suppress(OSError):
                draft.unlink()
    return list(drafts)


def _write(draft: Path, content: bytes, like: Path) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.unlink(missing_ok=True)
    with draft.open("xb") as opened:
        opened.write(content)
        opened.flush()
        os.fsync(opened.fileno())
    if like.exists():
        shutil.copymode(like, draft)
