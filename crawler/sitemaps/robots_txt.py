"""robots.txt: the sitemaps that it names, and the pages that it closes to search engines."""

import re

from protego import Protego
from w3lib.encoding import html_to_unicode

from indexwhen.pipelines.values.site import resolve

MAX_BYTES = 500 * 1024  # As much as Google reads.

_ENGINES = ("Bingbot", "YandexBot", "SeznamBot", "Yeti")
_SITEMAP = re.compile(r"^[ \t]*site-?map[ \t]*:[ \t]*([^\s#]+)", re.I | re.M)
_DISALLOWS = re.compile(r"dis\w+[ \t]*:[ \t]*[^\s#]", re.I)


def decode(body: bytes) -> str:
    lines = html_to_unicode("charset=utf-8", body[:MAX_BYTES])[1].splitlines()
    return "\n".join(lines[:-1] if len(body) > MAX_BYTES else lines)  # A rule that is cut short would cover more.


class Robots:
    def __init__(self, text: str, url: str) -> None:
        self.sitemaps = [address for named in _SITEMAP.findall(text) if (address := resolve(url, named))]
        self._rules = Protego.parse(text) if _DISALLOWS.search(text) else None

    def disallows(self, url: str) -> bool:
        """To every engine: while one may read the page, it is worth announcing."""
        return self._rules is not None and not any(self._rules.can_fetch(url, engine) for engine in _ENGINES)

    def closed_to(self, url: str) -> set[str]:
        """The engines that may not read it; none if that is all, which is an incident."""
        if self._rules is None or self.disallows(url):
            return set()
        return {engine for engine in ("Googlebot", *_ENGINES) if not self._rules.can_fetch(url, engine)}
