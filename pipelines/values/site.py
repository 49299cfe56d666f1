"""Addresses: what a site is, which URLs belong to it, and how people name groups of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from ipaddress import ip_address
from urllib.parse import quote, unquote, urljoin, urlsplit, urlunsplit

from indexwhen.pipelines.values.errors import UsageError

MAX_URL_LENGTH = 2048  # The sitemap protocol's limit.

_ALREADY_NORMAL = re.compile(r"https?://[a-z0-9.-]+(?::(?!80/|443/)[1-5]?\d{1,4})?(?:/(?!\.)[\w.~-]*)+", re.ASCII)
_ESCAPE = re.compile(r"%(?:[a-f][0-9a-fA-F]|[0-9A-F][a-f])")
_HOST = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*\.?|[0-9a-f:.]+")
_NAMES_A_LISTING = re.compile(
    r"\.(?:xml|gz|txt|rss|atom|rdf|ashx)/?$|(?<!/index)\.(?:php|aspx?)/?$"
    r"|sitemap[^/]*$|/sitemaps?/|/(?:feed|rss|atom)/?$",
    re.I,
)
_ASKS_FOR_A_LISTING = re.compile(r"sitemap|\b(?:feed=|format=(?:feed|rss|atom|xml))", re.I)


def normal_url(url: str) -> str | None:
    """The form in which an address is asked for, stored and sent, with its own escapes; None if it is no http(s) address."""
    if _ALREADY_NORMAL.fullmatch(url):
        return url
    from w3lib.url import safe_url_string

    try:
        parts = urlsplit(safe_url_string(url.strip()))
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not host or not _HOST.fullmatch(host):
        return None
    netloc = f"[{host}]" if ":" in host else host
    if port not in (None, 443 if parts.scheme == "https" else 80):
        netloc += f":{port}"
    return urlunsplit((parts.scheme, netloc, parts.path or "/", parts.query, ""))


def folded(url: str) -> str:
    """The same for every spelling of an address's escapes, such as `%d0` and `%D0`."""
    return _ESCAPE.sub(lambda escape: escape[0].upper(), url) if "%" in url else url


def resolve(base: str, reference: str) -> str | None:
    """The normal URL that a redirect or a robots.txt line names, if any."""
    try:
        return normal_url(urljoin(base, reference))
    except ValueError:
        return None


def page_url(typed: str) -> str:
    """An address as a person would type or paste it, with or without its scheme."""
    text = typed.strip()
    if "://" not in text:
        guess = normal_url(f"http://{text}")
        text = f"{'http' if guess and is_local(guess) else 'https'}://{text}"
    if re.match(r"[^/]*://[^/?#]*@", text):
        raise UsageError("Put the site's user and password in the `auth` setting, not in its address.")
    url = normal_url(text)
    if url is None or typed.startswith(("/", ".")):
        raise UsageError(f"{typed!r} is not a web address: give one such as https://example.com/.")
    return url


def host_of(url: str) -> str:
    """The host and port of a normal URL."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def path_of(url: str) -> str:
    """The path and query of a normal URL."""
    return "/" + url.split("/", 3)[3]


def is_local(url: str) -> bool:
    """Whether the address plainly names this machine or a private network."""
    host = urlsplit(url).hostname or ""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


@lru_cache(maxsize=64)
def registrable_domain(host: str) -> str:
    from tldextract import TLDExtract

    # With no URLs and no cache folder, tldextract reads its bundled suffix list and downloads nothing.
    parts = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)(host)
    return parts.top_domain_under_public_suffix or parts.domain


@dataclass(frozen=True)
class Site:
    """A site, known by the address that its crawl starts from."""

    url: str
    former_host: str | None = None  # Of the address that was given, if that redirects here.

    @classmethod
    def parse(cls, typed: str) -> "Site":
        url = page_url(typed)
        site = cls(url)
        if site.names_listing:
            return site
        folder = re.sub(r"/(?:[^/]*\.html?|index\.\w+)$", "", urlsplit(url).path).rstrip("/")
        return cls(f"{site.origin}{folder}/")

    @property
    def origin(self) -> str:
        return origin_of(self.url)

    @cached_property
    def host(self) -> str:
        """The host and port, less `www.`: both spellings are one site."""
        return host_of(self.url).removeprefix("www.")

    @cached_property
    def names_listing(self) -> bool:
        """Whether the address is that of a sitemap or robots.txt, and not of a folder."""
        parts = urlsplit(self.url)
        return bool(_NAMES_A_LISTING.search(parts.path) or _ASKS_FOR_A_LISTING.search(parts.query))

    @cached_property
    def folder(self) -> str:
        """The path under which pages count."""
        return "/" if self.names_listing else folded(path_of(self.url))

    @property
    def name(self) -> str:
        """The name of the site's files in the state folder, and of the site in a webhook's address."""
        folder = folded(urlsplit(self.url).path).rpartition("/")[0]
        return quote(re.sub(r"[/:\[\]]+", "_", self.host + folder), safe="").replace("%25", "%")[:200]

    def has_host(self, url: str) -> bool:
        return host_of(url).removeprefix("www.") in (self.host, self.former_host)

    def is_key_page(self, url: str, key_pages: Iterable[str]) -> bool:
        """The home page is always one."""
        homes = (self.folder, f"{self.folder}index.html", self.folder.rstrip("/"))
        return path_of(url) in homes or matches(url, key_pages)

    def has_page(self, url: str) -> bool:
        return self.has_host(url) and (self.folder == "/" or f"{folded(path_of(url))}/".startswith(self.folder))


@lru_cache(maxsize=256)
def _compile(pattern: str) -> re.Pattern[str]:
    if "://" in pattern and (url := normal_url(pattern)):
        pattern = path_of(url)
    first, *rest = map(re.escape, unquote(pattern).split("*"))
    # Atomic groups keep the match linear, however many stars there are.
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
    return re.compile(first + middle + (f".*{rest[-1]}" if rest else ""), re.S)


def check_pattern(pattern: str) -> str:
    if not pattern.startswith(("/", "*", "http://", "https://")) or "\\" in pattern:
        raise UsageError(f"{pattern!r} is not a URL pattern: write a path with * for any text, such as '/blog/*'.")
    return pattern


def matches(url: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern covers the whole of the URL's path and query; `*` stands for any text."""
    return any(_compile(pattern).fullmatch(unquote(path_of(url))) for pattern in patterns)
