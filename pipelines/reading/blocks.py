"""Walk a content region into blocks: its paragraphs, headings, cells and list items, in order."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple
from unicodedata import normalize

from lxml import etree
from lxml.etree import _Element as Element

from pipelines.reading.addresses import asset, decode_email, target

_LINK, _CODE, _LISTING, _BLOCK, _PLAIN, _MEDIA, _BREAK = range(7)
_ROLES = {
    **dict.fromkeys(("address", "article", "aside", "blockquote", "body", "button", "caption", "center"), _BLOCK),
    **dict.fromkeys(("dd", "details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer"), _BLOCK),
    **dict.fromkeys(("form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "legend", "li", "main", "ol"), _BLOCK),
    **dict.fromkeys(("option", "p", "section", "summary", "table", "td", "th", "tr", "ul"), _BLOCK),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), _CODE),
    **dict.fromkeys(("img", "iframe", "video", "audio", "source", "embed"), _MEDIA),
    "a": _LINK,
    "br": _BREAK,
    "pre": _LISTING,
}
# These only dress text. Merging them away first, in C, halves the walk.
DRESSING = ("span", "em", "strong", "b", "i", "u", "small", "font", "svg", "g", "path", "tbody", "thead")

_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-cfsrc", "data-lazy", "src")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_URL_IN_TEXT = re.compile(r"://[!-~]+")
_PAGER = re.compile(r"(/(?!/)(?:.*[/?&])?paged?[/=])\d+")
_WORD = re.compile(r"[^\W_]")


class Block(NamedTuple):
    text: str
    refs: tuple[str, ...] = ()  # "link TARGET", "image SOURCE" and "alt TEXT".
    code: str = ""  # The part of the text whose letter case counts.
    linked: int = 0  # How much of the text is inside links.
    element: Element | None = None

    def __str__(self) -> str:
        return " ".join([*self.text.split(), *(f"[{ref}]" for ref in self.refs)])


def squeeze(text: str) -> str:
    """Text without its whitespace, letter case and Unicode form."""
    if not text.isascii():
        text = _INVISIBLE.sub("", normalize("NFKC", text))
    return "".join(text.split()).lower()


def essence(blocks: Iterable[Block]) -> str:
    """All that counts in some blocks, spelt the same however the markup divides it."""
    texts: list[str] = []
    exact: list[str] = []
    refs: list[str] = []
    for block in blocks:
        if block.text:
            # Cells of 1 and 23 are not cells of 12 and 3.
            texts.append(
                f"|{block.text}" if texts and block.text[0].isdigit() and texts[-1][-1].isdigit() else block.text
            )
            if "://" in block.text:
                exact += filter(str.isupper, "".join(_URL_IN_TEXT.findall(block.text)))
        exact.append(block.code)
        refs += [squeeze(ref) if ref[0] == "a" else ref for ref in block.refs]
    return "\0".join([squeeze("".join(texts)), normalize("NFKC", "".join(exact)), *refs])


class Walk:
    """One pass over a region. Text gathers until a block element starts or ends."""

    def __init__(self, url: str, base: str, title: str) -> None:
        self.title = title
        self.base = base
        self.folder = base[: base.partition("?")[0].rfind("/") + 1]  # Shared by many pages, so a better cache key.
        self.here = target(base, url)
        self.blocks: list[Block] = []
        self.texts: list[str] = []
        self.refs: list[str] = []
        self.code = ""
        self.linked = 0
        self.depth = [0] * 3  # Open links, code elements and listings, by role.

    def read(self, region: Element, *, spaced: bool) -> list[Block]:
        """With `spaced`, elements that touch are set apart, as a style sheet would set a byline's fields."""
        texts, refs, depth, owners = self.texts, self.refs, self.depth, [region]
        walker = etree.iterwalk(region, events=("start", "end"))
        for event, element in walker:
            role = _ROLES.get(element.tag, _PLAIN)  # type: ignore[arg-type]
            if event == "start":
                if role in (_BLOCK, _LISTING):
                    if texts:
                        self._flush(owners[-1])
                    owners.append(element)
                if role <= _LISTING:
                    depth[role] += 1
                if role == _LINK and not self._link(element):
                    walker.skip_subtree()
                    continue
                if role >= _MEDIA:
                    self._void(element, role)
                text = element.text
            else:
                if role in (_BLOCK, _LISTING):
                    owner = owners.pop()
                    if texts or refs:
                        self._flush(owner)
                if role <= _LISTING:
                    depth[role] -= 1
                text = element.tail if element is not region else None
                if spaced and not (text or depth[_CODE] or depth[_LISTING]) and element.getnext() is not None:
                    text = " "
            if text and (texts or not text.isspace()):
                texts.append(text)
                self.linked += depth[_LINK] and len(text)
                if depth[_CODE] and not text.islower():
                    self.code += "".join(filter(str.isupper, text))
        self._flush(region)
        return self.blocks

    def _flush(self, owner: Element) -> None:
        text = "".join(self.texts).strip()
        if text or self.refs:
            # In a listing, a space can matter as much as a capital.
            code = " ".join(text.split()) if self.depth[_LISTING] else self.code
            self.blocks.append(Block(text, tuple(self.refs), code, self.linked, owner))
        self.texts.clear()
        self.refs.clear()
        self.code, self.linked = "", 0

    def _link(self, element: Element) -> bool:
        """Note where a link leads. False if the link and its text are no content."""
        href, anchored, fragment = element.get("href", "").partition("#")
        if "/cdn-cgi/" in href:
            if "email-protection" not in href:
                return False
            href, fragment = f"mailto:{decode_email(fragment)}", ""
        leads_to = target(self.base if href[:1] == "?" else self.folder, href) if href else self.here
        if leads_to == self.here and (anchored or not href):
            # Heading ids are regenerated, and the # or ¶ beside a heading is the theme's.
            shown = "".join(element.itertext()) if len(element) else element.text or ""
            return not anchored or bool(_WORD.search(shown)) or element.find(".//img") is not None
        if "page" in leads_to and (pager := _PAGER.fullmatch(leads_to)):
            # A pager is navigation, and grows with the site.
            if "".join(element.itertext()).strip().isdigit():
                return False
            leads_to = pager[1]
        if leads_to:
            self.refs.append(f"link {leads_to}#{fragment}" if fragment else f"link {leads_to}")
        return True

    def _void(self, element: Element, role: int) -> None:
        self.texts.append("\n" if role == _BREAK else " ")
        if role == _BREAK or (element.tag == "source" and element.get("src") is None):
            return
        sources = [each for name in _LAZY_SOURCES if (each := element.get(name, "").strip())]
        sources += (element.get("data-srcset") or element.get("srcset", "")).split()[:1]
        if address := next((each for each in sources if not each.startswith("data:")), None):
            if element.get("width") in ("0", "1"):  # A tracking pixel.
                return
            self.refs.append(f"image {asset(self.folder, address.removesuffix(','))}")
        elif sources and len(sources[0]) > 2000:  # Shorter inline images are placeholders and icons.
            self.refs.append(f"image inline {sha256(sources[0].encode()).hexdigest()[:12]}")
        alt = " ".join(element.get("alt", "").split())
        if not self.title.startswith(alt):  # Themes put the page's title there, or nothing, as they please.
            self.refs.append(f"alt {alt}")
