"""A build folder as it is deployed: which sitemaps are its own, and what stands in for those that it lacks."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from html import unescape
from pathlib import Path
from urllib.parse import quote

from indexwhen.crawler.fetching.folder import file_for
from indexwhen.crawler.sitemaps.robots_txt import Robots, decode
from indexwhen.crawler.sitemaps.walk import USUAL_NAMES
from indexwhen.lastmod import files
from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.values.site import Site, normal_url, resolve

LISTED_HERE = "<!-- Listed by indexwhen stamp -->"  # Such a file is made anew each time, or it would miss new pages.
NO_PAGES = b'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"></urlset>'

# Hidden files, packages, error pages and the engines' proofs of ownership.
_NO_PAGE = re.compile(
    r"(?:^|/)(?:\.|node_modules/)|^(?:[a-z]{2}/)?(?:40[134]|50[0-4x]|google\w{16}|yandex_\w{16})(?:/index)?\.html?$"
)
_CANONICAL = re.compile(rb"""<link\s(?=[^<>]*\brel=["']?canonical)[^<>]*?\bhref=["']?([^"'\s>]+)""", re.I)


def spelling_of(url: str) -> str:
    """The same for /a, /a/, /a.html and /A/index.html, on any scheme and with or without `www.`."""
    return target(url, url).casefold()


def page_files(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*.htm*")):
        is_page = file.suffix in (".html", ".htm") and not _NO_PAGE.search(file.relative_to(folder).as_posix())
        if is_page and file.is_file():
            yield file


def canonical_in(file: Path) -> str:
    found = _CANONICAL.search(files.read(file))
    return unescape(found[1].decode(errors="replace")) if found else ""


def is_generated(file: Path) -> bool:
    """Whether it is a sitemap of the site's generator, and not one that `stamp` listed."""
    return file.is_file() and LISTED_HERE.encode() not in files.read(file)[:200]


class Build:
    def __init__(self, folder: Path, site: Site) -> None:
        self.folder, self.site = folder, site
        self.home = Site(site.origin + site.folder)
        self.usual = [self.home.url + name for name in USUAL_NAMES]
        self.robots = self.file(f"{site.origin}/robots.txt")
        named = Robots(decode(files.read(self.robots)), site.url).sitemaps if self.robots else []
        found = filter(None, map(self.file, (*named, *self.usual)))
        self.has_sitemap = site.names_listing or any(map(is_generated, found))
        self.foreign = {url for url in named if not self.file(url) and url not in (self.usual[0], site.url)}
        if self.has_sitemap and self.usual[0] in named and not self.file(self.usual[0]):
            self.foreign.add(self.usual[0])

    def file(self, url: str) -> Path | None:
        return file_for(url, self.site, self.folder)

    @cached_property
    def pages(self) -> list[str]:
        """The address of every page in the folder, spelt as its own canonical has it."""
        return list(dict.fromkeys(filter(None, map(self._address, page_files(self.folder)))))

    def _address(self, file: Path) -> str | None:
        name = re.sub(r"(^|/)index\.html?$", r"\1", file.relative_to(self.folder).as_posix())
        url = normal_url(self.home.url + quote(name, safe="/!$&'()*+,;=:@", errors="surrogateescape"))
        canonical = resolve(url, named) if url and (named := canonical_in(file)) else None
        return canonical if canonical and "?" not in canonical and self.file(canonical) == file else url

    def stand_ins(self, known: Iterable[str] = ()) -> dict[str, bytes]:
        """What is read in place of other builds' sitemaps, and of a missing one. `known` pages keep their spelling."""
        bodies = dict.fromkeys(self.foreign, NO_PAGES)
        if not self.has_sitemap:
            spelt = {self.file(url): url for url in known}
            urls = (spelt.get(self.file(url), url) for url in self.pages) if spelt else self.pages
            bodies[self.usual[0]] = "\n".join(urls).encode()
        return bodies
