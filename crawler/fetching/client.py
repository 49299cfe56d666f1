"""Send one request with aiohttp, which follows nothing, decodes nothing and keeps no cookies."""

from functools import lru_cache
from urllib.request import getproxies

from aiohttp import ClientResponse, ClientSession, ClientTimeout, DummyCookieJar
from scrapy import Request
from yarl import URL

from indexwhen.crawler.fetching.codings import ACCEPTED
from indexwhen.crawler.fetching.heads import MAX_HEAD_BYTES, TidyingConnector
from indexwhen.crawler.fetching.network import GuardedResolver
from indexwhen.pipelines.values.proxies import bypasses_proxy

_MOST_HEADERS = 2000


class Client:
    def __init__(self, home: str | None) -> None:
        self._resolver = GuardedResolver(home)
        self._route = lru_cache(maxsize=256)(_route)
        self._session = ClientSession(
            connector=TidyingConnector(self._resolver),
            cookie_jar=DummyCookieJar(),
            timeout=ClientTimeout(total=None),
            auto_decompress=False,
            max_field_size=MAX_HEAD_BYTES,
            max_headers=_MOST_HEADERS,
        )

    async def close(self) -> None:
        await self._session.close()

    async def send(self, request: Request) -> ClientResponse:
        """The caller reads the body, and then releases the reply."""
        url = URL(request.url.partition("#")[0], encoded=True)
        origin, proxy = self._route(url.scheme, url.raw_authority, request.meta.get("proxy", ""))
        await self._resolver.check(origin.raw_host or "", proxy.raw_host if proxy else None)
        headers = {"Accept-Encoding": ACCEPTED.decode()}
        for name, values in dict.items(request.headers):
            if values:
                headers[name.decode()] = b", ".join(values).decode(errors="replace")
        if origin.raw_authority != url.raw_authority:  # Such as a name that is not ASCII.
            url = URL(f"{origin}{url.raw_path_qs}", encoded=True)
        return await self._session.request(
            request.method, url, headers=headers, data=request.body or None, allow_redirects=False, proxy=proxy
        )


def _route(scheme: str, authority: str, proxy: str | None) -> tuple[URL, URL | None]:
    """A host, and the proxy for it. An empty `proxy` leaves the choice to the environment."""
    origin = URL(f"{scheme}://{authority}").origin()
    if proxy == "" and not bypasses_proxy(str(origin)):
        proxy = getproxies().get(scheme)
    return origin, URL(proxy if "://" in proxy else f"http://{proxy}") if proxy else None
