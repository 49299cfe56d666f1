"""From a page as a person pastes it to the URL under which it is stored."""

from itertools import product
from urllib.parse import urlsplit

from indexwhen.config.locations import address_on as address_on
from indexwhen.config.locations import unwrapped as unwrapped
from indexwhen.explain.sites import Stored, not_stored
from indexwhen.pipelines.reading.addresses import SAME_PAGE, target
from indexwhen.pipelines.values.errors import UsageError

_ENDINGS = ("", "/", ".html", ".htm", "/index.html", "/index.htm", "/index.php")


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
    return next(filter(stored.past_runs.knows, map(stored.past_runs.spelling, dict.fromkeys(spellings))), None)


def places(sites: list[Stored], typed: str) -> list[tuple[Stored, str]]:
    """Each site that knows the page, with its URL there; or else each site that it could be on."""
    possible = [(each, url) for each in sites if each.site.has_host(url := address_on(each.site, typed))]
    known = [(each, found) for each, url in possible if (found := stored_spelling(each, url))]
    listed = [(each, url) for each in sites if each.past_runs.knows(url := address_on(each.site, typed))]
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
