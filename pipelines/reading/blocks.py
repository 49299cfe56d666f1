"""A content region as one block, or as many: its paragraphs, headings, cells and list items, in order."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple
from unicodedata import normalize

from lxml import etree
from lxml.etree import _Element as Element

from indexwhen.pipelines.reading.details import CELLS, CODE, MEDIA, Details
from indexwhen.pipelines.reading.structure import text_of

_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details", "div", "dl"),
    *("dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header"),
    *("legend", "li", "main", "ol", "option", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
_GAPS = {"br": "\n", **dict.fromkeys(MEDIA, " ")}
_UNSEEN = re.compile(r"[\s\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_URL_IN_TEXT = re.compile(r"://[!-~]+")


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
    text = text.encode().translate(None, b" \t\n\r\f\v").replace(b"\xc2\xa0", b"").decode()  # The usual, in bulk.
    text = normalize("NFKC", text)
    return (text if text.isprintable() and " " not in text else _UNSEEN.sub("", text)).lower()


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


def as_one(regions: list[Element], details: Details) -> Block:
    """All that the fingerprint needs, and several times quicker to get than the blocks."""
    refs = tuple(chain.from_iterable(details.refs.values()))
    return Block("".join(map(text_of, regions)).strip(), refs, "".join(details.code.values()))


def blocks_of(region: Element, details: Details) -> Iterator[Block]:
    """Text gathers until a block element starts or ends. Code is taken whole, so a listing is one block."""
    texts: list[str] = []
    refs: list[str] = []
    owners, code, linked, links = [region], "", 0, 0
    walker = etree.iterwalk(region, events=("start", "end"))
    for event, element in walker:
        tag, starts = str(element.tag), event == "start"
        if tag in _BLOCKS or element is region:
            if texts or (refs and not starts):  # A link's target waits for the first text inside it.
                if (whole := "".join(texts).strip()) or refs:
                    yield Block(whole, tuple(refs), code, linked, owners[-1])
                texts, refs, code, linked = [], [], "", 0
            owners.append(element) if starts else owners.pop()
        elif tag == "a":
            links += 1 if starts else -1
        if not starts:
            # A style sheet may set apart elements that touch, such as the fields of a byline.
            text = None if tag in CELLS else element.tail or (" " if element.getnext() is not None else None)
        elif tag in CODE:
            walker.skip_subtree()
            text, code = text_of(element), code + details.code.get(element, "")
            refs += [ref for each in element.iter("a", *MEDIA) for ref in details.refs.get(each, ())]
        else:
            texts += _GAPS.get(tag, "")
            text = element.text
            refs += details.refs.get(element, ())
        if text and (texts or not text.isspace()):
            texts.append(text)
            linked += links and len(text)
