"""Match the requests of crawlers with what the engines were told, and keep each one's first."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import groupby
from math import inf
from operator import attrgetter
from urllib.parse import unquote

from indexwhen.pipelines.store.visits import Announcement
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.site import host_of, path_of
from indexwhen.visits.clients import visitor
from indexwhen.visits.crawlers import Proof, verify
from indexwhen.visits.hit import Hit

_MOST_UNCHECKED = 50_000  # Requests that wait for DNS.
_LOOKUPS_AT_ONCE = 32
_GIVES_PAGE = (200, 203, 206, 304)
_GIVES_REMOVAL = (*_GIVES_PAGE, 301, 302, 303, 307, 308, 404, 410)
_WHEN = attrgetter("announced")


class SiteFetches:
    """One site's announcements, and the first fetches of them that have been found so far."""

    def __init__(self, url: str, announcements: Iterator[Announcement]) -> None:
        self.url = url
        self.by_target: dict[str, tuple[tuple[Announcement, ...], ...]] = {}  # For each URL with that path and query.
        for page, told in groupby(announcements, attrgetter("url")):
            target = unquote(path_of(page))
            self.by_target[target] = (*self.by_target.get(target, ()), tuple(told))
        self.firsts: defaultdict[str, dict[Announcement, float]] = defaultdict(dict)  # By engine.

    def note(self, told: Announcement, engine: str, at: float) -> None:
        if at < self.firsts[engine].get(told, inf):
            self.firsts[engine][told] = at

    def fetches(self) -> Iterator[tuple[Announcement, str, float]]:
        return ((told, engine, at) for engine, firsts in self.firsts.items() for told, at in firsts.items())


class Matcher:
    def __init__(self, sites: list[SiteFetches], *, verifies: bool) -> None:
        self._sites, self._verifies = sites, verifies
        self._is_one_host = len({host_of(each.url).removeprefix("www.") for each in sites}) == 1
        self.paths = {target.partition("?")[0] for site in sites for target in site.by_target}
        self._unchecked: dict[tuple[str, str, SiteFetches, Announcement], float] = {}
        self._proofs: dict[tuple[str, str], Proof] = {}  # By address and engine.
        self.other_host: str | None = None  # One that crawlers asked for an announced path.

    def add(self, engine: str, hit: Hit) -> None:
        target = unquote(hit.target)
        for site in self._sites:
            for timeline in site.by_target.get(target, ()) if hit.method.upper() == "GET" else ():
                # A log may give whole seconds, and an engine may come before its reply has reached us.
                before = bisect_left(timeline, int(hit.at) + 1, key=_WHEN)
                if before and self._is_fetch_of(told := timeline[before - 1], hit):
                    self._claim(site, told, engine, hit)

    def _is_fetch_of(self, told: Announcement, hit: Hit) -> bool:
        """A redirect from `http:` to the live page is not yet a fetch of it, nor is a refusal."""
        if not (hit.host or self._is_one_host):
            raise UsageError("This log names no host, and several sites are stored: say whose it is with --site.")
        if hit.host and not _is_same_host(hit.host, host_of(told.url)):
            self.other_host = hit.host
            return False
        return hit.status in (_GIVES_PAGE if told.is_live else _GIVES_REMOVAL)

    def _claim(self, site: SiteFetches, told: Announcement, engine: str, hit: Hit) -> None:
        if not self._verifies:
            site.note(told, engine, hit.at)
        elif hit.at < site.firsts[engine].get(told, inf):
            claim = (visitor(hit.client, hit.forwarded_for), engine, site, told)
            self._unchecked[claim] = min(hit.at, self._unchecked.get(claim, inf))
            if len(self._unchecked) >= _MOST_UNCHECKED:
                self.check()

    def check(self) -> None:
        """DNS is asked only about addresses that would make a visit, and once about each."""
        new = list({claim[:2] for claim in self._unchecked} - self._proofs.keys())
        with ThreadPoolExecutor(_LOOKUPS_AT_ONCE) as threads:
            self._proofs.update(zip(new, threads.map(lambda each: verify(*each), new), strict=True))
        for (client, engine, site, told), at in self._unchecked.items():
            if self._proofs[client, engine] is Proof.GENUINE:
                site.note(told, engine, at)
        self._unchecked.clear()

    @property
    def addresses(self) -> Mapping[Proof, int]:
        return Counter(self._proofs.values())


@lru_cache(maxsize=1024)
def _is_same_host(logged: str, own: str) -> bool:
    """With or without `www.`. A port counts only where both have one, since a proxy may listen on another."""
    (name, port), (own_name, own_port) = (_name_and_port(each) for each in (logged, own))
    return name == own_name and (port == own_port or not (port and own_port))


def _name_and_port(host: str) -> tuple[str, str]:
    name, colon, port = host.lower().removeprefix("www.").rpartition(":")
    return (name.rstrip("."), port) if colon and port.isdigit() else (f"{name}{colon}{port}".rstrip("."), "")
