"""The comment by which a sitemap shows that its dates come from the ledger.

It holds a checksum of the dates, since a later step of a build may date every page anew and keep the comment.
"""

import re
from collections.abc import Iterable, Mapping
from zlib import crc32

from indexwhen.crawler.fetching.failures import FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.sitemaps.limits import MAX_BYTES
from indexwhen.crawler.sitemaps.reader import expand, read_sitemap
from indexwhen.pipelines.dating.moments import moment_of
from indexwhen.pipelines.errors import IndexwhenError
from indexwhen.pipelines.site import normal_url

SEAL = re.compile(r"<!-- Dated by indexwhen [0-9a-f]{8} -->\s*")


def seal(dates: Iterable[str | None]) -> str:
    return f"<!-- Dated by indexwhen {crc32(' '.join(filter(None, dates)).encode()):08x} -->"


def sealed_dates(bodies: Mapping[str, bytes]) -> dict[str, int | None]:
    """`bodies` are sitemaps, by their address."""
    return {page: date for url, body in bodies.items() for page, date in _sealed_in(body, url).items()}


def _sealed_in(body: bytes, url: str) -> dict[str, int | None]:
    """Each entry's date, or nothing if the file has no seal that holds."""
    data = expand(body).data
    if b"Dated by indexwhen" not in data:
        return {}
    entries = read_sitemap(data, url).entries
    if seal(entry.lastmod for entry in entries).encode() not in data:
        return {}
    return {normal_url(entry.url) or entry.url: moment_of(entry.lastmod) for entry in entries}


async def fetch_sitemaps(fetcher: Fetcher, urls: Iterable[str]) -> dict[str, bytes]:
    """The bodies of those that are sealed."""
    bodies = {}
    for url in urls:
        try:
            response = await fetcher.fetch(url, MAX_BYTES)
        except FetchError as error:
            raise IndexwhenError(f"The sitemap {url} could not be read again: {error}.") from None
        if problem := read_sitemap(response.body, url).problem if response.status == 200 else response.status:
            raise IndexwhenError(f"The sitemap {url} could not be read again ({problem}).")
        if b" indexwhen " in expand(response.body).data:
            bodies[url] = response.body
    return bodies
