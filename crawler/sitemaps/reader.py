"""Turn the bytes of a sitemap into its entries. The format is judged by the body alone."""

import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO, TextIOWrapper
from itertools import chain

from w3lib.encoding import html_encoding

from indexwhen.crawler.sitemaps.compression import Expanded, expand
from indexwhen.crawler.sitemaps.entries import ECHO, PADDING, Entry, EntryCollector, Kind, Sitemap
from indexwhen.crawler.sitemaps.limits import CHUNK, MAX_PIECE, MAX_TOKENS, UnreadableSitemap
from indexwhen.crawler.sitemaps.markup import FORMATS, XmlReader

__all__ = ["IS_A_PAGE", "Entry", "Expanded", "Kind", "Sitemap", "expand", "read_sitemap"]

IS_A_PAGE = "it is an HTML page"  # As many hosts answer for a file that they do not have.

_COMMENT = r"<!--.*?(?:-->|\Z)"
_FLAGS = re.IGNORECASE | re.DOTALL | re.ASCII
_ROOT = re.compile(rf"{_COMMENT}|<(?:[\w.-]+:)?({'|'.join(FORMATS)}|!doctype html|html|head|body)(?![^\s/>])", _FLAGS)
_MORE_ENTRIES = re.compile(rf"{_COMMENT}|<(?:[\w.-]+:)?(loc|item|entry)[\s>]", _FLAGS)
_PROLOG = re.compile(rf"{_COMMENT}|<\?.*?(?:\?>|\Z)|<!doctype[^<>]*>", _FLAGS)


def read_sitemap(body: bytes, url: str) -> Sitemap:
    """Read the file found at `url`. Any fault is reported in the result, and never raised."""
    data, damage = expand(body)
    listing = EntryCollector(url)
    try:
        _read(_decode(data, listing), listing, is_cut=damage is not None)
    except UnreadableSitemap as error:
        return listing.finish(damage or str(error))
    return listing.finish(damage)


def _decode(data: bytes, listing: EntryCollector) -> Iterator[str]:
    """The text in chunks, with every line ending as a line feed."""
    encoding = html_encoding(None, data[:CHUNK].lstrip())
    if encoding != "utf-8":
        listing.warn(f"it is not UTF-8, and was read as {encoding}")
    try:
        stream = TextIOWrapper(BytesIO(data), encoding, errors="replace")
    except LookupError:
        raise UnreadableSitemap("its character encoding is not supported") from None
    return iter(partial(stream.read, CHUNK), "")


def _read(chunks: Iterator[str], listing: EntryCollector, *, is_cut: bool) -> None:
    head = next(chunks, "")
    if not head.strip(PADDING):
        raise UnreadableSitemap("it is blank")
    root = _find(_ROOT, head)
    if root is None:
        _read_text(chain([head], chunks), listing, is_cut=is_cut)
    elif root[1].lower() in FORMATS:
        _read_xml(root, chunks, listing)
    else:
        raise UnreadableSitemap(IS_A_PAGE)


def _find(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """The first match that is not a comment."""
    return next((match for match in pattern.finditer(text) if match[1]), None)


def _read_xml(root: re.Match[str], chunks: Iterator[str], listing: EntryCollector) -> None:
    before, start = root.string[: root.start()], root.string[root.start() :]
    reader = XmlReader(root[1].lower(), listing)
    listing.is_echo = ECHO in before
    if "<!ENTITY" in before:
        raise UnreadableSitemap("it declares XML entities, which are refused")
    if stray := _PROLOG.sub("", before).strip(PADDING):
        listing.warn("text before the XML was ignored", stray)
    elif before.removeprefix("\ufeff").find("<?xml ") > 0:
        listing.warn("the XML declaration is not at the very start")
    rest = reader.read(chain([start], chunks), lines_before=before.count("\n"))
    after = rest.partition(">")[2] + next(chunks, "")
    if _find(_MORE_ENTRIES, after):
        raise UnreadableSitemap("more entries follow its closing tag")
    if junk := _PROLOG.sub("", after).strip(PADDING):
        listing.warn("text after the XML was ignored", junk)
    if stray and not listing.entries:
        raise UnreadableSitemap("it lists nothing, after what may be an error message")


def _read_text(chunks: Iterator[str], listing: EntryCollector, *, is_cut: bool) -> None:
    listing.kind = Kind.text
    try:
        for line in _lines(chunks, is_cut=is_cut):
            if (address := line.partition(" #")[0].strip(PADDING)) and not address.startswith("#"):
                listing.add(address)
    finally:
        # An error message or a script may have a line that looks like an address, but not most of its lines.
        if len(listing.entries) < max(listing.skipped, 1):
            listing.kind = Kind.unknown
    if listing.kind is Kind.unknown:
        raise UnreadableSitemap("it is not a sitemap, a feed or a list of addresses")


def _lines(chunks: Iterator[str], *, is_cut: bool) -> Iterator[str]:
    last = ""
    count = 0
    for chunk in chunks:
        *lines, last = (last + chunk).split("\n")
        yield from lines
        count += len(lines)
        if count > MAX_TOKENS:
            raise UnreadableSitemap(f"it has more than {MAX_TOKENS:,} lines")
        if len(last) > MAX_PIECE:
            raise UnreadableSitemap(f"it has a line longer than {MAX_PIECE // 2**20} MB")
    if not is_cut:
        yield last
