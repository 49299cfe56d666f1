"""A build folder, and the address that it was built for."""

from itertools import accumulate
from pathlib import Path

from indexwhen.crawler.fetching.build import file_for
from indexwhen.crawler.sitemaps.reader import read_sitemap
from indexwhen.crawler.sitemaps.robots import Robots, decode
from indexwhen.crawler.sitemaps.walk import USUAL_NAMES
from indexwhen.lastmod import files
from indexwhen.pipelines.errors import IndexwhenError, UsageError
from indexwhen.pipelines.site import Site, normal_url, origin_of, path_of

_NOWHERE = "http://unknown.invalid/"  # Completes relative addresses, which say nothing of the site.
_SAMPLE = 20


def build_folder(typed: str) -> Path:
    folder = Path(typed).expanduser()
    try:
        if not folder.is_dir():
            raise UsageError(f"{folder} is not a folder: give the one that the site was built into.")
        if not any(folder.rglob("*.htm*")):
            raise IndexwhenError(f"{folder} holds no pages: build the site first.")
    except OSError as error:
        raise UsageError(f"{folder} cannot be read: {error.strerror}.") from None
    return folder


def built_for(folder: Path) -> Site:
    """The address under which the most of what the folder lists is found in it."""
    urls = _listed(folder)
    if not urls:
        raise IndexwhenError(
            f"{folder} has no sitemap with absolute addresses, such as sitemap.xml at its top. "
            "Give the address of its site or its sitemap with --url."
        )
    steps = (f"{step}/" for step in path_of(urls[0]).partition("?")[0].split("/"))
    sites = [Site(origin_of(urls[0]) + path) for path in accumulate(steps)]
    return max(sites, key=lambda site: sum(file_for(url, site, folder) is not None for url in urls))


def _listed(folder: Path) -> list[str]:
    for file in filter(Path.is_file, (folder / name for name in USUAL_NAMES)):
        sitemap = read_sitemap(files.read(file), _NOWHERE)
        if sitemap.problem:
            raise IndexwhenError(f"The sitemap {file} could not be read whole: {sitemap.problem}.")
        urls = (normal_url(entry.url) for entry in sitemap.entries[:_SAMPLE])
        if absolute := [url for url in urls if url and not url.startswith(_NOWHERE)]:
            return absolute
    robots = folder / "robots.txt"
    named = Robots(decode(files.read(robots)), _NOWHERE).sitemaps if robots.is_file() else []
    return [url for url in named if not url.startswith(_NOWHERE)]
