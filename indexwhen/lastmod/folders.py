"""A build folder, and the address that it was built for."""

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate, islice
from pathlib import Path

from indexwhen.config.loading import load_sites
from indexwhen.config.locations import names_file
from indexwhen.config.options import Config
from indexwhen.crawler.fetching.folder import file_for
from indexwhen.crawler.sitemaps.reader import read_sitemap
from indexwhen.crawler.sitemaps.robots_txt import Robots, decode
from indexwhen.crawler.sitemaps.walk import USUAL_NAMES
from indexwhen.lastmod import files
from indexwhen.lastmod.build import Build, canonical_in, page_files
from indexwhen.pipelines.values.errors import IndexwhenError, UsageError
from indexwhen.pipelines.values.site import Site, normal_url, origin_of, path_of

NOWHERE = "http://unknown.invalid/"  # The address of a folder that does not tell its own.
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


def folder_or_site(typed: str, address: str | None, given: Mapping[str, object]) -> tuple[Config, Build | None]:
    if not names_file(typed):
        return load_sites({**given, "url": typed})[0], None
    folder = build_folder(typed)
    config = load_sites({**given, "url": address or (built_for(folder) or Site(NOWHERE)).url})[0]
    return config, Build(folder, config.site)


def built_for(folder: Path) -> Site | None:
    """The address under which the most of what the folder names is found in it; None if nothing tells."""
    urls = _listed(folder) or _canonicals(folder) or _named_by_robots(folder) or _custom_domain(folder)
    if not urls:
        return None
    steps = (f"{step}/" for step in path_of(urls[0]).partition("?")[0].split("/"))
    sites = [Site(origin_of(urls[0]) + path) for path in accumulate(steps)]
    return max(sites, key=lambda site: sum(file_for(url, site, folder) is not None for url in urls))


def _listed(folder: Path) -> list[str]:
    for file in filter(Path.is_file, (folder / name for name in USUAL_NAMES)):
        sitemap = read_sitemap(files.read(file), NOWHERE)
        if sitemap.problem:
            raise IndexwhenError(f"The sitemap {file} could not be read whole: {sitemap.problem}.")
        urls = (normal_url(entry.url) for entry in sitemap.entries[:_SAMPLE])
        if absolute := [url for url in urls if url and not url.startswith(NOWHERE)]:
            return absolute
    return []


def _canonicals(folder: Path) -> list[str]:
    """Those on the commonest origin, since an article may name its source on another site."""
    urls = [url for file in islice(page_files(folder), _SAMPLE) if (url := normal_url(canonical_in(file)))]
    origins = Counter(map(origin_of, urls))
    return sorted(urls, key=lambda url: -origins[origin_of(url)])


def _named_by_robots(folder: Path) -> list[str]:
    robots = folder / "robots.txt"
    named = Robots(decode(files.read(robots)), NOWHERE).sitemaps if robots.is_file() else []
    return [url for url in named if not url.startswith(NOWHERE)]


def _custom_domain(folder: Path) -> list[str]:
    """As GitHub Pages takes it."""
    host = decode(files.read(folder / "CNAME")).strip() if (folder / "CNAME").is_file() else ""
    return [url] if (url := normal_url(f"https://{host}/")) else []
