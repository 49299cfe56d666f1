"""Which pictures, frames and videos a page shows, however it loads them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import islice

from turbohtml import Document, Element

from indexwhen.pipelines.reading import vocabulary as words
from indexwhen.pipelines.reading.addresses import asset, target
from indexwhen.pipelines.reading.thresholds import INLINE_PICTURE, LINE, STYLED_PICTURES

Ref = tuple[Element, str, str]  # Where it stands, its kind and its value.

STYLED = "data-indexwhen-styled"

_FRAMES = ("iframe", "frame", "amp-iframe")
_MEDIA = (*_FRAMES, "img", "amp-img", "image", "video", "audio", "source", "embed", "object", "model-viewer")
_FACADES = ", ".join(f"[{name}]" for name in (*words.VIDEO_IDS, *words.VIDEO_HOLDERS, "data-id"))
_BACKDROPS = ", ".join(f"[{name}]" for name in (*words.BACKDROPS, "data-bgset", "data-settings", "style*='url('"))
_CSS_ADDRESS = re.compile(r"""url\(\s*['"]?([^'")]+)""")


def mark_styled(document: Document) -> None:
    """Put into the markup the pictures that an inline style sheet gives to it."""
    for selector, address in islice(_styled_pictures(document), STYLED_PICTURES):
        with suppress(ValueError):  # Such as a pseudo-element.
            if element := document.select_one(selector):
                element.attrs[STYLED] = address


def _styled_pictures(document: Document) -> Iterator[tuple[str, str]]:
    for sheet in document.select("style"):
        text = sheet.text
        for found in _CSS_ADDRESS.finditer(text):
            path = found[1].partition("?")[0]
            if words.PICTURE.search(path) and not path.endswith(".svg"):  # Those are a theme's ornaments.
                before = text[max(0, found.start() - 2 * LINE) : found.start()].rpartition("{")[0]
                yield before.rpartition("}")[2].rpartition("{")[2].strip(), found[1]


def facades(body: Element) -> Iterator[Ref]:
    """A facade stands for the frame that a click would load, and its own picture and button are the player's."""
    for element in body.select(_FACADES):
        if element.tag in _MEDIA and element.attr("srcdoc") is None:
            continue
        values = list(filter(None, map(element.attr, words.VIDEO_HOLDERS)))
        video = video_in(" ".join(values).replace("\\/", "/")) or first_of(element, *words.VIDEO_IDS)
        if not video and words.PLAYER_NAME.search(element.attr("class") or ""):
            video = next(filter(words.VIDEO_ID.fullmatch, [element.attr("data-id") or "", *values]), "")
        if video:
            if not element.select_one("h1, h2, h3, h4, p"):
                element.clear()
            yield element, "video", video


def first_of(element: Element, *names: str) -> str:
    return next(filter(None, map(element.attr, names)), "")


def video_in(address: str) -> str:
    return found[1] if "//" in address and (found := words.VIDEO.search(address)) else ""


def media(body: Element, base: str, title: str) -> Iterator[Ref]:
    for element in body.iter_elements(_MEDIA):
        if element.attr("width") in ("0", "1") or element.attr("height") in ("0", "1"):
            continue
        sources = _sources(element)
        address = next((each for each in sources if not each.startswith(("data:", "about:"))), "").removesuffix(",")
        if video := video_in(address):
            yield element, "video", video
            continue
        if address:
            yield element, "image", (asset if element.tag in ("img", "amp-img", "image") else _played)(base, address)
        elif sources and len(sources[0]) > INLINE_PICTURE:
            yield element, "image", f"inline {sha256(sources[0].encode()).hexdigest()[:12]}"
        alt = " ".join((element.attr("alt") or "").split())
        if not title.startswith(alt):  # Themes put the page's title there, or nothing, as they please.
            yield element, "alt", alt
    for element in body.select(_BACKDROPS):
        for address in _backdrops(element):
            if video := video_in(address):
                yield element, "video", video
            elif not address.startswith(("data:", "#")):
                yield element, "image", asset(base, address)


def _backdrops(element: Element) -> Iterator[str]:
    """A page builder keeps the pictures of a slide show in its settings."""
    yield from filter(None, map(element.attr, words.BACKDROPS))
    yield from (element.attr("data-bgset") or "").split()[:1]
    yield from _CSS_ADDRESS.findall(element.attr("style") or "")
    yield from filter(words.PICTURE.search, (element.attr("data-settings") or "").replace("\\/", "/").split('"'))


def _played(base: str, address: str) -> str:
    """A file may be signed or stamped. A player's page is named by all its parameters."""
    is_file = "." in address.partition("?")[0].rpartition("/")[2].removesuffix(".html").removesuffix(".php")
    return (asset if is_file else target)(base, address)


def _sources(element: Element) -> list[str]:
    """Best first. Lazy loaders and consent tools each have their own name for `src`."""
    if element.tag == "source" and element.attr("src") is None:  # One of a picture's sizes, which its <img> stands for.
        return []
    lazy = [name for name in element.attrs if "-src" in name and "set" not in name] if element.tag in _FRAMES else []
    names = (*words.LAZY_SOURCES, *lazy, "src", "data", "href", "xlink:href")
    sources = [each.strip() for each in map(element.attr, names) if each and not each.isspace()]
    sizes: str | None = first_of(element, "data-srcset", "srcset")
    if not (sources or sizes) and (picture := element.closest("picture")) and (first := picture.select_one("[srcset]")):
        sizes = first.attr("srcset")
    return sources + (sizes or "").split()[:1]
