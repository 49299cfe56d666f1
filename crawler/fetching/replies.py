"""What a reply's status and headers say."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from scrapy.http import Response

from pipelines.dates import parse_date
from pipelines.items import Page, Visit
from pipelines.reading.robots import says_noindex
from pipelines.site import resolve

PASSING_STATUSES = (408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524)

_CHALLENGES = (b"Cf-Mitigated", b"X-Vercel-Mitigated", b"X-Amzn-Waf-Action")
_CACHES = (b"Cf-Cache-Status", b"X-Vercel-Cache", b"X-Nextjs-Cache", b"X-Cache", b"X-Cache-Status", b"Cache-Status")
_STALE = re.compile(r"stale(?!.*fwd-status)|updating|ttl=-", re.I)
_SENDABLE = re.compile(r"[ -~]{1,500}")
_PINNED_ETAG = re.compile(r'(?:W/)?"[01]-[\da-f]+"')  # nginx's, for a file dated 1970.
_VERCEL_BUILD_DATE = datetime.fromtimestamp(1_540_000_000, UTC)


def header(response: Response, name: bytes) -> str | None:
    values = dict.get(response.headers, name)
    return values[-1].decode(errors="replace") if values else None


def location(response: Response) -> str | None:
    return resolve(response.url, written) if (written := header(response, b"Location")) else None


def is_challenge(response: Response) -> bool:
    return not response.headers.keys().isdisjoint(_CHALLENGES)


def is_stale(response: Response) -> bool:
    """Whether a CDN marks this as an expired copy, which it is now refreshing."""
    return any(_STALE.search(header(response, name) or "") for name in response.headers.keys() & _CACHES)


def visit_of(page: Page, response: Response) -> Visit:
    if is_challenge(response):
        return Visit(page, response.status, "a bot wall challenged the request")
    visit = Visit(page, response.status)
    if b"X-Robots-Tag" in response.headers.keys():  # noqa: SIM118 (it skips the normalising of the name)
        visit.noindex = any(
            says_noindex(line.decode(errors="replace")) for line in response.headers.getlist("X-Robots-Tag")
        )
    if response.status in (200, 203):
        visit.body, visit.content_type = response.body, header(response, b"Content-Type") or ""
        visit.etag, visit.modified = _validators(response)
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
