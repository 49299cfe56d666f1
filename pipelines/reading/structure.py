"""Parse a page, and take out what its markup says is not its content."""

import re

from lxml import etree
from lxml.etree import _Element as Element

from indexwhen.pipelines.errors import Unreadable
from indexwhen.pipelines.reading.addresses import decode_email
from indexwhen.pipelines.reading.commerce import PRICE, STOCK

MAX_TAGS = 600_000  # The one-page HTML standard has fewer; more would take over 200 MB to parse.
MAX_DEPTH = 2048  # libxml2's own limit. Browsers stop nesting at 512.

_NEVER_SEEN = ("script", "style", "title", "template", "noscript", "nav", "dialog", "defs", "desc", "datalist")
_FURNITURE_ROLES = {"navigation", "search", "dialog", "alertdialog", "menu", "menubar", "tooltip"}
_ROLE_TAGS = {"banner": "header", "contentinfo": "footer", "complementary": "aside"}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_FOLDED = re.compile(r"\btabs?\b|tabpanel|tab_|accordion|collaps|answer|faq|spoiler|toggle|until-found|^S:", re.I)
_CALLOUT = re.compile(r"note|\btip|warning|caution|callout|admonition|\binfo|alert|important|content|-aside--", re.I)
_READER_ONLY = re.compile(r"sr-only|visually-?hidden|screen-reader-(?:text|only)")
_PROSE = {"p", "pre", "h2", "h3", "h4", "ul", "ol", "table", "blockquote", "figure"}

# Each attribute, with what the source must hold for a search to be worth it.
_WITH = {
    name: (re.compile(sign.encode()), etree.XPath(f".//@{name}"))
    for name, sign in {
        "hidden": "hidden(?<!aria-hidden)",
        "style": r"style\s*=",
        "role": r"""role\s*=(?!["']?(?:main|img|note|button|presentation|doc-))""",
        "aria-controls": "aria-controls",
        "data-cfemail": "data-cfemail",
    }.items()
}
_CLASSED = etree.XPath(".//@class[contains(., $name)]")


def parse(html: bytes) -> Element:
    if len(html) > MAX_TAGS and html.count(b"<") > MAX_TAGS:
        raise Unreadable(f"it has more than {MAX_TAGS:,} tags")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root = etree.fromstring(b"<html>" + html, parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise Unreadable(f"its elements nest more than {MAX_DEPTH:,} deep")
    return root


def drop(element: Element) -> None:
    """Empty an element. The text that follows it is its parent's, and stays."""
    element.clear(keep_tail=True)
    element.tag = "span"


def prune(region: Element, html: bytes) -> None:
    """Leave out navigation, sidebars, footers and what is hidden. `html` spares the searches that must fail."""
    for element in _having(region, html, "role"):
        role = element.get("role", "")
        if role in _FURNITURE_ROLES:
            drop(element)
        elif role in _ROLE_TAGS:
            element.tag = _ROLE_TAGS[role]
    for element in list(region.iterdescendants("header", "footer", "aside", "figcaption")):
        if _is_furniture(element):
            drop(element)
    etree.strip_elements(region, *_NEVER_SEEN, with_tail=False)
    _drop_hidden(region, html)
    for element in _having(region, html, "data-cfemail"):
        address = decode_email(element.get("data-cfemail", ""))
        drop(element)
        element.text = address


def _having(region: Element, html: bytes, attribute: str) -> list[Element]:
    sign, find = _WITH[attribute]
    return _owners(region, find(region)) if sign.search(html) else []


def _owners(region: Element, attributes: list["etree._ElementUnicodeResult[Element]"]) -> list[Element]:
    return [owner for each in attributes if (owner := each.getparent()) is not None and owner is not region]


def _drop_hidden(region: Element, html: bytes) -> None:
    hidden = _having(region, html, "hidden")
    hidden += [each for each in _having(region, html, "style") if _HIDING_STYLE.search(each.get("style", ""))]
    if hidden:
        opened = {each.get("aria-controls") for each in _having(region, html, "aria-controls")}
        for element in hidden:
            if element.get("id", "") not in opened and not _is_folded(element):
                drop(element)
    for word in ("sr-only", "visually", "screen-reader"):
        if word.encode() in html:
            for element in _owners(region, _CLASSED(region, name=word)):
                # Tailwind's not-sr-only shows it again on a wider screen, and md:sr-only hides it only there.
                classes = list(filter(_READER_ONLY.search, element.get("class", "").split()))
                if classes and not any("not-" in each or ":" in each for each in classes):
                    drop(element)


def _is_folded(element: Element) -> bool:
    """A closed tab or answer is one click from being read; a hidden wrapper around the page is a loading screen."""
    names = (element.get(name, "") for name in ("role", "class", "id", "hidden"))
    return any(map(_FOLDED.search, names)) or element.tag in ("body", "main") or element.find(".//h1") is not None


def _is_furniture(element: Element) -> bool:
    parent = element.getparent()
    if parent is None or element.find(".//h1") is not None:
        return False
    if element.tag == "figcaption":  # Themes turn captions made from alt text on and off.
        image = parent.find(".//img")
        return image is not None and image.get("alt", "").split() == text_of(element).split()
    owned = next(element.iterancestors("main", "article", "section", "blockquote", "figure", "li"), None)
    if element.tag == "header":
        return owned is None and (parent.tag == "body" or element.find(".//nav") is not None)
    if owned is not None and (owned.tag in ("blockquote", "figure") or _holds_offer(element)):
        return False
    return element.tag == "footer" or not _is_callout(element, is_owned=owned is not None)


def _holds_offer(element: Element) -> bool:
    text = text_of(element)
    return bool(PRICE.search(text) or (len(text) < 200 and STOCK.search(text)))


def _is_callout(aside: Element, *, is_owned: bool) -> bool:
    """A note or a box of facts. Should it be furniture after all, the rest of the site will show that."""
    if _CALLOUT.search(f"{aside.get('class', '')} {aside.get('role', '')}"):
        return True
    beside = [each is not None and each.tag in _PROSE for each in (aside.getprevious(), aside.getnext())]
    linked = sum(len(text_of(link).strip()) for link in aside.iter("a"))
    return all(beside) or (is_owned and linked * 4 < len("".join(text_of(aside).split())) and not _is_contents(aside))


def _is_contents(aside: Element) -> bool:
    return aside.find(".//nav") is not None or any(link.get("href", "").find("#") >= 0 for link in aside.iter("a"))


def text_of(element: Element) -> str:
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)
