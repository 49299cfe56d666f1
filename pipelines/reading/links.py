"""The addresses on its own host that a page invites a crawler to, from its menus as from its text."""

import re
from collections import defaultdict
from functools import lru_cache

from turbohtml import Document

from indexwhen.pipelines.items import Links
from indexwhen.pipelines.reading.head import Head
from indexwhen.pipelines.reading.vocabulary import TRACKING
from indexwhen.pipelines.values.site import MAX_URL_LENGTH, folded, host_of, origin_of, path_of, resolve

_FEEDS = "link[rel~=alternate i][href]:is([type*=rss i], [type*=atom i])"
_LINKS = ":is(a, area)[href]:not([rel~=nofollow i], [download], [data-method]), link[rel~=next i][href]"
_FILE = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|mp[34]|m4[av]|mov|webm|og[gv]|wav|zip|t?gz|bz2|xz|7z|rar|tar|iso"
    r"|exe|msi|dmg|apk|deb|rpm|jar|whl|docx?|xlsx?|pptx?|od[tsp]|csv|epub|ics|json|xml|rss|atom|txt|css|woff2?)$",
    re.I,
)
_SESSION = re.compile(r"(?:\w*sess\w*|\w{0,3}sid)=[\w%,.-]{16,}", re.I)
_TOKEN = re.compile(r"(?<=[?&])[\w-]+=(?=[a-zA-Z]*\d)[a-zA-Z0-9]{16,}(?=&|$)")
_MANY = 3
_SESSION_IN_PATH = re.compile(f";{_SESSION.pattern}", re.I)


def read_links(document: Document, url: str, head: Head) -> Links:
    origin, base = origin_of(url), head.base
    hrefs = dict.fromkeys((each.attr("href") or "").partition("#")[0].strip() for each in document.select(_LINKS))
    root = origin_of(base) + "/"  # Pages share the links of their menus, and so this key of the cache.
    pages = (_address(origin, root if href.startswith(("/", "http://", "https://")) else base, href) for href in hrefs)
    found = _without_token([each for each in pages if each], url)
    feeds = (resolve(base, each.attr("href") or "") for each in document.select(_FEEDS))
    return Links(
        tuple(dict.fromkeys(each for each in found if each != url)),
        tuple(dict.fromkeys(filter(None, feeds))),
        "nofollow" in head.signals.robots,
    )


def _without_token(links: list[str], url: str) -> list[str]:
    """A long code that links to all kinds of page carry is the visitor's session, whatever its name."""
    carriers = defaultdict[str, list[str]](list)
    for link in links:
        for token in _TOKEN.findall(link) if "?" in link else ():
            carriers[token].append(link.partition("?")[0])
    for token, paths in carriers.items():
        if token.partition("=")[2] not in url and (len({*paths}) >= _MANY or len(paths) == len(links) >= _MANY):
            links = [link.replace(f"{token}&", "").replace(token, "").rstrip("?&") for link in links]
    return links


def link_to(origin: str, href: str) -> str | None:
    """As `read_links` would give it."""
    return _address(origin, f"{origin}/", href)


@lru_cache(maxsize=4096)
def _address(origin: str, base: str, href: str) -> str | None:
    """Spelt with the page's own scheme and host, and without what only tells of the visitor."""
    url = resolve(base, href)
    if (
        not url
        or len(url) > MAX_URL_LENGTH
        or host_of(url).removeprefix("www.") != host_of(origin).removeprefix("www.")
    ):
        return None
    path, _, query = path_of(url).partition("?")
    if _FILE.search(path) and ":" not in path:  # With a namespace, it is a page about the file.
        return None
    kept = [
        pair
        for pair in query.split("&")
        if pair and not (TRACKING.fullmatch(pair.partition("=")[0]) or _SESSION.fullmatch(pair))
    ]
    return folded(origin + _SESSION_IN_PATH.sub("", path) + ("?" + "&".join(kept) if kept else ""))
