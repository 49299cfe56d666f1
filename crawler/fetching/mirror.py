"""Read a site as if it stood at another address, so that two copies of it can share one store."""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import Failure, FetchError
from indexwhen.crawler.middlewares.credentials import Credentials
from indexwhen.crawler.sitemaps import robots_txt
from indexwhen.crawler.sitemaps.compression import expand
from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.reading.source import PDF
from indexwhen.pipelines.values.site import Site, path_of
from indexwhen.pipelines.verdict.life import REDIRECTS

Download = Callable[[Request], Awaitable[Response]]

_NOINDEX_TAG = re.compile(rb"<meta\s(?=[^<>]*(?:bot|yandex|yeti))(?=[^<>]*(?:noindex|none))[^<>]*+>", re.I)


@dataclass(frozen=True)
class Mirror:
    """Each site here is a folder's address."""

    real: Site  # Where the pages are.
    shown: Site  # Where they seem to be.
    aliases: tuple[Site, ...]  # The addresses of both copies. Whichever a page names, it seems to name `shown`.
    ignores_noindex: bool = False
    stand_ins: Mapping[str, bytes] = field(default_factory=dict)  # Bodies that are read with no download, by URL.

    def show(self, url: str) -> str:
        return self._rename(url.encode()).decode()

    async def fetch(self, request: Request, download: Download) -> Response:
        if request.url in self.stand_ins:
            return Response(request.url, body=self.stand_ins[request.url], request=request)
        response = await (download(request) if "build" in request.meta else self._from_host(request, download))
        body = response.body
        if len(self.aliases) > 1 and not body.startswith(PDF):
            body = self._rename(self._opened(request.url, body))
        if self.ignores_noindex:
            body = _NOINDEX_TAG.sub(b"", body)
        if response.status in REDIRECTS and (onward := replies.location(response)):
            response.headers["Location"] = self.show(onward)
        response.headers.pop("X-Robots-Tag", None)  # Hosts put it on every preview, and a folder has no headers.
        return response.replace(url=request.url, body=body)

    async def _from_host(self, request: Request, download: Download) -> Response:
        """Follow a redirect that only respells the address, such as /a to /a/, since a folder answers to both."""
        url = self._locate(request.url)
        meta = request.meta | {
            "follow": lambda onward: self.real.has_host(onward) and target(url, onward) == target(url, url),
            "trail": None,
            "home": urlsplit(self.real.url).hostname,
            "credentials": Credentials(self.real, request.meta["credentials"].headers),
        }
        response = await download(request.replace(url=url, meta=meta))
        onward = replies.location(response) if response.status in REDIRECTS else None
        if onward and not self.real.has_host(onward) and self.show(onward) == request.url:
            raise FetchError(Failure.LEAVES_THE_COPY(url=onward))
        return response

    def _locate(self, url: str) -> str:
        if self.real == self.shown or not self.shown.has_host(url):
            return url
        if self.shown.has_page(url) and not (path_of(url) == "/robots.txt" and self.shown.folder == "/"):
            return self.real.url + path_of(url)[len(self.shown.folder) :]
        return self.real.origin + path_of(url)

    def _opened(self, url: str, body: bytes) -> bytes:
        """Staging is often closed to engines, which says nothing of its pages."""
        if path_of(url) == "/robots.txt":
            named = robots_txt.Robots(robots_txt.decode(body), f"{self.real.origin}/").sitemaps
            return "".join(f"Sitemap: {sitemap}\n" for sitemap in named).encode()
        data, damage = expand(body)
        return body if damage else data

    def _rename(self, text: bytes) -> bytes:
        shown = self.shown.origin if self._share_folder else self.shown.url.removesuffix("/")
        text = self._addresses.sub(shown.encode(), text)
        if self.real.folder != self.shown.folder:
            link = rb"""(\s(?:href|src)=["']?)%s(?!/)""" % re.escape(self.real.folder.encode())
            text = re.sub(link, rb"\g<1>" + self.shown.folder.encode(), text)
        return text

    @cached_property
    def _share_folder(self) -> bool:
        return len({alias.folder for alias in self.aliases}) == 1

    @cached_property
    def _addresses(self) -> re.Pattern[bytes]:
        names = {each.host + ("" if self._share_folder else each.folder.removesuffix("/")) for each in self.aliases}
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.compile(rf"https?://(?:www\.)?(?:{longest_first})(?![\w-]|[.:]\w)".encode())
