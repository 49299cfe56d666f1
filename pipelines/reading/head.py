"""What a page says about itself, to search engines and in its data."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urljoin

from turbohtml import Document, Element

from indexwhen.pipelines.items import Signals
from indexwhen.pipelines.reading.offers import load_json, offers_in, spelt
from indexwhen.pipelines.reading.robots import CRAWLERS, binding_rules, closed_to
from indexwhen.pipelines.reading.thresholds import REDIRECT_DELAY
from indexwhen.pipelines.reading.vocabulary import OFFER_KEY
from indexwhen.pipelines.values.site import normal_url

_REFRESH = re.compile(r"""\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)


class Head(NamedTuple):
    base: str = ""  # Of its links.
    signals: Signals = Signals()
    offers: tuple[str, ...] = ()
    canonical: str | None = None  # Absolute, but not always an http(s) address.
    refresh: str | None = None  # Where a meta refresh leads.


def read_head(document: Document, url: str) -> Head:
    base = url
    if tag := document.select_one("base[href]"):
        base = normal_url(_absolute(url, tag)) or url
    description, refresh, robots, offers = "", None, [], []
    for tag in document.select("meta:not(template *)"):
        name, content = (tag.attr("name") or tag.attr("http-equiv") or "").strip().lower(), tag.attr("content") or ""
        if name == "description":
            description = description or " ".join(content.split())
        elif name in CRAWLERS:
            robots.append(f"{name}: {content}")
        elif name == "refresh" and (found := _REFRESH.match(content)) and int(found[1]) <= REDIRECT_DELAY:
            refresh = _joined(base, found[2])
        elif OFFER_KEY.search(name := tag.attr("property") or ""):
            offers.append(spelt(name, content))
    types = {(tag.attr("itemtype") or "").rpartition("/")[2] for tag in document.select("[itemtype]:not([itemprop])")}
    scripts = document.select("script:not([src])") + document.select("textarea")  # Some themes keep their data in one.
    offers += offers_in([script.text for script in scripts], url)
    for script in scripts:
        if "ld+json" in (script.attr("type") or "").lower():
            types.update(_types(load_json(script.text)))
    # Engines obey these two only in the head.
    canonical = document.select_one("head > link[rel~=canonical i][href]:not([href=''])")
    alternates = document.select("head > link[rel~=alternate i][hreflang][href]")
    title = document.select_one("title:not(svg title)")
    signals = Signals(
        ", ".join(binding_rules(robots)),
        " ".join(title.text.split()) if title else "",
        description,
        tuple(sorted({((tag.attr("hreflang") or "").lower(), _absolute(base, tag)) for tag in alternates})),
        tuple(sorted(types - {""})),
        closed_to(robots),
    )
    return Head(base, signals, tuple(offers), _absolute(base, canonical) if canonical else None, refresh)


def _types(data: object) -> Iterator[str]:
    """Of the things that JSON-LD describes, and not of their parts."""
    for thing in data if isinstance(data, list) else [data]:
        if isinstance(thing, dict):
            named = thing.get("@type")
            yield from (
                each.encode(errors="replace").decode().rpartition("/")[2]
                for each in (named if isinstance(named, list) else [named])
                if isinstance(each, str)
            )
            yield from _types(thing.get("@graph"))


def _absolute(base: str, tag: Element) -> str:
    return _joined(base, tag.attr("href") or "")


def _joined(base: str, href: str) -> str:
    try:
        return urljoin(base, href.strip())
    except ValueError:
        return href
