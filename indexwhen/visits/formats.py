"""One line of an access log, in each of the formats."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from math import isfinite
from typing import Any, NamedTuple, Protocol
from urllib.parse import unquote

from indexwhen.pipelines.values.dates import parse_date

FORMAT_NAMES = "the combined format of nginx and Apache, the JSON of Caddy, Cloudflare or Traefik, or CloudFront's"

# The quick form comes first: it is right wherever no quote has a backslash before it.
_QUOTED = r'(?:[^"]*+(?<!\\)|(?:[^"\\]++|\\.)*+)'
_PLAIN_PATH = r'(/[-./0-9A-Z_a-z~]*+)[?" \t]'
_ESCAPED_BYTE = re.compile(r"\\x([0-9a-fA-F]{2})|\\(.)")
_decoded = lru_cache(maxsize=1024)(unquote)
_CLOUDFRONT_FIELDS = (
    "date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status cs(Referer) cs(User-Agent) "
    "cs-uri-query cs(Cookie) x-edge-result-type x-edge-request-id x-host-header"
)


class Hit(NamedTuple):
    at: float
    client: str
    host: str  # Empty where the format has none.
    method: str
    target: str  # The path and query.
    status: int
    agent: str
    forwarded_for: str = ""


class LogFormat(Protocol):
    @property
    def glance(self) -> re.Pattern[str]:
        """It matches the usual line of the format, and finds its user agent far sooner than `parse` would."""

    @property
    def plain_path(self) -> re.Pattern[str]:
        """It finds the path, if that needs no decoding."""

    def parse(self, line: str) -> Hit:
        """It raises one of `MISREAD` for any other line."""


MISREAD = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class Combined:
    """With or without the host in front, and with any fields behind."""

    glance = re.compile(
        rf'[^\[]*+\[\d\d/\w\w\w/[^\]]*+\] "{_QUOTED}" \d\d\d [^ ]++ "{_QUOTED}" "({_QUOTED})"', re.ASCII
    )
    plain_path = re.compile(rf'[^"]*+"GET {_PLAIN_PATH}')
    _whole = re.compile(
        r"\s*(?:(\S+) (?=[\d.]{7,15} |[\da-f]*:[\da-f]*:))?([^ ]+) [^\[]*+\[(.{26})\] "
        rf'"({_QUOTED})" (\d\d\d) [^ ]++ "{_QUOTED}" "({_QUOTED})"(?: "([^"]*)")?',
        re.ASCII,
    )

    def parse(self, line: str) -> Hit:
        if not (found := self._whole.match(line)):
            raise ValueError
        host, client, time, request, status, agent, forwarded_for = found.groups("")
        method, _, rest = request.partition(" ")
        target = rest.rpartition(" ")[0] or rest
        if target.startswith(("http://", "https://")):  # As a proxy logs it, and HAProxy for HTTP/2.
            host, _, path = target.partition("//")[2].partition("/")
            target = f"/{path}"
        if "\\" in target:
            target = _ESCAPED_BYTE.sub(lambda each: each[2] or f"%{each[1]}", target)
        return Hit(_logged_time(time), client, host, method, target, int(status), agent, forwarded_for)


class CloudFront:
    """Its columns are those of the last `#Fields:` line."""

    def __init__(self, fields: str = _CLOUDFRONT_FIELDS) -> None:
        self._names = fields.split()
        self.glance = self._column("cs(User-Agent)", r"([^\t]++)")
        self.plain_path = self._column("cs-uri-stem", _PLAIN_PATH)

    def _column(self, name: str, pattern: str) -> re.Pattern[str]:
        return re.compile("(?!#)" + r"[^\t]*+\t" * self._names.index(name) + pattern if name in self._names else "(?!)")

    def parse(self, line: str) -> Hit:
        return _cloudfront(dict(zip(self._names, line.split("\t"), strict=False)))


class JsonLines:
    def __init__(self, agent_name: str, path_name: str, read: Callable[[Any], Hit]) -> None:
        agent = rf'"{re.escape(agent_name)}": ?\[?"({_QUOTED})"'
        self.glance = re.compile(rf"\{{.*{agent}.*+(?<=\}})", re.S)  # With that flag, `.*` takes one step.
        self.plain_path = re.compile(rf'.*"{path_name}": ?"{_PLAIN_PATH}', re.S)
        self._read = read

    def parse(self, line: str) -> Hit:
        return self._read(json.loads(line))


def _caddy(entry: Mapping[str, Any]) -> Hit:
    request = entry["request"]
    client = request.get("client_ip") or request.get("remote_ip") or request["remote_addr"].rpartition(":")[0]
    agent, forwarded_for = (request["headers"].get(name, [""])[-1] for name in ("User-Agent", "X-Forwarded-For"))
    texts = client.strip("[]"), request.get("host", ""), request.get("method", "GET"), request["uri"]
    return _hit(entry["ts"], texts, entry["status"], agent, forwarded_for)


def _cloudflare(entry: Mapping[str, Any]) -> Hit:
    """Each job picks its fields."""
    target = entry.get("ClientRequestURI") or entry["ClientRequestPath"]
    texts = entry["ClientIP"], entry.get("ClientRequestHost", ""), entry.get("ClientRequestMethod", "GET"), target
    return _hit(
        entry["EdgeStartTimestamp"], texts, entry.get("EdgeResponseStatus", 200), entry["ClientRequestUserAgent"]
    )


def _traefik(entry: Mapping[str, Any]) -> Hit:
    client = entry["ClientHost"].rpartition(",")[2].strip()
    texts = client, entry.get("RequestHost", ""), entry.get("RequestMethod", "GET"), entry["RequestPath"]
    return _hit(entry["StartUTC"], texts, entry["DownstreamStatus"], entry["request_User-Agent"])


def _cloudfront(entry: Mapping[str, Any]) -> Hit:
    """It percent-encodes what the client sent, once more."""
    query, host = entry.get("cs-uri-query", "-"), entry.get("x-host-header", "-")
    target = unquote(entry["cs-uri-stem"] + ("" if query in ("-", "") else f"?{query}"))
    texts = entry["c-ip"], host.strip("-"), entry.get("cs-method", "GET"), target
    at = entry.get("timestamp(ms)") or entry.get("timestamp") or f"{entry['date']}T{entry['time']}"
    return _hit(at, texts, entry["sc-status"], _decoded(entry["cs(User-Agent)"]))


def _hit(at: Any, texts: Sequence[Any], status: Any, agent: Any, forwarded_for: Any = "") -> Hit:
    client, host, method, target = map(str, texts)
    return Hit(_moment(at), client, host, method, target, int(status), str(agent), str(forwarded_for))


def _moment(written: str | float) -> float:
    """A date, or a Unix time in any unit from seconds to nanoseconds."""
    if isinstance(written, str) and not written.replace(".", "", 1).isdigit():
        if date := parse_date(written):
            return date.timestamp()
        return _logged_time(written)
    if not isfinite(moment := float(written)):
        raise ValueError
    while moment > 1e11:
        moment /= 1000
    return moment


def _logged_time(written: str) -> float:
    """As in `02/Jan/2026:15:04:05 +0100`."""
    return _hour(written[:14], written[21:]) + int(written[15:17]) * 60 + int(written[18:20])


@lru_cache(maxsize=16_384)
def _hour(hour: str, zone: str) -> float:
    return datetime.strptime(hour + zone, "%d/%b/%Y:%H%z").timestamp()


FIXED_FORMATS: tuple[LogFormat, ...] = (
    Combined(),
    JsonLines("User-Agent", "uri", _caddy),
    JsonLines("ClientRequestUserAgent", "ClientRequestURI", _cloudflare),
    JsonLines("cs(User-Agent)", "cs-uri-stem", _cloudfront),
    JsonLines("request_User-Agent", "RequestPath", _traefik),
)
