"""Send one request over aiohttp's connections, with its pool, TLS, proxies and parser.

Its `ClientSession` is left out: we need none of its redirects, cookies or decoding, which cost a quiet run a fifth.
"""

import asyncio
import re
from functools import lru_cache
from urllib.request import getproxies, proxy_bypass

from aiohttp import ClientOSError, ClientRequest, ClientTimeout, ServerDisconnectedError, StreamReader
from aiohttp.connector import Connection
from aiohttp.http import RawResponseMessage
from scrapy import Request
from yarl import URL

from indexwhen.crawler.fetching.codings import ACCEPTED
from indexwhen.crawler.fetching.heads import MAX_HEAD_BYTES, TidyingConnector
from indexwhen.crawler.fetching.network import GuardedResolver

_MOST_HEADERS = 2000
_ADDRESS = re.compile(r"([^/]+//[^/?#]+)/?([^#\s]*)(?:#.*)?")
_NO_TIMEOUT = ClientTimeout(total=None)

Reply = tuple[Connection, RawResponseMessage, StreamReader]


class Client:
    def __init__(self, home: str | None) -> None:
        self._resolver = GuardedResolver(home)
        self._connector = TidyingConnector(self._resolver)
        self._route = lru_cache(maxsize=256)(_route)

    async def close(self) -> None:
        await self._connector.close()

    async def send(self, request: Request) -> Reply:
        """The caller reads the body, and then releases the connection."""
        if not (address := _ADDRESS.fullmatch(request.url)):
            raise ValueError(request.url)
        route = self._route(address[1], request.meta.get("proxy", ""))
        await self._resolver.check(route.url.raw_host or "", route.proxy.raw_host if route.proxy else None)
        try:
            return await self._exchange(request, route, address[2])
        except (ServerDisconnectedError, ConnectionResetError, BrokenPipeError):
            if request.method != "GET":
                raise
        return await self._exchange(request, route, address[2])  # The server may just have closed an idle connection.

    async def _exchange(self, request: Request, route: ClientRequest, path: str) -> Reply:
        connection = await self._connector.connect(route, [], _NO_TIMEOUT)
        try:
            protocol, transport = connection.protocol, connection.transport
            if protocol is None or transport is None or transport.is_closing():
                raise ConnectionResetError
            protocol.set_response_params(
                skip_payload=request.method == "HEAD",
                read_until_eof=True,
                auto_decompress=False,
                max_field_size=MAX_HEAD_BYTES,
                max_headers=_MOST_HEADERS,
            )
            transport.write(_head(request, route, path) + request.body)
            return connection, *await protocol.read()
        except BaseException as error:
            connection.close()
            if isinstance(error, ClientOSError):
                raise ConnectionResetError from error
            raise


def _route(origin: str, proxy: str | None) -> ClientRequest:
    """The way to a host. An empty `proxy` leaves the choice to the environment."""
    url = URL(origin)
    if proxy == "" and not proxy_bypass(url.raw_host or ""):
        proxy = getproxies().get(url.scheme)
    by_way_of = URL(proxy if "://" in proxy else f"http://{proxy}") if proxy else None
    return ClientRequest("GET", url, proxy=by_way_of, loop=asyncio.get_running_loop())


def _head(request: Request, route: ClientRequest, path: str) -> bytes:
    fields = {b"host": b"Host: " + route.headers["Host"].encode(), b"accept-encoding": b"Accept-Encoding: " + ACCEPTED}
    target = f"/{path}"
    if route.proxy and not route.is_ssl():
        target = f"http://{route.headers['Host']}{target}"
        if login := route.headers.get("Proxy-Authorization"):
            fields[b"proxy-authorization"] = b"Proxy-Authorization: " + login.encode()
    for name, values in dict.items(request.headers):
        if values:
            fields[name.lower()] = name + b": " + b", ".join(values)
    if request.body or request.method not in ("GET", "HEAD"):
        fields[b"content-length"] = b"Content-Length: %d" % len(request.body)
    head = b"\r\n".join([f"{request.method} {target} HTTP/1.1".encode(), *fields.values(), b"", b""])
    if not head.count(b"\n") == head.count(b"\r") == len(fields) + 2:
        raise ValueError("A header holds a line break.")
    return head
