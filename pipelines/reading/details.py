"""What counts in a content region besides its words: where links lead, what is shown, and the spelling of code."""

import re
from functools import cached_property
from hashlib import sha256

from lxml.etree import _Element as Element

from indexwhen.pipelines.reading.addresses import asset, decode_email, target
from indexwhen.pipelines.reading.structure import drop, text_of

MEDIA = ("img", "iframe", "video", "audio", "source", "embed")
CELLS = ("td", "th")
CODE = ("pre", "code", "kbd", "samp", "tt")

_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-cfsrc", "data-lazy", "src")
_PAGER = re.compile(r"(/(?!/)(?:.*[/?&])?paged?[/=])\d+")
_WORD = re.compile(r"[^\W_]")


class Details:
    def __init__(self, url: str, base: str, title: str) -> None:
        self.url, self.base, self.title = url, base, title
        self.folder = base[: base.partition("?")[0].rfind("/") + 1]  # Shared by many pages, so a better cache key.
        self.refs: dict[Element, tuple[str, ...]] = {}  # "link TARGET", "image SOURCE" and "alt TEXT".
        self.code: dict[Element, str] = {}  # The part of an element's text that must be spelt exactly.

    def gather(self, region: Element) -> None:
        """Links that are no content are taken out of the region."""
        for element in list(region.iter("a", *MEDIA)):
            if refs := self._link(element) if element.tag == "a" else self._media(element):
                self.refs[element] = refs
        self._spelling(region)
        for button in region.iter("input"):
            if button.get("type") in ("submit", "button"):
                button.tag, button.text = "button", button.get("value")
        for cell in region.iter(*CELLS):
            _set_apart(cell)

    def _spelling(self, region: Element) -> None:
        """Capitals count in code. In a listing, a space can matter as much."""
        nested: set[Element] = set()
        for element in region.iter(*CODE):
            if element in nested:
                continue
            if len(element):
                nested.update(element.iterdescendants(*CODE))
            if element.tag == "pre":
                for line in element.iterdescendants("br", "div", "li"):
                    line.tail = f"\n{line.tail or ''}"
                self.code[element] = " ".join(text_of(element).split())
            elif not (text := text_of(element)).islower():
                self.code[element] = "".join(filter(str.isupper, text))

    @cached_property
    def _here(self) -> str:
        return target(self.base, self.url)

    def _link(self, element: Element) -> tuple[str, ...]:
        href, anchored, fragment = element.get("href", "").partition("#")
        if "/cdn-cgi/" in href:
            if "email-protection" not in href:
                drop(element)
                return ()
            href, fragment = f"mailto:{decode_email(fragment)}", ""
        leads_to = href and target(self.base if href[0] == "?" else self.folder, href)
        if anchored and (not href or leads_to == self._here):
            # Heading ids are regenerated, and the # or ¶ beside a heading is the theme's.
            if not _WORD.search(text_of(element)) and not (len(element) and element.find(".//img") is not None):
                drop(element)
            return ()
        if "page" in leads_to and (pager := _PAGER.fullmatch(leads_to)):
            # A pager is navigation, and grows with the site.
            if text_of(element).strip().isdigit():
                drop(element)
                return ()
            leads_to = pager[1]
        return (f"link {leads_to}#{fragment}" if fragment else f"link {leads_to}",) if leads_to else ()

    def _media(self, element: Element) -> tuple[str, ...]:
        is_tracker = element.get("width") in ("0", "1")
        if is_tracker or (element.tag == "source" and element.get("src") is None):
            return ()
        refs = []
        sources = [each for name in _LAZY_SOURCES if (each := element.get(name, "").strip())]
        sources += (element.get("data-srcset") or element.get("srcset", "")).split()[:1]
        if address := next((each for each in sources if not each.startswith("data:")), None):
            refs.append(f"image {asset(self.folder, address.removesuffix(','))}")
        elif sources and len(sources[0]) > 2000:  # Shorter inline images are placeholders and icons.
            refs.append(f"image inline {sha256(sources[0].encode()).hexdigest()[:12]}")
        alt = " ".join(element.get("alt", "").split())
        if not self.title.startswith(alt):  # Themes put the page's title there, or nothing, as they please.
            refs.append(f"alt {alt}")
        return tuple(refs)


def _set_apart(cell: Element) -> None:
    """Cells of 1 and 23 are not cells of 12 and 3, and a tick that moves to an empty column has changed."""
    last = next(reversed(cell), None)
    text = (cell.text if last is None else last.tail or last.text) or ""
    if text.rstrip()[-1:].isdigit():
        cell.tail = "|"
    elif last is None and not text.strip() and (before := cell.getprevious()) is not None and text_of(before).strip():
        cell.text = "–"
