"""Scrapy's download handler for http(s), on aiohttp. It verifies TLS, keeps no cookies and follows nothing.

Scrapy's own handlers refuse replies that browsers read, and cannot judge the address that they connect to.
"""

import asyncio
from contextlib import AsyncExitStack
from functools import cache, lru_cache
from time import monotonic
from urllib.request import getproxies, proxy_bypass

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.responsetypes import responsetypes
from yarl import URL

from indexwhen.crawler.fetching import codings
from indexwhen.crawler.fetching.failures import Failure, FetchError, too_large
from indexwhen.crawler.fetching.heads import MAX_HEAD_BYTES, TidyingConnector
from indexwhen.crawler.fetching.network import GuardedResolver

_LARGE = 1_000_000  # Bytes. Only a few replies over this size are read at a time, which bounds memory.
_LARGE_AT_ONCE = 3
_MOST_HEADERS = 2000

_response_class = lru_cache(maxsize=64)(responsetypes.from_content_type)


class HttpHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._clients: dict[str | None, tuple[aiohttp.ClientSession, GuardedResolver]] = {}
        self._large = asyncio.Semaphore(_LARGE_AT_ONCE)
        self._usual_proxy = cache(_usual_proxy)
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._maxsize = crawler.settings.getint("DOWNLOAD_MAXSIZE")

    async def download_request(self, request: Request) -> Response:
        seconds = request.meta.get("download_timeout", self._timeout)
        try:
            async with asyncio.timeout(seconds):
                return await self._exchange(request)
        except TimeoutError:
            reason = Failure.TIMED_OUT(seconds=seconds)
        except aiohttp.ClientConnectorDNSError:
            reason = Failure.UNKNOWN_HOST()
        except aiohttp.ClientConnectorCertificateError as error:
            reason = Failure.UNTRUSTED_CERTIFICATE(detail=str(error.certificate_error))
        except aiohttp.ClientConnectorError as error:
            reason = Failure.NO_CONNECTION(detail=error.strerror)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            reason = Failure.BROKEN_REPLY(detail=type(error).__name__)
        raise FetchError(reason)

    async def close(self) -> None:
        for session, _ in self._clients.values():
            await session.close()

    async def _exchange(self, request: Request) -> Response:
        meta, url, began = request.meta, URL(request.url, encoded=True), monotonic()
        session, resolver = self._clients.get(meta.get("home")) or self._open(meta.get("home"))
        host = url.raw_host or ""
        proxy = _proxy_url(meta["proxy"]) if "proxy" in meta else self._usual_proxy(url.scheme, host)
        await resolver.check(host, proxy.raw_host if proxy else None)
        headers = [
            (name.decode(), value.decode(errors="replace"))
            for name, values in dict.items(request.headers)
            for value in values
        ]
        async with session.request(
            request.method, url, data=request.body or None, headers=headers, allow_redirects=False, proxy=proxy
        ) as reply:
            meta["download_latency"] = monotonic() - began
            body = await self._read(reply, meta.get("download_maxsize", self._maxsize))
        kind = _response_class(reply.headers.get("Content-Type", "").encode(errors="replace"))
        response = kind(request.url, status=reply.status, body=body, request=request)
        for name, value in reply.raw_headers:  # Scrapy's own way searches through all the others for each name.
            dict.setdefault(response.headers, name.title(), []).append(value)
        dict.pop(response.headers, b"Content-Encoding", None)
        return response

    def _open(self, home: str | None) -> tuple[aiohttp.ClientSession, GuardedResolver]:
        resolver = GuardedResolver(home)
        session = aiohttp.ClientSession(
            connector=TidyingConnector(resolver),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None),
            auto_decompress=False,
            max_field_size=MAX_HEAD_BYTES,
            max_headers=_MOST_HEADERS,
        )
        return self._clients.setdefault(home, (session, resolver))

    async def _read(self, reply: aiohttp.ClientResponse, most: int) -> bytes:
        """The body after any Content-Encoding is undone, which is also what `most` limits."""
        if reply.content.at_eof():
            return b""
        if (reply.content_length or 0) > most:
            raise too_large(most)
        chunks, size = [], 0
        async with AsyncExitStack() as turn:
            while chunk := await reply.content.readany():
                chunks.append(chunk)
                if size <= _LARGE < size + len(chunk):
                    await turn.enter_async_context(self._large)
                size += len(chunk)
                if size > most:
                    chunks.clear()
                    raise too_large(most)
            body = b"".join(chunks)
            chunks.clear()
        coding = ",".join(reply.headers.getall("Content-Encoding", ()))
        return await self._decode(body, coding, most) if coding else body

    async def _decode(self, body: bytes, coding: str, most: int) -> bytes:
        try:
            return codings.decode(body, coding, min(most, _LARGE))
        except FetchError as error:
            if error.reason.code is not Failure.TOO_LARGE:
                raise
        async with self._large:
            return await asyncio.to_thread(codings.decode, body, coding, most)


def _proxy_url(proxy: str | None) -> URL | None:
    return URL(proxy if "://" in proxy else f"http://{proxy}") if proxy else None


def _usual_proxy(scheme: str, host: str) -> URL | None:
    return None if proxy_bypass(host) else _proxy_url(getproxies().get(scheme))
