"""From a page as a person pastes it to the URL under which it is stored."""

import re
from itertools import product
from urllib.parse import urlsplit

from indexwhen.explain.sites import Stored, not_stored
from indexwhen.pipelines.errors import UsageError
from indexwhen.pipelines.reading.addresses import SAME_PAGE, target
from indexwhen.pipelines.site import Site, page_url

_ENDINGS = ("", "/", ".html", ".htm", "/index.html", "/index.htm", "/index.php")
_FILE_NAME = re.compile(r"\.(?:html?|php|aspx?|pdf)$")


def unwrapped(typed: str) -> str:
    """Mail and chat put brackets and quotes around an address."""
    return typed.strip().strip("<>\"'`“”‘’").strip()


def address_on(site: Site, typed: str) -> str:
    """A URL as it is; a path as it would be on `site`."""
    text = unwrapped(typed)
    first = re.split("[/?#]", text)[0]
    if text.startswith("//"):
        return page_url(text[2:])
    if not text or first == "localhost" or ":" in first or ("." in first and not _FILE_NAME.search(first)):
        return page_url(text)
    path = text if text.startswith("/") else f"/{text}"
    return page_url(site.origin + (path if site.has_page(site.origin + path) else site.folder + path[1:]))


def stored_spelling(stored: Stored, url: str) -> str | None:
    """Whatever its scheme, `www.`, closing slash and tracking parameters."""
    parts = urlsplit(url)
    hosts = (parts.netloc, parts.netloc.removeprefix("www."), f"www.{parts.netloc}", urlsplit(stored.site.url).netloc)
    paths = (parts.path, *(SAME_PAGE.sub("", parts.path) + ending for ending in _ENDINGS))
    untracked = "&".join(pair for pair in parts.query.split("&") if target(url, f"/?{pair}") != "/")
    spellings = (
        f"{scheme}://{host}{path}{query and '?'}{query}"
        for query, path, host, scheme in product(
            (parts.query, untracked), paths, hosts, (parts.scheme, "https", "http")
        )
    )
    return next(filter(stored.journal.knows, dict.fromkeys(spellings)), None)


def places(sites: list[Stored], typed: str) -> list[tuple[Stored, str]]:
    """Each site that knows the page, with its URL there; or else each site that it could be on."""
    possible = [(each, url) for each in sites if each.site.has_host(url := address_on(each.site, typed))]
    known = [(each, found) for each, url in possible if (found := stored_spelling(each, url))]
    listed = [(each, url) for each in sites if each.journal.knows(url := address_on(each.site, typed))]
    if not (known or listed or possible):
        raise not_stored(unwrapped(typed), sites)
    return known or listed or possible


def find_page(sites: list[Stored], typed: str) -> tuple[Stored, str]:
    found = places(sites, typed)
    urls = list(dict.fromkeys(url for _, url in found))
    if len(urls) > 1:
        raise UsageError(f"{typed} could be on several sites: give one of {', '.join(urls)}")
    # A folder's store also lists, as skipped, the rest of its host.
    return max(found, key=lambda place: (place[0].site.has_page(place[1]), len(place[0].site.folder)))
