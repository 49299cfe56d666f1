"""Who may use the console: logins, the limit on guesses, and the test for a request that another site forged."""

import secrets
from asyncio import Future
from collections import deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from ipaddress import ip_address, ip_network
from math import ceil
from time import time

from indexwhen.server.hook import is_same

LOGIN_SECONDS = 12 * 3600
GUESS_SECONDS = 300
GUESSES_EACH, GUESSES_ALL = 5, 30  # Wrong passwords in that time: from one address, and from all.

_MOST_LOGINS = 1000


@dataclass
class Login:
    sites: frozenset[str]
    expires: float
    token: str = field(default_factory=secrets.token_urlsafe)  # In every form, where another site cannot read it.
    presses: dict[str, Future[str]] = field(default_factory=dict)  # The latest buttons, each with what came of it.


class Logins:
    """Kept in memory, so a restart, which is also how a password changes, ends them all."""

    def __init__(self, passwords: Mapping[str, str], clock: Callable[[], float] = time) -> None:
        self._passwords = passwords  # By site.
        self._clock = clock
        self._logins: dict[bytes, Login] = {}
        self._guesses: deque[tuple[float, str]] = deque(maxlen=GUESSES_ALL)

    def wait_for(self, address: str) -> int:
        """The seconds until this address may try a password."""
        own = [at for at, network in self._guesses if network == _network(address)]
        everyone = [at for at, _ in self._guesses]
        limits = ((own, GUESSES_EACH), (everyone, GUESSES_ALL))
        ends = [times[-most] + GUESS_SECONDS for times, most in limits if len(times) >= most]
        return max(0, ceil(max(ends, default=0) - self._clock()))

    def start(self, password: str, address: str) -> str | None:
        """The cookie of a login to each site that has this password; None if none has."""
        sites = frozenset(site for site, own in self._passwords.items() if is_same(password.strip(), own))
        if not sites:
            self._guesses.append((self._clock(), _network(address)))
            return None
        if len(self._logins) >= _MOST_LOGINS:
            del self._logins[next(iter(self._logins))]
        cookie = secrets.token_urlsafe()
        self._logins[_digest(cookie)] = Login(sites, self._clock() + LOGIN_SECONDS)
        return cookie

    def find(self, cookie: str) -> Login | None:
        login = self._logins.get(_digest(cookie))
        return login if login and login.expires > self._clock() else None

    def end(self, cookie: str) -> None:
        self._logins.pop(_digest(cookie), None)


def is_from_elsewhere(headers: Mapping[str, str], own_hosts: Collection[str]) -> bool:
    """By the browser's own word. It gives Sec-Fetch-Site only over HTTPS and on loopback."""
    if relation := headers.get("Sec-Fetch-Site"):
        return relation not in ("same-origin", "none")
    return "Origin" in headers and headers["Origin"].partition("://")[2] not in own_hosts


def _network(address: str) -> str:
    """One subscriber has a whole /64 of IPv6."""
    if ":" not in address or getattr(ip_address(address), "ipv4_mapped", None):
        return address
    return str(ip_network((address.partition("%")[0], 64), strict=False))


def _digest(text: str) -> bytes:
    return sha256(text.encode(errors="replace")).digest()
