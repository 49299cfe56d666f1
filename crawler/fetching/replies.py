"""What a reply's status and headers say."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from string import punctuation
from time import time
from urllib.parse import quote

from scrapy.http import Response

from indexwhen.crawler.fetching.codings import GZIP
from indexwhen.crawler.fetching.failures import Failure
from indexwhen.pipelines.delivery.protocol import retry_after
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.robots import binding_rules, closed_to
from indexwhen.pipelines.reading.source import PDF
from indexwhen.pipelines.values.dates import parse_date
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import resolve

PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524)

_CHALLENGES = (b"Cf-Mitigated", b"X-Vercel-Mitigated", b"X-Amzn-Waf-Action")
_CACHES = {
    *(b"X-Cache", b"X-Cache-Status", b"X-Proxy-Cache", b"X-Fastcgi-Cache", b"Cdn-Cache"),
    *(b"Cf-Cache-Status", b"X-Vercel-Cache", b"X-Nextjs-Cache"),
}
_STALE = re.compile(r"stale|updating", re.I)
_QUOTED = re.compile(r'"[^"]*"')
_LIFETIMES = [re.compile(rf"\b{name}=(\d{{1,10}})") for name in ("s-maxage", "max-age")]
_BINARY = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")  # A tenth of compressed data. UTF-16 is full of zeros.
_CANONICAL = re.compile(r"""<([^<>]*)>[^<]*?;\s*rel\s*=\s*["']?canonical\b""", re.I)
_ETAG_DRESS = re.compile(r'^W/|(?:-(?:gzip|br|zstd|df))?"')  # What a compressing server or proxy adds.
_SENDABLE = re.compile(r"[ -~]{1,500}")
_PINNED_ETAG = re.compile(r'(?:W/)?"[01]-[\da-f]+"')  # nginx's, for a file dated 1970.
_VERCEL_BUILD_DATE = datetime.fromtimestamp(1_540_000_000, UTC)


def header(response: Response, name: bytes) -> str | None:
    value = response.headers.get(name)
    return None if value is None else value.decode(errors="replace")


def _lines(response: Response, name: bytes) -> list[str]:
    return [value.decode(errors="replace") for value in response.headers.getlist(name)]


def _names(response: Response) -> set[bytes]:
    """Quicker than Scrapy's search for each header that is not there."""
    return set(map(bytes.title, response.headers))


def location(response: Response) -> str | None:
    """Bytes that the server should have escaped go back as they came, whatever their encoding."""
    value = response.headers.get(b"Location")
    return resolve(response.url, quote(value.strip(), safe=punctuation)) if value else None


def wait_asked(response: Response) -> float | None:
    """A date is counted from the server's own clock."""
    sent = parse_date(header(response, b"Date"))
    return retry_after(header(response, b"Retry-After"), sent.timestamp() if sent else time())


def is_challenge(response: Response) -> bool:
    return not _names(response).isdisjoint(_CHALLENGES)


def is_stale(response: Response) -> bool:
    """Whether a CDN marks this as an expired copy, which it is now refreshing."""
    names = _names(response)
    if b"Age" in names and _has_expired(header(response, b"Age") or "", header(response, b"Cache-Control") or ""):
        return True
    if b"Cache-Status" in names:
        caches = _QUOTED.sub("", ",".join(_lines(response, b"Cache-Status"))).lower().split(",")
        if any(map(_gave_expired_copy, caches)):
            return True
    return any(_STALE.search(line) for name in names & _CACHES for line in _lines(response, name))


def _gave_expired_copy(cache: str) -> bool:
    """By RFC 9211, `fwd=stale` alone means that the cache had such a copy, and so asked the origin."""
    said = dict(each.strip().partition("=")[::2] for each in cache.split(";")[1:])
    if said.get("hit") in ("", "?1"):
        return said.get("ttl", "").startswith("-") or said.get("fwd") == "stale"
    return said.get("fwd") == "stale" and said.get("fwd-status", "").startswith("5")


def _has_expired(age: str, rules: str) -> bool:
    """Without stale-while-revalidate, the lifetime that clients are shown is often not the cache's own."""
    lifetime = next((found[1] for pattern in _LIFETIMES if (found := pattern.search(rules))), None)
    is_number = age.isdecimal() and len(age) <= 10
    return "stale-while-revalidate" in rules and lifetime is not None and is_number and int(age) > int(lifetime)


def conditions(etag: str | None, modified: str | None) -> dict[str, str]:
    return {"If-None-Match": etag} if etag else {"If-Modified-Since": modified or ""}


def names_other_version(response: Response, known: str | None) -> bool:
    """Whether a 304 carries another ETag than the one that it claims to match."""
    etag = header(response, b"Etag")
    return bool(etag and known and etag != known and _ETAG_DRESS.sub("", etag) != _ETAG_DRESS.sub("", known))


def visit_of(page: Page, response: Response) -> Visit:
    visit, names = Visit(page, response.status), _names(response)
    if not names.isdisjoint(_CHALLENGES):
        return Visit(page, response.status, refusal(response))
    if b"X-Robots-Tag" in names:
        lines = _lines(response, b"X-Robots-Tag")
        rules, visit.closed_to = binding_rules(lines), closed_to(lines)
        visit.robots, visit.noindex = ", ".join(rules), "noindex" in rules
    if response.status in (200, 203):
        visit.content_type = header(response, b"Content-Type") or ""
        if _is_binary_page(visit.content_type.lower(), response.body):
            return Visit(page, response.status, Failure.NOT_TEXT())
        visit.body = response.body
        visit.etag, visit.modified = validators(response)
        if b"Link" in names and (named := _CANONICAL.search(",".join(_lines(response, b"Link")))):
            visit.canonical = resolve(response.url, named[1])
    elif response.status in (401, 403):
        visit.failure = refusal(response)
    elif response.status != 304:
        visit.location = location(response)
    return visit


def _is_binary_page(content_type: str, body: bytes) -> bool:
    if (
        "html" not in content_type
        or "utf-16" in content_type
        or body.startswith((b"<!", PDF, b"\xff\xfe", b"\xfe\xff"))
    ):
        return False
    start = body[:2048]
    return start.startswith(GZIP) or (len(_BINARY.findall(start)) * 25 > len(start) and b"</" not in start[:200])


def validators(response: Response) -> tuple[str | None, str | None]:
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


def refusal(response: Response) -> Reason:
    if is_challenge(response):
        return Failure.CHALLENGED()
    return (Failure.NEEDS_LOGIN if response.status in (401, 403) else Failure.BAD_STATUS)(status=response.status)
