"""Which of the addresses in a line is the visitor's."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_PORT = re.compile(r"\[(.*)\](?::\d+)?|([^:]*):\d+")
_INNER = tuple(
    map(
        ip_network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "127.0.0.0/8", "fc00::/7", "::1")
    )
)


def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    """With or without a port."""
    found = _PORT.fullmatch(text)
    for written in (found[1] or found[2] or "",) if found else (text, re.sub(r":\d+$", "", text)):
        try:
            address = ip_address(written)
        except ValueError:
            continue
        return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
    return None


def addresses_in(text: str) -> list[IPv4Address | IPv6Address]:
    return [address for each in text.replace(",", " ").split() if (address := parse_address(each))]


@lru_cache(maxsize=20_000)
def visitor(client: str, forwarded_for: str) -> str:
    """A list in the client's place begins with the visitor. Beside a proxy's address, only its end is trusted.

    Anyone can send `X-Forwarded-For`, so it counts only when it came through a proxy on a private network.
    """
    logged = _outer(client)
    is_proxy = not logged[0].is_global if logged else client in ("", "-", "unix:")
    if is_proxy and (forwarded := _outer(forwarded_for)):
        return str(forwarded[-1])
    return str(logged[0]) if logged else client


def _outer(text: str) -> list[IPv4Address | IPv6Address]:
    """Less those of the site's own proxies, if there are others."""
    addresses = addresses_in(text)
    return [each for each in addresses if not any(each in network for network in _INNER)] or addresses
