"""Read a page: what it says about itself, its blocks, and their fingerprint."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from urllib.parse import urljoin

from lxml import etree
from lxml.etree import _Element as Element

from indexwhen.pipelines.errors import Unreadable
from indexwhen.pipelines.reading import rules as versioned
from indexwhen.pipelines.reading.blocks import Block, as_one, blocks_of, essence, squeeze
from indexwhen.pipelines.reading.commerce import offers
from indexwhen.pipelines.reading.details import Details
from indexwhen.pipelines.reading.pdf import pdf_as_html
from indexwhen.pipelines.reading.robots import CRAWLERS, says_noindex
from indexwhen.pipelines.reading.rules import Rules, Selectors, compile_selector
from indexwhen.pipelines.reading.source import PDF, trim, unhighlighted
from indexwhen.pipelines.reading.structure import drop, parse, prune
from indexwhen.pipelines.site import normal_url

NOTHING_TO_READ = "it has nothing to read"

_REFRESH = re.compile(r"""\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)
_REDIRECT_DELAY = 10  # Seconds. A page that stays longer is meant to be read.


@dataclass
class Reading:
    """What is seen of a page."""

    domain: str
    title: str = ""
    description: str = ""
    offers: list[str] = field(default_factory=list)
    content: Block = Block("")  # All of it, as one.
    unread: Iterable[Block] = field(default=(), repr=False)
    robots: list[str] = field(default_factory=list)
    hreflang: list[tuple[str, str]] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    noindex: bool = False
    canonical: str | None = None  # Absolute, but not always an http(s) address.
    refresh: str | None = None  # Where a meta refresh leads.
    unmatched: tuple[str, ...] = ()  # The user's selectors that matched nothing.
    problem: str | None = None  # Why there is no content.

    @cached_property
    def blocks(self) -> list[Block]:
        return list(self.unread)

    @property
    def fingerprint(self) -> str | None:
        if self.problem:
            return None
        parts = [str(versioned.FORMAT_VERSION), self.domain, squeeze(self.title), squeeze(self.description)]
        return sha256("\1".join([*parts, *self.offers, essence([self.content])]).encode()).hexdigest()


def relevant(url: str, source: bytes, rules: Rules) -> bytes:
    """All that `read` will look at."""
    if source.startswith(PDF):
        return source
    return trim(source, whole=bool(rules.selectors) and rules.for_page(url) != Selectors())


def read(url: str, source: bytes, rules: Rules) -> Reading:
    return read_relevant(url, relevant(url, source, rules), rules)


def read_relevant(url: str, html: bytes, rules: Rules) -> Reading:
    reading = Reading(rules.domain)
    selectors = rules.for_page(url)
    if html.startswith(PDF):
        html, selectors = pdf_as_html(html), Selectors()
    try:
        html = unhighlighted(html) if selectors == Selectors() else html
        root = parse(html)
        details = Details(url, _read_head(reading, root, url), reading.title)
        regions = _regions(reading, root, selectors)
        for region in regions:
            prune(region, html)
            details.gather(region)
        content = as_one(regions, details)
        if not (content.text or content.refs):
            raise Unreadable(NOTHING_TO_READ)
        reading.content, reading.unread = content, (block for each in regions for block in blocks_of(each, details))
    except Unreadable as error:
        reading.problem = str(error)
    except (ValueError, etree.LxmlError) as error:  # Such as a control character that lxml will not hold.
        reading.problem = f"its markup cannot be read ({error})"
    return reading


def _read_head(reading: Reading, root: Element, url: str) -> str:
    """Fill in what the page says about itself, and return the base of its links."""
    base = url
    if (tag := next((each for each in root.iter("base") if each.get("href")), None)) is not None:
        base = normal_url(_absolute(url, tag.get("href", ""))) or url
    reading.title = " ".join(root.findtext(".//title", "").split())
    reading.offers = offers(root)
    reading.types = re.findall(r'"@type"\s*:\s*"(\w+)"', "".join(each.text or "" for each in root.iter("script")))
    for tag in root.iter("meta", "link"):
        name = (tag.get("name") or tag.get("http-equiv") or tag.get("rel") or "").strip().lower()
        content = tag.get("content", "")
        if name == "description":
            reading.description = reading.description or " ".join(content.split())
        elif name in CRAWLERS:
            reading.noindex |= says_noindex(f"{name}: {content}")
            reading.robots.append(f"{name}: {content}")
        elif name == "alternate" and tag.get("hreflang"):
            reading.hreflang.append((tag.get("hreflang", "").lower(), _absolute(base, tag.get("href", ""))))
        elif name == "canonical" and reading.canonical is None and tag.get("href"):
            reading.canonical = _absolute(base, tag.get("href", ""))
        elif name == "refresh" and (refresh := _REFRESH.match(content)) and int(refresh[1]) <= _REDIRECT_DELAY:
            reading.refresh = _absolute(base, refresh[2])
    return base


def _absolute(base: str, href: str) -> str:
    try:
        return urljoin(base, href.strip())
    except ValueError:
        return href


def _regions(reading: Reading, root: Element, selectors: Selectors) -> list[Element]:
    regions = _select(selectors.content, root) if selectors.content else [root]
    if not regions:
        reading.unmatched = (selectors.content or "",)
        raise Unreadable(f"the content selector {selectors.content!r} matches nothing")
    for selector in selectors.ignore:
        ignored = _select(selector, root)
        reading.unmatched += () if ignored else (selector,)
        for element in ignored:
            drop(element)
    if selectors.ignore and not selectors.content:
        # The whole body was parsed for the selectors' sake. Narrow it as for any other page.
        html = etree.tostring(root, method="html", encoding="utf-8")
        return [parse(trim(html, whole=False))]
    chosen = set(regions)
    return [region for region in regions if chosen.isdisjoint(region.iterancestors())]


def _select(selector: str, root: Element) -> list[Element]:
    return [each for each in compile_selector(selector)(root) if isinstance(each, Element)]
