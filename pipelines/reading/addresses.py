"""Link targets and image sources, less what changes while the thing they point at does not."""

import re
from functools import lru_cache
from posixpath import normpath
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from indexwhen.pipelines.reading.vocabulary import DOWNLOAD, PICTURE, SIZE_OR_STAMP, TRACKING
from indexwhen.pipelines.values.site import origin_of

# What tells of a picture's size, quality or format, and not of its content.
_RENDITION = re.compile(
    r"(?<=_hu[\da-f]{32})_[^/.]*"  # Hugo
    r"|(?<=/static/[\da-f]{32}/)[\da-f]{5}/"  # Gatsby
    r"|(?<=\.[\w-]{8})_\w{4,8}(?=\.\w+$)"  # Astro
    r"|/cdn-cgi/image/[^/]+|\.pagespeed\..*|(?:/size)?/(?:[\w,]*,)?[wh]_?\d{2,4}(?:[h,][\w,.]*)?(?:/format/\w+)?(?=/)"
)
# What a bundler puts into a name: a digest that is hexadecimal, or of mixed case and no word.
CONTENT_HASH = re.compile(
    r"_hu_?[\da-f]{8,}[^/.]*|(?<=/static)/[\da-f]{32}|[.-](?:(?=\d*[a-f])[\da-f]{8,64}"
    r"|(?=[\w~-]*[A-Z])(?!(?:[A-Z]?[a-z]{3,}+|[_-])*+\d*\.)[\w~-]{8,13})(?=\.\w+$)"
)
_PLAIN_PATH = re.compile(r"(?!//)[\w./-]+")
SAME_PAGE = re.compile(r"(?:/index\.(?:html?|php)|\.html?|/)$")


def _deciding(base: str, address: str) -> str:
    """As much of a base as an address depends on. Many pages share that, so it makes a better cache key."""
    if address.startswith(("/", "https://", "http://")):
        return origin_of(base) + "/"
    return base if address[:1] in "?# " else base[: base.partition("?")[0].rfind("/") + 1]


def target(base: str, href: str) -> str:
    """Where a link leads: a path within the site of `base`, else a URL without its scheme."""
    return _target(_deciding(base, href), href)


@lru_cache(maxsize=8192)
def _target(base: str, href: str) -> str:
    if href.startswith(root := origin_of(base) + "/") and not href.startswith(root + "/"):
        href = href[len(root) - 1 :]
    if _PLAIN_PATH.fullmatch(href) and not PICTURE.search(href):  # Most are, and this is five times as quick.
        folder = "" if href[0] == "/" else unquote(urlsplit(base).path).rpartition("/")[0] + "/"
        return SAME_PAGE.sub("", normpath(folder + href)) or "/"
    try:
        parts = urlsplit(urljoin(base, href.strip()))
    except ValueError:
        return href
    if parts.scheme not in ("http", "https"):
        return "" if parts.scheme == "javascript" else unquote(href.strip())
    path = unquote(parts.path).partition(";jsessionid=")[0]
    if PICTURE.search(path):
        return asset(base, href)
    pairs = parse_qsl(parts.query, keep_blank_values=True) if parts.query else []
    query = [pair for pair in pairs if not TRACKING.fullmatch(pair[0])]
    return _spell(base, parts.netloc, SAME_PAGE.sub("", path) or "/", query)


def is_internal(leads_to: str) -> bool:
    return leads_to.startswith("/") and not leads_to.startswith("//")


def is_page(leads_to: str) -> bool:
    """On the site, and no download."""
    return is_internal(leads_to) and not DOWNLOAD.search(leads_to)


def asset(base: str, src: str) -> str:
    """Which picture is shown, whatever its size, stamp or signature."""
    return _asset(_deciding(base, src), src)


@lru_cache(maxsize=4096)
def _asset(base: str, src: str) -> str:
    try:
        parts = urlsplit(urljoin(base, src.strip()))
    except ValueError:
        return src
    path, query = unquote(parts.path), parse_qsl(parts.query)
    for name, value in query:
        if name in ("url", "src", "href") and (PICTURE.search(value.partition("?")[0]) or "://" in value[:8]):
            return asset(base, value)  # Behind a resizing service.
    query = [pair for pair in query if not _is_size_or_stamp(*pair)]
    return _spell(base, parts.netloc, _RENDITION.sub("", path), query)


def _is_size_or_stamp(name: str, value: str) -> bool:
    if PICTURE.search(value):
        return False
    is_quality = name == "q" and value.isdigit()  # Else it is what a map or chart was asked for.
    return is_quality or bool(SIZE_OR_STAMP.fullmatch(name) or TRACKING.fullmatch(name))


def _spell(base: str, host: str, path: str, query: list[tuple[str, str]]) -> str:
    host = host.lower().removeprefix("www.")
    prefix = "" if host == urlsplit(base).netloc.removeprefix("www.") else f"//{host}"
    return prefix + path + ("?" + "&".join(f"{name}={value}" for name, value in sorted(query)) if query else "")


def decode_email(cipher: str) -> str:
    """Undo Cloudflare's obfuscation, whose key is the first byte and differs in every reply."""
    try:
        key, *rest = bytes.fromhex(cipher)
    except ValueError:
        return ""
    return "".join(filter(str.isprintable, bytes(byte ^ key for byte in rest).decode(errors="replace")))
