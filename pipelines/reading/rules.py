"""What decides how a page is read, besides the page."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from importlib.util import find_spec
from typing import TYPE_CHECKING

from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.site import matches

if TYPE_CHECKING:
    from lxml.etree import XPath

# Raise this with any change to what is read. Stored sources are then read again by the new rules.
FORMAT_VERSION = 3
CHOSEN = "data-indexwhen-content"  # Marks what a content selector found.


@dataclass(frozen=True)
class Selectors:
    """A user's say on the pages that `pages` matches."""

    pages: tuple[str, ...] = ("*",)
    content: str | None = None
    ignore: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rules:
    domain: str
    selectors: tuple[Selectors, ...] = ()

    @cached_property
    def digest(self) -> str:
        """Differs whenever the same source could be read differently."""
        reads_pdf = find_spec("pypdf") is not None
        return sha256(repr((FORMAT_VERSION, self.domain, self.selectors, reads_pdf)).encode()).hexdigest()[:12]

    def for_page(self, url: str) -> Selectors:
        """The first content selector that applies, and every ignore selector."""
        applying = [each for each in self.selectors if matches(url, each.pages)]
        content = next((each.content for each in applying if each.content), None)
        return Selectors(content=content, ignore=tuple(one for each in applying for one in each.ignore))


@lru_cache(maxsize=256)
def compile_selector(selector: str) -> "XPath":
    """XPath if it starts like one, else CSS."""
    from cssselect import SelectorError
    from lxml import etree
    from parsel import css2xpath

    try:
        path = etree.XPath(selector if selector.startswith(("/", "./", "(")) else css2xpath(selector))
        found = path(etree.Element("html"))
    except (SelectorError, etree.XPathError, ValueError) as error:
        raise UsageError(f"{selector!r} is not a CSS or XPath selector: {error}.") from None
    if not isinstance(found, list) or path.path.endswith("text()") or path.path.rpartition("/")[2].startswith("@"):
        raise UsageError(f"The selector {selector!r} must select elements, not text or attributes.")
    return path


def apply_selectors(source: bytes, selectors: Selectors) -> tuple[bytes, tuple[str, ...]]:
    """The source with its content marked and the ignored taken out, and the selectors that matched nothing."""
    from lxml import etree
    from parsel import Selector

    root = Selector(body=source or b"<html>", encoding="utf-8", type="html").root
    unmatched = []
    for selector in filter(None, (selectors.content, *selectors.ignore)):
        found = [each for each in compile_selector(selector)(root) if isinstance(getattr(each, "tag", None), str)]
        unmatched += [] if found else [selector]
        for element in found:
            if selector == selectors.content:
                element.set(CHOSEN, "")
            else:
                element.clear(keep_tail=True)
                element.tag = "span"
    return etree.tostring(root, method="html", encoding="utf-8"), tuple(unmatched)
