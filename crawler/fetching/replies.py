"""What a reply's status and headers say."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from string import punctuation
from urllib.parse import quote

from scrapy.http import Response

from indexwhen.pipelines.dates import parse_date
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.robots import says_noindex
from indexwhen.pipelines.site import resolve

PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524)

_CHALLENGES = (b"Cf-Mitigated", b"X-Vercel-Mitigated", b"X-Amzn-Waf-Action")
_CACHES = {
    *(b"Cache-Status", b"X-Cache", b"X-Cache-Status", b"X-Proxy-Cache", b"X-Fastcgi-Cache", b"Cdn-Cache"),
    *(b"Cf-Cache-Status", b"X-Vercel-Cache", b"X-Nextjs-Cache"),
}
_STALE = re.compile(r"stale(?!.*fwd-status)|updating|ttl=-", re.I)
_LIFETIMES = [re.compile(rf"\b{name}=(\d{{1,10}})") for name in ("s-maxage", "max-age")]
_UNDONE = {"", "identity", "gzip", "deflate", "br", "zstd"}
_PACKED = re.compile(r"gzip|deflate|\bbr\b|zstd|compress|\bdc[bz]\b")
_CANONICAL = re.compile(r"""<([^<>]*)>[^<]*?;\s*rel\s*=\s*["']?canonical\b""", re.I)
_ETAG_DRESS = re.compile(r'^W/|(?:-(?:gzip|br|zstd|df))?"')  # What a compressing server or proxy adds.
_SENDABLE = re.compile(r"[ -~]{1,500}")
_PINNED_ETAG = re.compile(r'(?:W/)?"[01]-[\da-f]+"')  # nginx's, for a file dated 1970.
_VERCEL_BUILD_DATE = datetime.fromtimestamp(1_540_000_000, UTC)


def header(response: Response, name: bytes) -> str | None:
    values = dict.get(response.headers, name)
    return values[-1].decode(errors="replace") if values else None


def _lines(response: Response, name: bytes) -> list[str]:
    return [value.decode(errors="replace") for value in dict.get(response.headers, name, ())]


def location(response: Response) -> str | None:
    """Bytes that the server should have escaped go back as they came, whatever their encoding."""
    values = dict.get(response.headers, b"Location")
    return resolve(response.url, quote(values[-1].strip(), safe=punctuation)) if values and values[-1] else None


def is_challenge(response: Response) -> bool:
    return not response.headers.keys().isdisjoint(_CHALLENGES)


def is_stale(response: Response) -> bool:
    """Whether a CDN marks this as an expired copy, which it is now refreshing."""
    names = response.headers.keys()
    if b"Age" in names and _has_expired(header(response, b"Age") or "", header(response, b"Cache-Control") or ""):
        return True
    return any(_STALE.search(line) for name in names & _CACHES for line in _lines(response, name))


def _has_expired(age: str, rules: str) -> bool:
    """Without stale-while-revalidate, the lifetime that clients are shown is often not the cache's own."""
    lifetime = next((found[1] for pattern in _LIFETIMES if (found := pattern.search(rules))), None)
    is_number = age.isdecimal() and len(age) <= 10
    return "stale-while-revalidate" in rules and lifetime is not None and is_number and int(age) > int(lifetime)


def names_other_version(response: Response, page: Page) -> bool:
    """Whether a 304 carries another ETag than the one that it claims to match."""
    etag = header(response, b"Etag")
    return bool(
        etag and page.etag and etag != page.etag and _ETAG_DRESS.sub("", etag) != _ETAG_DRESS.sub("", page.etag)
    )


def visit_of(page: Page, response: Response) -> Visit:
    if is_challenge(response):
        return Visit(page, response.status, refusal(response))
    visit, names = Visit(page, response.status), response.headers.keys()
    if b"X-Robots-Tag" in names:
        visit.noindex = any(map(says_noindex, _lines(response, b"X-Robots-Tag")))
    if response.status in (200, 203):
        coding = ", ".join(_lines(response, b"Content-Encoding")).lower() if b"Content-Encoding" in names else ""
        if coding not in _UNDONE and _PACKED.search(coding):
            return Visit(page, response.status, f"it came in a Content-Encoding that was not asked for ({coding[:40]})")
        visit.body, visit.content_type = response.body, header(response, b"Content-Type") or ""
        visit.etag, visit.modified = _validators(response)
        if b"Link" in names and (named := _CANONICAL.search(",".join(_lines(response, b"Link")))):
            visit.canonical = resolve(response.url, named[1])
    elif response.status in (401, 403):
        visit.failure = refusal(response)
    elif response.status != 304:
        visit.location = location(response)
    return visit


def _validators(response: Response) -> tuple[str | None, str | None]:
    """None of them if the date is not to be trusted, since most servers make the ETag from it."""
    etag, modified = header(response, b"Etag"), header(response, b"Last-Modified")
    if modified and not _is_credible(modified, header(response, b"Date")):
        return None, None
    return (etag if etag and _SENDABLE.fullmatch(etag) and not _PINNED_ETAG.fullmatch(etag) else None), modified


@lru_cache(maxsize=64)
def _is_credible(modified: str, sent: str | None) -> bool:
    """Reproducible builds pin their dates; and a second edit within the same second would look like the first."""
    moment = parse_date(modified)
    if moment is None or not _SENDABLE.fullmatch(modified) or moment >= (parse_date(sent) or datetime.now(UTC)):
        return False
    is_new_year = moment == datetime(moment.year, 1, 1, tzinfo=UTC)
    return moment.year > 2000 and not is_new_year and moment != _VERCEL_BUILD_DATE


def refusal(response: Response) -> str:
    if is_challenge(response):
        return "a bot wall challenged the request, so let the user agent `indexwhen` through"
    hint = ", so it may need the `auth` or `header` setting" if response.status in (401, 403) else ""
    return f"it answered {response.status}{hint}"
