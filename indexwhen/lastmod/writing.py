"""Write a sitemap from the ledger, split at the protocol's limits."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from xml.sax.saxutils import escape

from indexwhen.crawler.sitemaps.entries import ECHO
from indexwhen.lastmod import files
from indexwhen.lastmod.seal import seal
from indexwhen.pipelines.running.audit_log import timestamp

EXTENSIONS = {
    "xhtml": "http://www.w3.org/1999/xhtml",
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
    "video": "http://www.google.com/schemas/sitemap-video/1.1",
}

_FRAME = 500  # Bytes, enough for all that stands around the entries.
_QUOTES = {"'": "&apos;", '"': "&quot;"}


class DatedEntry(NamedTuple):
    url: str
    date: int | None = None
    extensions: str = ""  # Its hreflang, image and video elements, with the prefixes above.


class SitemapPart(NamedTuple):
    content: bytes
    date: int | None


def parts(pages: Iterable[DatedEntry], mark: str = ECHO) -> Iterator[SitemapPart]:
    """`mark` is the comment that says who wrote the file."""
    batch: list[DatedEntry] = []
    size = _FRAME
    for page in pages:
        length = len(_entry("url", page).encode())
        if len(batch) == files.MAX_URLS or size + length > files.MAX_BYTES:
            yield _document("urlset", "url", batch, mark)
            batch, size = [], _FRAME
        batch.append(page)
        size += length
    yield _document("urlset", "url", batch, mark)


def sitemap_files(
    pages: Iterable[DatedEntry], out: Path, folder_url: str, mark: str = ECHO
) -> Iterator[tuple[Path, bytes]]:
    """`out` alone if the pages fit in it. Otherwise it is the index of numbered files beside it, and comes last."""
    compress = partial(files.compressed, suffix=out.suffix)
    rest = parts(pages, mark)
    first = list(islice(rest, 2))
    if len(first) == 1:
        yield out, compress(first[0].content)
        return
    stem, dot, suffixes = out.name.rpartition(".xml") if ".xml" in out.name else (out.stem, out.suffix, "")
    children: list[DatedEntry] = []
    for number, part in enumerate(chain(first, rest), 1):
        child = out.with_name(f"{stem}-{number}{dot}{suffixes}")
        children.append(DatedEntry(folder_url + quote(child.name), part.date))
        yield child, compress(part.content)
    yield out, compress(_document("sitemapindex", "sitemap", children, mark).content)


def _document(root: str, tag: str, entries: list[DatedEntry], mark: str) -> SitemapPart:
    dates = [entry.date for entry in entries if entry.date]
    used = [prefix for prefix in EXTENSIONS if any(f"<{prefix}:" in entry.extensions for entry in entries)]
    spaces = "".join(f' xmlns:{prefix}="{EXTENSIONS[prefix]}"' for prefix in used)
    lines = (
        f'<?xml version="1.0" encoding="UTF-8"?>\n{mark}\n{seal(map(timestamp, dates))}\n',
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"{spaces}>\n',
        *(_entry(tag, entry) for entry in entries),
        f"</{root}>\n",
    )
    return SitemapPart("".join(lines).encode(), max(dates, default=None))


def _entry(tag: str, entry: DatedEntry) -> str:
    lastmod = f"<lastmod>{timestamp(entry.date)}</lastmod>" if entry.date else ""
    return f"<{tag}><loc>{escape(entry.url, _QUOTES)}</loc>{lastmod}{entry.extensions}</{tag}>\n"
