"""XML sitemaps, indexes and feeds, parsed strictly and as a stream.

Every `&` is escaped before the parser sees it. So a bare one is no error, no entity can ever be expanded,
and text comes out still escaped (CDATA too, by that very step), to be unescaped once, here.
"""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from html.entities import html5
from urllib.parse import urljoin
from xml.parsers import expat

from indexwhen.crawler.sitemaps.entries import CONTROL, PADDING, EntryCollector, Kind
from indexwhen.crawler.sitemaps.limits import (
    MAX_DEPTH,
    MAX_NAMES,
    MAX_PIECE,
    MAX_TOKENS,
    MAX_URL_LENGTH,
    UnreadableSitemap,
)

# Root element: the kind of file, its entries' element, and how many elements lie around an entry.
FORMATS = {
    "urlset": (Kind.urlset, "url", 1),
    "sitemapindex": (Kind.index, "sitemap", 1),
    "rss": (Kind.feed, "item", 2),
    "rdf": (Kind.feed, "item", 1),
    "feed": (Kind.feed, "entry", 1),
}
_FEED_DATES = ("updated", "modified", "pubdate", "date", "published", "issued")  # Best first.
_FEED_FIELDS = frozenset({"link", "guid", *_FEED_DATES})
_SITEMAP_FIELDS = frozenset({"loc", "lastmod"})

_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_MASK_CONTROLS = bytes.maketrans(_CONTROLS, CONTROL.encode() * len(_CONTROLS))
# The semicolon is required, or `?x=1&copy=2` would gain a copyright sign.
_REFERENCE = re.compile(r"&(?:#[0-9]{1,10}|#[xX][0-9a-fA-F]{1,8}|[A-Za-z][A-Za-z0-9]{1,31});")
_NOT_XML = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)")


class _RootClosed(Exception):
    pass


class _Names(dict[str, tuple[str, str]]):
    """Each tag's prefix and local name, in lower case."""

    def __missing__(self, tag: str) -> tuple[str, str]:
        prefix, _, name = tag.lower().rpartition(":")
        self[tag] = prefix, name
        return prefix, name


class XmlReader:
    """Reads one root element into a listing. Namespaces are not checked, as sites get them wrong in every way."""

    def __init__(self, root: str, listing: EntryCollector) -> None:
        listing.kind, self._entry_name, self._entry_depth = FORMATS[root]
        self._listing = listing
        self._is_feed = listing.kind is Kind.feed
        self._wanted = _FEED_FIELDS if self._is_feed else _SITEMAP_FIELDS
        self._names = _Names()
        self._open: list[tuple[str, str]] = []
        self._wrappers = 0  # Further root elements that are open inside the first.
        self._bases: list[tuple[int, str]] = []  # Each xml:base in force, with the depth of its element.
        self._in_entry = False
        self._field: str | None = None
        self._text: list[str] = []
        self._fields: dict[str, str] = {}
        self._misplaced = False
        self._end_index = 0
        self._parser = expat.ParserCreate("utf-8")
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end

    def read(self, chunks: Iterator[str], lines_before: int) -> str:
        """Read from the root's start tag to its end tag, and return the rest of that chunk."""
        fed = tokens = 0
        for chunk in chunks:
            raw = chunk.replace("&", "&amp;").replace("\ufffe", CONTROL).replace("\uffff", CONTROL).encode()
            raw = raw.replace(b"<?xml ", b"<?xm_ ")  # A nested file may bring its declaration, which XML forbids there.
            data = raw.translate(_MASK_CONTROLS)
            if data != raw:
                self._listing.warn("it holds control characters, which XML forbids")
            try:
                self._parser.Parse(data)
            except expat.ExpatError as error:
                line = lines_before + error.lineno
                raise UnreadableSitemap(f"its XML is broken at line {line}: {expat.ErrorString(error.code)}") from None
            except _RootClosed:
                return self._finish(data[max(self._end_index - fed, 0) :].decode(errors="replace"))
            fed += len(data)
            tokens += chunk.count("<") + chunk.count("&")
            self._check_limits(fed, tokens)
        raise UnreadableSitemap("it is cut off before its closing tag")

    def _finish(self, rest: str) -> str:
        if self._misplaced:
            raise UnreadableSitemap(f"it has <loc> elements that are not directly inside a <{self._entry_name}> entry")
        return rest

    def _check_limits(self, fed: int, tokens: int) -> None:
        if tokens > MAX_TOKENS:
            raise UnreadableSitemap(f"it has more than {MAX_TOKENS:,} tags and ampersands")
        if len(self._parser.intern) > MAX_NAMES:
            raise UnreadableSitemap(f"it has more than {MAX_NAMES:,} different tag and attribute names")
        if max(fed - self._parser.CurrentByteIndex, sum(map(len, self._text))) > MAX_PIECE:
            raise UnreadableSitemap(f"it has a tag, comment or address longer than {MAX_PIECE // 2**20} MB")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        prefix, name = element = self._names[tag]
        depth = len(self._open)
        if depth == 1 and name == self._open[0][1]:
            return self._start_wrapper(name)
        if "xml:base" in attributes:
            self._bases.append((depth, self._based(self._unescape(attributes["xml:base"]), self._listing.url)))
        if self._field:
            self._text.append(f"{CONTROL}<{name}>")  # Markup inside an address, such as a PHP warning, spoils it.
        if depth == self._entry_depth and name == self._entry_name:
            self._in_entry = True
        elif depth == self._entry_depth + 1 and self._in_entry:
            # The prefix tells a page's <loc> and <link> from <image:loc> and <atom:link>.
            if name in self._wanted and (not prefix or prefix == self._open[-1][0] or name in _FEED_DATES):
                self._start_field(name, attributes)
            elif name == "link" and "hreflang" in attributes and attributes.get("rel", "").lower() == "alternate":
                self._listing.add_alternate(self._based(self._unescape(attributes.get("href", ""))))
        elif depth >= MAX_DEPTH:
            raise UnreadableSitemap(f"its elements are nested more than {MAX_DEPTH} deep")
        elif name == "loc" and not self._is_feed:
            self._misplaced |= prefix in ("", self._open[0][0]) and self._open[-1][1] not in ("image", "video")
        return self._open.append(element)

    def _start_wrapper(self, name: str) -> None:
        self._listing.warn(f"it has a <{name}> inside another")
        self._wrappers += 1
        if self._wrappers >= MAX_DEPTH:
            raise UnreadableSitemap(f"its elements are nested more than {MAX_DEPTH} deep")

    def _based(self, address: str, otherwise: str = "") -> str:
        """Completed by any xml:base. An address that cannot be is spoilt."""
        base = self._bases[-1][1] if self._bases else otherwise
        if not (base and (address or otherwise)) or address.startswith(("http://", "https://")):
            return address
        if len(base) <= MAX_URL_LENGTH and CONTROL not in base:
            with suppress(ValueError):
                return urljoin(base, address)
        return CONTROL

    def _start_field(self, name: str, attributes: dict[str, str]) -> None:
        if name == "link" and "href" in attributes:
            if attributes.get("rel", "alternate") == "alternate":
                self._fields.setdefault(name, self._based(self._unescape(attributes["href"])))
        elif name != "guid" or attributes.get("isPermaLink", "true").lower() == "true":
            self._field = name
            self._parser.CharacterDataHandler = self._text.append

    def _end(self, _tag: str) -> None:
        if self._wrappers and len(self._open) == 1:
            self._wrappers -= 1
            return
        self._open.pop()
        depth = len(self._open)
        if self._field and depth == self._entry_depth + 1:
            self._parser.CharacterDataHandler = None
            text = self._unescape("".join(self._text))
            if self._field == "loc" and "loc" in self._fields:
                self._listing.warn("entries with more than one <loc> were split", text)
                self._end_entry()
            self._fields.setdefault(self._field, self._based(text) if self._field in ("loc", "link") else text)
            self._field = None
            self._text.clear()
        elif self._in_entry and depth == self._entry_depth:
            self._in_entry = False
            self._end_entry()
        elif not depth:
            self._end_index = self._parser.CurrentByteIndex
            raise _RootClosed
        if self._bases and self._bases[-1][0] == depth:
            self._bases.pop()

    def _end_entry(self) -> None:
        fields, self._fields = self._fields, {}
        if self._is_feed:
            guid = fields.get("guid", "")
            address = fields.get("link") or (guid if guid.startswith(("http://", "https://")) else "")
            date = next(filter(None, map(fields.get, _FEED_DATES)), None)
        else:
            address, date = fields.get("loc", ""), fields.get("lastmod") or None
        self._listing.add(address, date)

    def _unescape(self, text: str) -> str:
        if "&" in text:
            if _NOT_XML.search(text):
                self._listing.warn("it has bare ampersands or HTML entities, which XML forbids", text.strip())
            text = _REFERENCE.sub(lambda match: _character(match[0]), text)
        return text.strip(PADDING)


@lru_cache(maxsize=256)
def _character(reference: str) -> str:
    if reference.startswith("&#"):
        return html.unescape(reference) or CONTROL
    return html5.get(reference[1:], reference)
