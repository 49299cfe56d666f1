"""What a written date says, and whether it can be true."""

import re

from indexwhen.pipelines.values.dates import parse_date

MINUTE, HOUR, DAY = 60, 3600, 86_400

_EARLIEST = 662_688_000  # 1991. Reproducible builds and empty database fields give 1980, 1970 or the year 1.
_CLOCK_DRIFT = 10 * MINUTE
_FURTHEST_ZONE = 14 * HOUR
_ZONE = re.compile(r":\d\d(?:\.\d+)? ?(?:[+-]\d\d(?::?\d\d)?|Z|UTC?|GMT)$", re.I)


def moment_of(written: str | None) -> int | None:
    date = parse_date(written)
    return int(date.timestamp()) if date else None


def has_time(written: str) -> bool:
    return ":" in written


def has_zone(written: str) -> bool:
    return bool(_ZONE.search(written))


def leeway(written: str) -> int:
    """How far ahead of our clock a true date may read."""
    return _CLOCK_DRIFT if has_zone(written) else _FURTHEST_ZONE


def is_future(written: str, now: float) -> bool:
    return (moment_of(written) or 0) > now + leeway(written)


def is_possible(moment: int, now: float) -> bool:
    return _EARLIEST <= moment <= now
