"""Scrapy's download handler for a build folder: it answers as a static host would, with no network."""

import os
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import Response

from indexwhen.crawler.fetching.failures import Failure, FetchError, too_large
from indexwhen.pipelines.values.site import Site


def file_for(url: str, site: Site, build: Path) -> Path | None:
    """The file that a host would serve for `url`, if the build is deployed at the site's address."""
    path, base = unquote(urlsplit(url).path), _base(site, build)
    if not site.has_host(url) or not f"{path}/".startswith(f"{base}/"):
        return None
    name = path.removeprefix(base).strip("/")
    if "\0" in name or ".." in name.replace("\\", "/").split("/"):
        return None
    pages = [build / name / "index.html", build / name / "index.htm"]
    pages.insert(len(pages) if path.endswith("/") else 0, build / f"{name}.html")
    for candidate in (build / name, *pages):
        try:
            if candidate.is_file():
                return candidate
        except OSError:  # Such as a name too long for the file system.
            continue
    return None


def _base(site: Site, build: Path) -> str:
    """The path at which the build is deployed. A sitemap that the site is named by may lie deeper."""
    steps = unquote(urlsplit(site.url).path).split("/")
    depths = range(1, len(steps)) if site.names_listing else ()
    found = (depth for depth in depths if os.path.isfile(build.joinpath(*steps[depth:])))  # noqa: PTH113 (it never raises)
    return "/".join(steps[: next(found, -1)])


class BuildHandler(BaseDownloadHandler):
    lazy = True

    async def download_request(self, request: Request) -> Response:
        file = file_for(request.url, *request.meta["build"])
        if file is None:
            return Response(request.url, 404, request=request)
        try:
            if file.stat().st_size > request.meta["download_maxsize"]:
                raise too_large(request.meta["download_maxsize"])
            body = file.read_bytes()
        except OSError as error:
            raise FetchError(Failure.UNREADABLE_FILE(detail=error.strerror)) from None
        return Response(request.url, 200, {"Content-Type": guess_type(file.name)[0] or ""}, body, request=request)
