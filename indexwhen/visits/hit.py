"""One request of an access log, and how its values are read, whatever the log's layout."""

import re
from datetime import datetime
from functools import lru_cache
from math import isfinite
from typing import NamedTuple, Protocol

from indexwhen.pipelines.values.dates import parse_date

# The quick form comes first: it is right wherever no quote has a backslash before it.
QUOTED = r'(?:[^"]*+(?<!\\)|(?:[^"\\]++|\\.)*+)'
PLAIN_PATH = r'(/[-./0-9A-Z_a-z~]*+)[?" \t]'
NEVER = "(?!)"
MISREAD = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)

_ESCAPED_BYTE = re.compile(r"\\x([0-9a-fA-F]{2})|\\(.)")
_EARLIEST = 6e8  # 1989. A smaller number is a size or a duration.


class Hit(NamedTuple):
    at: float
    client: str  # As it is logged: perhaps with a port, or a list.
    host: str  # Empty where the log has none.
    method: str
    target: str  # The path and query.
    status: int
    agent: str
    forwarded_for: str = ""


class Layout(Protocol):
    """Where the fields stand in lines of one shape."""

    @property
    def glance(self) -> re.Pattern[str]:
        """It matches the usual line, and finds its `agent` far sooner than `parse` would."""

    @property
    def plain_path(self) -> re.Pattern[str]:
        """It finds the path, if that needs no decoding."""

    def parse(self, line: str) -> Hit:
        """It raises one of `MISREAD` for any other line."""


def request_of(written: str, method: str, host: str) -> tuple[str, str, str]:
    """The host, method and target. `written` is a path, a URL or a whole request line."""
    if not written.startswith(("/", "http")):
        method, _, rest = written.partition(" ")
        written = rest.rpartition(" ")[0] or rest
    if written.startswith("http"):  # As a proxy logs it.
        host, _, path = written.partition("//")[2].partition("/")
        written = f"/{path}"
    if "\\" in written:
        written = _ESCAPED_BYTE.sub(lambda each: each[2] or f"%{each[1]}", written)
    return host, method or "GET", written


def moment_of(written: str | float) -> float:
    """A date, as in `02/Jan/2026:15:04:05 +0100` or ISO 8601, or a Unix time in any unit down to nanoseconds."""
    if isinstance(written, str):
        if written[2:3] == "/":
            return _hour(written[:14], written[20:].lstrip(".0123456789")) + _SECONDS[written[15:20]]
        if not written.replace(".", "", 1).isdigit():
            if not (date := parse_date(written.replace("/", "-"))):
                raise ValueError
            return date.timestamp()
    if not (isfinite(moment := float(written)) and moment > _EARLIEST):
        raise ValueError
    while moment > 1e11:
        moment /= 1000
    return moment


_SECONDS = {f"{minute:02}:{second:02}": minute * 60 + second for minute in range(60) for second in range(61)}


@lru_cache(maxsize=16_384)
def _hour(hour: str, zone: str) -> float:
    """HAProxy gives no zone, and means the machine's own."""
    return datetime.strptime(hour + zone, "%d/%b/%Y:%H" + " %z" * bool(zone)).timestamp()  # noqa: DTZ007
