"""The entries of one sitemap file, whatever its format, and the faults met on the way."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from indexwhen.crawler.sitemaps.limits import MAX_ENTRIES, MAX_ENTRY_MEMORY, MAX_URL_LENGTH, UnreadableSitemap

# Stands in for a character that XML forbids. Dropping one from inside an address would make up another address.
CONTROL = "\x7f"
PADDING = " \t\r\n\xa0\u200b\u3000\ufeff" + CONTROL
ECHO = "<!-- Written by indexwhen sitemap -->"

_PLAIN = re.compile(r"https?://[0-9A-Za-z][!#-;=?-~]*")
_ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*://[^/\s]", re.IGNORECASE)
_GARBLED = re.compile(r"[\x00-\x1f\x7f\ufffd]| https?://")
_RELATIVE = re.compile(r"[\w/.%~][^\s<>\"{}\\]*")
_FILE_NAME = re.compile(r"[^:]+\.(?:html?|php|aspx?|jsp|pdf|xml|txt|gz)", re.IGNORECASE)


class Kind(StrEnum):
    urlset = "urlset"
    index = "index"  # type: ignore[assignment]  # Hides str.index, which nobody calls on a kind.
    text = "text"
    feed = "feed"
    unknown = "unknown"


class Entry(NamedTuple):
    url: str
    lastmod: str | None  # As written, not parsed.


@dataclass(frozen=True)
class Sitemap:
    kind: Kind  # `unknown` when the body is not a sitemap at all.
    entries: list[Entry]  # Pages, or the child sitemaps of an index.
    problem: str | None = None  # Why the file is not whole.
    warnings: tuple[str, ...] = ()  # Slips that were mended, or entries that name no address.
    skipped: int = 0  # Entries that name no address.
    is_echo: bool = False  # Written by `indexwhen sitemap`, and so lists only what earlier runs saw.
    alternates: tuple[str, ...] = ()  # The translations that its entries name, each once.


class EntryCollector:
    """Collects a file's entries as they are read."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.kind = Kind.unknown
        self.entries: list[Entry] = []
        self.alternates: dict[str, None] = {}
        self.skipped = 0
        self.is_echo = False
        self._memory = 0
        self._examples: dict[str, str] = {}

    def add(self, address: str, lastmod: str | None = None) -> None:
        if len(address) > MAX_URL_LENGTH:
            return self.skip(address)
        url = address if _PLAIN.fullmatch(address) else self._mend(address)
        if url is None:
            return self.skip(address)
        self._make_room(len(self.entries), url.__sizeof__() + lastmod.__sizeof__())
        self.entries.append(Entry(url, lastmod))
        return None

    def add_alternate(self, address: str) -> None:
        """Engines take only absolute ones."""
        if (
            address not in self.alternates
            and len(address) <= MAX_URL_LENGTH
            and _ABSOLUTE.match(address)
            and not _GARBLED.search(address)
        ):
            self._make_room(len(self.alternates), address.__sizeof__())
            self.alternates[address] = None

    def skip(self, address: str) -> None:
        self.skipped += 1
        self.warn("entries with no usable address were left out", address)
        if self.skipped > MAX_ENTRIES:
            raise UnreadableSitemap(f"it has more than {MAX_ENTRIES:,} entries")

    def warn(self, fault: str, example: str = "") -> None:
        if not self._examples.get(fault):
            self._examples[fault] = example[:100]

    def finish(self, problem: str | None) -> Sitemap:
        if self.kind is Kind.unknown:
            return Sitemap(self.kind, [], problem)
        if self.skipped and not self.entries:
            problem = problem or "none of its entries has a usable address"
        warnings = (f"{fault}, such as {example!r}" if example else fault for fault, example in self._examples.items())
        return Sitemap(
            self.kind, self.entries, problem, tuple(warnings), self.skipped, self.is_echo, tuple(self.alternates)
        )

    def _make_room(self, count: int, size: int) -> None:
        if count >= MAX_ENTRIES:
            raise UnreadableSitemap(f"it has more than {MAX_ENTRIES:,} entries")
        self._memory += size
        if self._memory > MAX_ENTRY_MEMORY:
            raise UnreadableSitemap(f"its entries take more than {MAX_ENTRY_MEMORY // 2**20} MB")

    def _mend(self, address: str) -> str | None:
        if _GARBLED.search(address):
            return None
        if _ABSOLUTE.match(address):
            if " " in address:
                self.warn("addresses with spaces were taken as written", address)
            return address
        try:
            url = _resolve(address, self.url, among_prose=self.kind is Kind.text)
        except ValueError:
            return None
        if url is None or not _ABSOLUTE.match(url):
            return None
        self.warn("addresses that are not absolute were completed from the sitemap's own", address)
        return url


def _resolve(address: str, base: str, *, among_prose: bool) -> str | None:
    """Complete a relative address, unless it could as well be another host or a stray word such as `None`."""
    if not _RELATIVE.fullmatch(address):
        return None
    if address.startswith(("/", "./", "../")):
        return urljoin(base, address)
    site = urlsplit(base)
    first, slash, rest = address.partition("?")[0].partition("/")
    if first.lower().removeprefix("www.") == site.netloc.lower().removeprefix("www."):
        return f"{site.scheme}://{address}"
    if among_prose:  # A line such as `N/A` has no <loc> around it to say that it is meant as an address.
        return None
    is_folder = slash and "." not in first and ":" not in first and not rest.startswith("/")
    return urljoin(base, address) if is_folder or _FILE_NAME.fullmatch(first) else None
