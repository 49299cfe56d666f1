"""Keep a site from sending us to a network that is more private than its own.

It is aiohttp's resolver, so the addresses that are judged are the very ones that are connected to.
"""

import asyncio
import socket
from contextlib import suppress
from enum import IntEnum
from ipaddress import IPv6Address, ip_address, ip_network

from aiohttp.abc import AbstractResolver, ResolveResult

from indexwhen.crawler.fetching.failures import Failure, FetchError

_NAT64 = ip_network("64:ff9b::/96")
_PATIENCE = 2  # Seconds. Behind a proxy, this machine may have no resolver that answers.


class Privacy(IntEnum):
    PUBLIC = 0
    PRIVATE = 1
    THIS_MACHINE = 2  # With its link, where a cloud keeps the machine's credentials.


def privacy_of(address: str) -> Privacy:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        ip = ip.ipv4_mapped or ip.sixtofour or (ip_address(int(ip) % 2**32) if ip in _NAT64 else ip)
    if ip.is_loopback or ip.is_link_local or ip.is_unspecified:
        return Privacy.THIS_MACHINE
    return Privacy.PUBLIC if ip.is_global else Privacy.PRIVATE


class GuardedResolver(AbstractResolver):
    def __init__(self, home: str | None) -> None:
        self._home = home  # The site's host name. With None, the user has named each address.
        self._home_privacy: Privacy | None = None  # As first seen, so that a later answer cannot raise it.
        self._proxies: set[str] = set()
        self._checked: set[str] = set()

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_UNSPEC) -> list[ResolveResult]:
        found = await _look_up(host)
        allowed = found if host in self._proxies else await self._admit(host, found)
        flags = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        return [
            ResolveResult(hostname=host, host=address, port=port, family=_family(address), proto=0, flags=flags)
            for address in allowed
        ]

    async def check(self, host: str, proxy: str | None) -> None:
        """For what `resolve` is never asked to judge: an IP address, and a name that a proxy will resolve."""
        if proxy:
            self._proxies.add(proxy)
        if host == self._home or host in self._checked:
            return
        if proxy or host in self._proxies or _is_address(host):
            found = await _look_up_if_possible(host)
            if found and await self._admit(host, found) != found:
                raise FetchError(Failure.PRIVATE_NETWORK())
            self._checked.add(host)

    async def close(self) -> None:
        """It holds nothing open."""

    async def _admit(self, host: str, addresses: list[str]) -> list[str]:
        if self._home is None or (host != self._home and not any(map(privacy_of, addresses))):
            return addresses
        if self._home_privacy is None:
            own = addresses if host == self._home else await _look_up_if_possible(self._home)
            self._home_privacy = min(map(privacy_of, own), default=Privacy.PUBLIC)
        if allowed := [address for address in addresses if privacy_of(address) <= self._home_privacy]:
            return allowed
        raise FetchError(Failure.PRIVATE_NETWORK())


async def _look_up(host: str) -> list[str]:
    if _is_address(host):
        return [host]
    found = await asyncio.to_thread(socket.getaddrinfo, host, None, 0, socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


async def _look_up_if_possible(host: str) -> list[str]:
    if host.rstrip(".").rpartition(".")[2] == "localhost":  # Whatever this machine's resolver makes of it (RFC 6761).
        return ["127.0.0.1"]
    with suppress(OSError, UnicodeError):
        return await asyncio.wait_for(_look_up(host), _PATIENCE)
    return []


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _family(address: str) -> int:
    return socket.AF_INET6 if ":" in address else socket.AF_INET
