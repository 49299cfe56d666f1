"""Link targets and image sources, less what changes while the thing they point at does not."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

_TRACKING = re.compile(
    r"utm_.*|mc_[ce]id|_ga|_gl|_hs.*|hsa_.*|pk_.*|mtm_.*|(?:g|d|fb|ms|tw|tt|y)cl(?:k?id)|[gw]braid|igshid|mkt_tok|spm"
    r"|ref_src|srsltid|.*nonce|.*csrf.*|_token|phpsessid|jsessionid|sessionid|x-amz-.*|x-goog-.*|signature|expires",
    re.I,
)
# On an asset, a parameter is a stamp, a size or a signature far more often than a name.
_NAMES_AN_ASSET = re.compile(r"(?:.*[_-])?id|url|src|href|file(?:name)?|path|name|img|image|text|title|uuid", re.I)
_STAMP = re.compile(
    r"v|ver|version|rev|t|ts|timestamp|time|_|cb|cache.*|h|hash|build|m|mtime|token|sig|exp|dpl|itok|[\da-f.]{6,}"
    r"|w|width|height|q|quality|dpr|fit|fm|format|auto|crop|resize|size|s|ssl|strip|ix.*|policy|key-pair-id|s[a-z]",
    re.I,
)
_FILE = re.compile(r"\.(?:pdf|zip|gz|csv|docx?|xlsx?|pptx?|epub|css|js|png|jpe?g|gif|svg|webp|avif|mp[34]|webm)$", re.I)
_HASH_IN_NAME = re.compile(
    r"(?<=_hu[\da-f]{32})_[^/.]*|_hu(?![\da-f]{32})_?[\da-f]{8,}[^/.]*"  # Hugo, but for the original's own digest
    r"|(?<=[^/])[._-](?=\d*[a-f])[\da-f]{8,64}(?=\.[\w.]{2,12}$)"  # webpack and its kin
    r"|(?<=/static/)[\da-f]{32}/(?:[\da-f]{5}/)?"  # Gatsby
    r"|/cdn-cgi/image/[^/]+"
    r"|\.pagespeed\..*"
)
_BUNDLED = re.compile(r"(/(?:_astro|_app|_next|_nuxt|assets)/.*?[^/])[.-]([\w~-]{8,13}?(?:_\w{4,8})?)(\.\w+)$")
_WORDS = re.compile(r"(?:[A-Z]?[a-z]{3,}|[_-])*\d*|[\d_-]+")
SAME_PAGE = re.compile(r"(?:/index\.(?:html?|php)|\.html?|/)$")


@lru_cache(maxsize=8192)
def target(base: str, href: str) -> str:
    """Where a link leads: a path within the site of `base`, else a URL without its scheme."""
    try:
        parts = urlsplit(urljoin(base, href.strip()))
    except ValueError:
        return href
    if parts.scheme not in ("http", "https"):
        return "" if parts.scheme == "javascript" else unquote(href.strip())
    path = unquote(parts.path).partition(";jsessionid=")[0]
    pairs = parse_qsl(parts.query, keep_blank_values=True) if parts.query else []
    query = [pair for pair in pairs if not _TRACKING.fullmatch(pair[0])]
    if _FILE.search(path):
        path, query = _unstamped(path), [pair for pair in query if not _STAMP.fullmatch(pair[0])]
    return _spell(base, parts.netloc, SAME_PAGE.sub("", path) or "/", query)


def is_internal(leads_to: str) -> bool:
    return leads_to.startswith("/") and not leads_to.startswith("//")


@lru_cache(maxsize=4096)
def asset(base: str, src: str) -> str:
    """Which image or video is shown, whatever its size, stamp or signature."""
    try:
        parts = urlsplit(urljoin(base, src.strip()))
    except ValueError:
        return src
    path, query = unquote(parts.path), parse_qsl(parts.query)
    for name, value in query:
        if name in ("url", "src", "href") and _FILE.search(value.partition("?")[0]):  # A resizing service.
            return asset(base, value)
    if _FILE.search(path):
        query = [pair for pair in query if _NAMES_AN_ASSET.fullmatch(pair[0])]
    query = [pair for pair in query if not (_STAMP.fullmatch(pair[0]) or _TRACKING.fullmatch(pair[0]))]
    return _spell(base, parts.netloc, _unstamped(path), query)


def _unstamped(path: str) -> str:
    plain = _HASH_IN_NAME.sub("", path)
    if plain == path and (bundled := _BUNDLED.search(path)) and _is_hash(bundled[2]):
        return path[: bundled.start()] + bundled[1] + bundled[3]
    return plain


def _is_hash(text: str) -> bool:
    return text != text.lower() and not _WORDS.fullmatch(text)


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
