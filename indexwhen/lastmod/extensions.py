"""The hreflang, image and video entries that the site's own sitemaps give its pages."""

from collections.abc import Iterator
from io import BytesIO
from xml.sax.saxutils import escape, quoteattr

from lxml import etree
from lxml.etree import _Element as Element

from indexwhen.lastmod.build import spelling_of
from indexwhen.lastmod.rewriting import mended
from indexwhen.pipelines.review.examining import unpack
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.extended import ExtendedSitemaps
from indexwhen.pipelines.values.site import resolve

_PREFIXES = {"link": "xhtml", "image": "image", "video": "video"}  # By name, since sites misspell the namespaces.


class Extensions:
    def __init__(self, store: Store) -> None:
        sitemaps = ExtendedSitemaps(store.db).each()
        self._markup = {page: markup for url, body in sitemaps for page, markup in _entries(unpack(body), url)}
        # The site may list /a, which redirects to the /a/ that we list.
        self._respelt = {spelling_of(page): markup for page, markup in self._markup.items()}

    def of(self, url: str) -> str:
        return self._markup.get(url) or (self._respelt.get(spelling_of(url), "") if self._respelt else "")


def _entries(body: bytes, url: str) -> Iterator[tuple[str, str]]:
    text = mended(body, errors="replace")
    source = BytesIO(text[max(0, text.find("<")) :].encode())
    for _, entry in etree.iterparse(source, tag="{*}url", recover=True, resolve_entities=False):
        page = resolve(url, entry.findtext("{*}loc", "").strip())
        own = ((each, _PREFIXES.get(_name(each))) for each in entry.iterchildren("*"))
        if page and (markup := "".join(_written(each, prefix) for each, prefix in own if prefix)):
            yield page, markup
        entry.clear()


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _written(element: Element, prefix: str) -> str:
    tag = f"{prefix}:{_name(element)}"
    attributes = "".join(f" {name}={quoteattr(value)}" for name, value in element.items() if name.isidentifier())
    inner = "".join(_written(each, prefix) for each in element.iterchildren("*")) or escape(
        (element.text or "").strip()
    )
    return f"<{tag}{attributes}>{inner}</{tag}>" if inner else f"<{tag}{attributes}/>"
