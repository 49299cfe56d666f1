"""The comment by which a sitemap shows that its dates come from the ledger.

It holds a checksum of the dates, since a later step of a build may date every page anew and keep the comment.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from time import time_ns
from typing import NamedTuple
from zlib import crc32

from scrapy.http import Response

from indexwhen.crawler.fetching.failures import FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.replies import header
from indexwhen.crawler.sitemaps.limits import MAX_BYTES
from indexwhen.crawler.sitemaps.reader import expand, read_sitemap
from indexwhen.pipelines.dating.moments import moment_of
from indexwhen.pipelines.values.errors import IndexwhenError
from indexwhen.pipelines.values.site import normal_url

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


class SealedSitemaps(NamedTuple):
    bodies: dict[str, bytes]  # By address.
    age: int = 0  # Seconds for which a cache has kept the oldest, where it could not be passed.


async def fetch_sitemaps(fetcher: Fetcher, urls: Iterable[str]) -> SealedSitemaps:
    bodies, ages = {}, [0]
    for url in urls:
        response = await _fetch(fetcher, url)
        if _age(response):  # To most caches, another query is another file.
            with suppress(IndexwhenError):
                response = await _fetch(fetcher, f"{url}{'&' if '?' in url else '?'}indexwhen={time_ns()}")
        if b" indexwhen " in expand(response.body).data:
            bodies[url] = response.body
            ages.append(_age(response))
    return SealedSitemaps(bodies, max(ages))


async def _fetch(fetcher: Fetcher, url: str) -> Response:
    try:
        response = await fetcher.fetch(url, MAX_BYTES)
    except FetchError as error:
        raise IndexwhenError(f"The sitemap {url} could not be read again: {error}.") from None
    if problem := read_sitemap(response.body, url).problem if response.status == 200 else response.status:
        raise IndexwhenError(f"The sitemap {url} could not be read again ({problem}).")
    return response


def _age(response: Response) -> int:
    """Hosts that empty their cache at each deploy say `max-age=0`, and their copy is as good as new."""
    age, rules = (header(response, name) or "" for name in (b"Age", b"Cache-Control"))
    return int(age[:9]) if age.isdecimal() and ("max-age=0" not in rules or "s-maxage" in rules) else 0
