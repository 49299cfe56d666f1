"""Change the dates in a sitemap's text. All else stays as it was, but for slips that make it invalid XML."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from w3lib.encoding import html_encoding

from indexwhen.crawler.sitemaps.entries import PADDING
from indexwhen.crawler.sitemaps.limits import CHUNK, UnreadableSitemap
from indexwhen.crawler.sitemaps.reader import read_sitemap
from indexwhen.lastmod.seal import SEAL, seal
from indexwhen.pipelines.running.audit_log import timestamp
from indexwhen.pipelines.values.site import normal_url

_OPAQUE = r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
_TAG = re.compile(rf"""{_OPAQUE}|<(/?)([^\s/>!]++)(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""", re.S)
_BARE_AMPERSAND = re.compile(rf"({_OPAQUE})|&(?!#?\w+;)", re.S)
_ENCODING = re.compile(r"""\A(<\?xml[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*""", re.I)


@dataclass
class _Entry:
    prefix: str  # Of its tag, with the colon.
    locs: list[slice] = field(default_factory=list)
    lastmods: list[slice] = field(default_factory=list)


def rewrite(data: bytes, url: str, date_of: Callable[[str], int | None]) -> bytes:
    """`data` is the XML sitemap or index at `url`. Raises `UnreadableSitemap` if it cannot be made valid."""
    text = _well_formed(data)
    root = next(tag.start() for tag in _TAG.finditer(text) if tag[2])
    pieces: list[str] = []
    position, dates = root, []
    for entry in _entries(text):
        if len(entry.locs) > 1:
            raise UnreadableSitemap("it has an entry with more than one <loc>")
        if not entry.locs:
            continue
        address = _address(text[entry.locs[0]], url)
        moment = date_of(address) if address else None
        dates.append(date := None if moment is None else timestamp(moment))
        for place, replacement in _edits(text, entry, date):
            pieces += text[position : place.start], replacement
            position = place.stop
    return "".join([SEAL.sub("", text[:root]), seal(dates), "\n", *pieces, text[position:]]).encode()


def mended(data: bytes, errors: str = "strict") -> str:
    """The text, declared as UTF-8 and with no bare ampersand."""
    text = _ENCODING.sub(r"\1UTF-8", data.decode(html_encoding(None, data[:CHUNK].lstrip()), errors).lstrip(PADDING))
    return _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text) if "&" in text else text


def _well_formed(data: bytes) -> str:
    """Engines are stricter than our reader, so what is written must be XML, in UTF-8."""
    try:
        expat.ParserCreate("utf-8").Parse(text := mended(data), True)
    except UnicodeDecodeError as error:
        raise UnreadableSitemap(f"it is not valid {error.encoding}, at byte {error.start:,}") from None
    except expat.ExpatError as error:
        raise UnreadableSitemap(f"it is not valid XML ({error})") from None
    return text


def _entries(text: str) -> Iterator[_Entry]:
    """Where each entry's own <loc> and <lastmod> stand. Those of an image or a video lie deeper."""
    depth, start, entry = 0, 0, _Entry("")
    for tag in _TAG.finditer(text):
        closes, name = tag.groups()
        if not name:
            continue
        if not closes:
            depth += 1
            if depth == 2:
                entry = _Entry(name[: name.rfind(":") + 1])
            elif depth == 3:
                start = tag.start()
        if closes or tag[0].endswith("/>"):
            if depth == 3 and (own := name.removeprefix(entry.prefix).lower()) in ("loc", "lastmod"):
                (entry.locs if own == "loc" else entry.lastmods).append(slice(start, tag.end()))
            elif depth == 2:
                yield entry
            depth -= 1


def _address(loc: str, url: str) -> str | None:
    written = loc[loc.find(">") + 1 : loc.rfind("<")]
    if written.startswith("http") and not re.search(r"[^!-~]|[&<]", written):
        return normal_url(written)
    entries = read_sitemap(f"<urlset><url><loc>{written}</loc></url></urlset>".encode(), url).entries
    return normal_url(entries[0].url) if entries else None


def _edits(text: str, entry: _Entry, date: str | None) -> Iterator[tuple[slice, str]]:
    """Each stretch of the text, in order, with what replaces it."""
    element = f"<{entry.prefix}lastmod>{date}</{entry.prefix}lastmod>"
    loc, spare = entry.locs[0], entry.lastmods
    if date and spare:
        yield spare[0], element
        spare = spare[1:]
    elif date:
        yield slice(loc.stop, loc.stop), _indent(text, loc) + element
    for each in spare:
        yield slice(each.start - len(_indent(text, each)), each.stop), ""


def _indent(text: str, element: slice) -> str:
    before = text[text.rfind(">", 0, element.start) + 1 : element.start]
    return before[len(before.rstrip()) :]
