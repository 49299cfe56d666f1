"""Scrapy's download handler for http(s), on aiohttp. It verifies TLS, keeps no cookies and follows nothing."""

import asyncio
from contextlib import AsyncExitStack
from functools import cache
from urllib.request import getproxies, proxy_bypass

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from yarl import URL

from indexwhen.crawler.fetching.failures import FetchError, too_large

_LARGE = 1_000_000  # Bytes. Only a few replies over this size are read at a time, which bounds memory.
_LARGE_AT_ONCE = 3


class HttpHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        connector = aiohttp.TCPConnector(limit=0, resolver=aiohttp.ThreadedResolver())
        self._session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None),
            max_field_size=65536,  # Content-Security-Policy headers can be this long.
        )
        self._large = asyncio.Semaphore(_LARGE_AT_ONCE)

    async def download_request(self, request: Request) -> Response:
        url, seconds = URL(request.url, encoded=True), request.meta["download_timeout"]
        proxy = _proxy(url.scheme, url.raw_host or "")
        try:
            async with (
                asyncio.timeout(seconds),
                self._session.request(
                    request.method,
                    url,
                    data=request.body or None,
                    headers=request.meta["headers"],
                    allow_redirects=False,
                    proxy=proxy,
                ) as reply,
            ):
                body = await self._read(reply, request.meta["download_maxsize"])
        except TimeoutError:
            raise FetchError(f"it took more than {seconds:g} s", overload=True) from None
        except aiohttp.ClientConnectorDNSError:
            raise FetchError("its host name is not known", passing=True, no_host=True) from None
        except aiohttp.ClientConnectorCertificateError as error:
            raise FetchError(
                f"its TLS certificate is not trusted ({error.certificate_error})", unreachable=True
            ) from None
        except aiohttp.ClientConnectorError as error:
            raise FetchError(
                f"no connection could be made ({error.strerror})", passing=True, overload=True, unreachable=True
            ) from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise FetchError(f"its reply was broken or cut off ({type(error).__name__})", passing=True) from None
        response = Response(request.url, reply.status, body=body, request=request)
        # Every name gets one spelling, so that a header is found without Scrapy's search through all the others.
        for name, value in reply.raw_headers:
            dict.setdefault(response.headers, name.title(), []).append(value)
        return response

    async def _read(self, reply: aiohttp.ClientResponse, most: int) -> bytes:
        """The body after any Content-Encoding is undone, which is also what `most` limits."""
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
        return b"".join(chunks)

    async def close(self) -> None:
        await self._session.close()


@cache
def _proxy(scheme: str, host: str) -> str | None:
    proxy = getproxies().get(scheme)
    return proxy if proxy and not proxy_bypass(host) else None
