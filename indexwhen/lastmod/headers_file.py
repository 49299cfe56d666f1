"""The pages that a build's `_headers` file marks noindex. Netlify and Cloudflare make replies' headers from it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from indexwhen.config.options import Config
from indexwhen.crawler.fetching.failures import FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.replies import visit_of
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.jobs import Task
from indexwhen.crawler.sitemaps.robots_txt import decode
from indexwhen.lastmod import files
from indexwhen.lastmod.build import Build
from indexwhen.pipelines.items import Page
from indexwhen.pipelines.reading.robots import binding_rules
from indexwhen.pipelines.reading.thresholds import INCIDENT
from indexwhen.pipelines.values.site import Site, matches

_ROBOTS_TAG = re.compile(r"(?:!\s*)?x-robots-tag\b\s*:?(.*)", re.I)  # With `!`, a rule takes the header away.
_PLACEHOLDER = re.compile(r"(?<=/):\w+")
_LOOKS = 10


def closed_pages(text: str, site: Site, urls: Iterable[str]) -> list[str]:
    """The last rule that fits a page decides. A rule for another host, such as a preview's, fits none."""
    rules = list(_rules(text, site))[::-1]
    return [url for url in urls if next((closes for path, closes in rules if matches(url, [path])), False)]


def _rules(text: str, site: Site) -> Iterator[tuple[str, bool]]:
    path, values = "", list[str]()
    for line in map(str.strip, text.splitlines()):
        if line.startswith(("/", "https://", "http://")):
            path, values = _PLACEHOLDER.sub("*", line.removeprefix(site.origin)), []
        elif path.startswith("/") and (found := _ROBOTS_TAG.match(line)):
            values.append(found[1])
            yield path, "noindex" in binding_rules(values)


def closed_by_accident(config: Config, build: Build, live_pages: Iterable[str]) -> list[str]:
    """Those of `live_pages` that the file closes, if they make an incident and are not closed already."""
    file = build.folder / "_headers"
    closed = closed_pages(decode(files.read(file)), build.site, live_pages) if file.is_file() else []
    if len(closed) < INCIDENT and not any(build.site.is_key_page(url, config.key_pages) for url in closed):
        return []
    some = closed[:: len(closed) // _LOOKS + 1]
    return closed if with_fetcher(Task(config), lambda fetcher: _any_open(fetcher, some)) else []


async def _any_open(fetcher: Fetcher, urls: list[str]) -> bool:
    for url in urls:
        with suppress(FetchError):
            visit = visit_of(Page(0, url), await fetcher.fetch(url, allowed=fetcher.config.site.has_host))
            if visit.status == 200 and not visit.noindex:
                return True
    return False
