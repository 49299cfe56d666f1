"""Scrapy's download handler for http(s), on aiohttp. It verifies TLS, keeps no cookies and follows nothing.

Scrapy's own handlers refuse replies that browsers read, and cannot judge the address that they connect to.
"""

import asyncio
from contextlib import AsyncExitStack
from functools import lru_cache
from time import monotonic

import aiohttp
from aiohttp.http import HttpProcessingError
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from indexwhen.crawler.fetching import codings
from indexwhen.crawler.fetching.client import Client
from indexwhen.crawler.fetching.failures import Failure, FetchError, too_large

_LARGE = 1_000_000  # Bytes. Only a few replies over this size are read at a time, which bounds memory.
_LARGE_AT_ONCE = 3

_response_class = lru_cache(maxsize=64)(responsetypes.from_content_type)


class HttpHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._clients: dict[str | None, Client] = {}
        self._large = asyncio.Semaphore(_LARGE_AT_ONCE)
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
        except (aiohttp.ClientError, HttpProcessingError, OSError, ValueError) as error:
            reason = Failure.BROKEN_REPLY(detail=type(error).__name__)
        raise FetchError(reason)

    async def close(self) -> None:
        for client in self._clients.values():
            await client.close()

    async def _exchange(self, request: Request) -> Response:
        meta, began = request.meta, monotonic()
        home, most = meta.get("home"), meta.get("download_maxsize", self._maxsize)
        client = self._clients.get(home) or self._clients.setdefault(home, Client(home))
        head = await client.send(request)
        stream = head.content
        meta["download_latency"] = monotonic() - began
        try:
            body = (
                b"" if stream.at_eof() else await self._read(stream, int(head.headers.get("Content-Length", 0)), most)
            )
        finally:
            head.release()  # This closes its connection, unless the body was read to its end.
        if "Content-Encoding" in head.headers:
            body = await self._decode(body, ",".join(head.headers.getall("Content-Encoding")), most)
        kind = _response_class(head.headers.get("Content-Type", "").encode(errors="replace"))
        response = kind(request.url, status=head.status, body=body, request=request)
        headers = response.headers
        for name, value in head.raw_headers:  # Scrapy's own way searches through all the others for each name.
            dict.setdefault(headers, name.title(), []).append(value)
        dict.pop(headers, b"Content-Encoding", None)
        return response

    async def _read(self, stream: aiohttp.StreamReader, announced: int, most: int) -> bytes:
        if announced > most:
            raise too_large(most)
        chunks, size = [], 0
        async with AsyncExitStack() as turn:
            while chunk := await stream.readany():
                chunks.append(chunk)
                if size <= _LARGE < size + len(chunk):
                    await turn.enter_async_context(self._large)
                size += len(chunk)
                if size > most:
                    chunks.clear()
                    raise too_large(most)
        return b"".join(chunks)

    async def _decode(self, body: bytes, coding: str, most: int) -> bytes:
        try:
            return codings.decode(body, coding, min(most, _LARGE))
        except FetchError as error:
            if error.reason.code is not Failure.TOO_LARGE:
                raise
        async with self._large:
            return await asyncio.to_thread(codings.decode, body, coding, most)
