"""Dates as sitemaps, feeds and HTTP headers write them."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_YEAR_OR_MONTH = re.compile(r"([0-9]{4})(?:-([0-9]{2}))?")
# fromisoformat alone would read the Unix time 1701011200 as a day in 1701.
_ISO_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[Tt ]|\Z)")


def parse_date(text: str | None) -> datetime | None:
    """Read a W3C or RFC 822 date. One with no zone is taken as UTC, and a bad one is None."""
    if not text:
        return None
    try:
        moment = _parse(text.strip())
        if moment.tzinfo is None:
            return moment.replace(tzinfo=UTC)
        moment.astimezone(UTC)  # Placeholders such as 0001-01-01T00:00+01:00 overflow here, and not in the caller.
    except (ValueError, OverflowError):
        return None
    return moment


def _parse(text: str) -> datetime:
    if _ISO_DAY.match(text):
        return datetime.fromisoformat(text.upper().removesuffix(" UTC"))
    if match := _YEAR_OR_MONTH.fullmatch(text):
        return datetime(int(match[1]), int(match[2] or 1), 1, tzinfo=UTC)
    return parsedate_to_datetime(text)
