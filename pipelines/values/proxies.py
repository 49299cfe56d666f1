"""Which addresses `no_proxy` exempts. The crawl and delivery both ask here, so that they agree."""

from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


def bypasses_proxy(url: str) -> bool:
    """An entry is a domain or an address, with or without a port; or a network, or `*`."""
    parts = urlsplit(url)
    host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    for entry in getproxies().get("no", "").split(","):
        with suppress(ValueError):
            if ip_address(host) in ip_network(entry.strip(), strict=False):
                return True
    return any(proxy_bypass(each) for each in (host, f"[{host}]:{port}" if ":" in host else f"{host}:{port}"))
