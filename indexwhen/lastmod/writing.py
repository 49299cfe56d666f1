"""Write a sitemap from the ledger, split at the protocol's limits."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from xml.sax.saxutils import escape

from indexwhen.crawler.sitemaps.listing import ECHO
from indexwhen.lastmod import files
from indexwhen.lastmod.seal import seal
from indexwhen.pipelines.audit import timestamp

Dated = tuple[str, int | None]  # An address and its date.

_FRAME = 300  # Bytes, enough for all that stands around the entries.
_QUOTES = {"'": "&apos;", '"': "&quot;"}


class Part(NamedTuple):
    content: bytes
    date: int | None


def parts(pages: Iterable[Dated]) -> Iterator[Part]:
    batch: list[Dated] = []
    size = _FRAME
    for page in pages:
        length = len(_entry("url", page))
        if len(batch) == files.MAX_URLS or size + length > files.MAX_BYTES:
            yield _document("urlset", "url", batch)
            batch, size = [], _FRAME
        batch.append(page)
        size += length
    yield _document("urlset", "url", batch)


def sitemap_files(pages: Iterable[Dated], out: Path, folder_url: str) -> Iterator[tuple[Path, bytes]]:
    """`out` alone if the pages fit in it. Otherwise it is the index of numbered files beside it, and comes last."""
    compress = partial(files.compressed, suffix=out.suffix)
    rest = parts(pages)
    first = list(islice(rest, 2))
    if len(first) == 1:
        yield out, compress(first[0].content)
        return
    stem, dot, suffixes = out.name.rpartition(".xml") if ".xml" in out.name else (out.stem, out.suffix, "")
    children: list[Dated] = []
    for number, part in enumerate(chain(first, rest), 1):
        child = out.with_name(f"{stem}-{number}{dot}{suffixes}")
        children.append((folder_url + quote(child.name), part.date))
        yield child, compress(part.content)
    yield out, compress(_document("sitemapindex", "sitemap", children).content)


def _document(root: str, tag: str, entries: list[Dated]) -> Part:
    dates = [date for _, date in entries if date]
    lines = (
        f'<?xml version="1.0" encoding="UTF-8"?>\n{ECHO}\n{seal(map(timestamp, dates))}\n',
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n',
        *(_entry(tag, entry) for entry in entries),
        f"</{root}>\n",
    )
    return Part("".join(lines).encode(), max(dates, default=None))


def _entry(tag: str, entry: Dated) -> str:
    url, date = entry
    lastmod = f"<lastmod>{timestamp(date)}</lastmod>" if date else ""
    return f"<{tag}><loc>{escape(url, _QUOTES)}</loc>{lastmod}</{tag}>\n"
