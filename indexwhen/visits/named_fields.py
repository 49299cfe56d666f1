"""Find a request among fields that have names: JSON, `name=value` pairs, or columns under a heading."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from indexwhen.visits.clients import addresses_in
from indexwhen.visits.hit import MISREAD, NEVER, PLAIN_PATH, QUOTED, Hit, moment_of, request_of

Keys = tuple[str, ...]  # The way to a value, through nested objects.

# What logs call each thing, in lower case and with letters only. The better name comes first.
_NAMES = {
    "client": "clientip clienthost cip remoteip remoteaddr remoteaddress clientaddr clientaddress sourceip ipaddress "
    "client remote remotehost ip downstreamremoteaddress host",
    "agent": "useragent httpuseragent csuseragent requestuseragent clientrequestuseragent useragentoriginal agent ua",
    "target": "originalrequesturiwithargs clientrequesturi requesturi requesturl urloriginal uri url request req "
    "requestline requestpath clientrequestpath csuristem path",
    "query": "csuriquery querystring requestquery urlquery query args",
    "time": "edgestarttimestamp startutc starttime timestampms timestamp ts timeiso timelocal datetime time "
    "timegenerated date",
    "date": "date",
    "status": "edgeresponsestatus downstreamstatus scstatus status statuscode httpstatus httpstatuscode "
    "responsestatus responsecode code",
    "method": "method requestmethod clientrequestmethod csmethod httpmethod verb",
    "host": "xhostheader clientrequesthost requesthost originalhost httphost vhost host cshost authority domain "
    "servername",
    "forwarded": "xforwardedfor httpxforwardedfor requestxforwardedfor csxforwardedfor forwardedfor xff",
}
_RANKS = {role: {name: rank for rank, name in enumerate(names.split())} for role, names in _NAMES.items()}
_FROM_HEADERS = ("agent", "forwarded")  # A visitor may send a header of any name.
_NO_LETTER = re.compile("[^a-z]")
_TARGET = re.compile(r"(?:[A-Z]+ )?(?:/|https?://)")
_PAIR = re.compile(rf'([\w.-]+)=(?:"({QUOTED})"|(\S*))')
_TIME_IN_FRONT = re.compile(r"\d{4}[-/]\d\d[-/]\d\d[T ][\d:.]+(?:Z|[+-][\d:]+)?")

# CloudFront's, for a log that has lost its heading.
USUAL_COLUMNS = (
    "#Fields: date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status cs(Referer) "
    "cs(User-Agent) cs-uri-query cs(Cookie) x-edge-result-type x-edge-request-id x-host-header"
)


class NamedFields:
    """The layout of `line`, which `load` takes apart. It raises one of `MISREAD` if that is no request."""

    def __init__(self, line: str, load: Callable[[str], Mapping[str, Any]]) -> None:
        entry = load(line)
        self._load, self._size, self.keys = load, len(entry), _find_roles(dict(_leaves(entry, ())))
        if not {"agent", "target", "time"} <= self.keys.keys() or self.keys.keys().isdisjoint(("client", "forwarded")):
            raise ValueError
        self.keys.setdefault("forwarded", (*self.keys["agent"][:-1], "X-Forwarded-For"))
        self._is_encoded_twice = self.keys["target"][-1] == "cs-uri-stem"  # As CloudFront has it.
        self.glance = self.plain_path = re.compile(NEVER)

    def parse(self, line: str) -> Hit:
        entry, found = self._load(line), {}
        if len(entry) > self._size:  # It may have a field that the first line lacked.
            raise ValueError
        for role, keys in self.keys.items():
            value: Any = entry
            for key in keys:
                value = value.get(key)
            if value and value != "-":
                found[role] = value[-1] if type(value) is list else value
            elif value is None and role == "agent":  # Another layout may find it.
                raise ValueError
        target, time = found["target"], found["time"]
        if "query" in found and "?" not in target:
            target += "?" + found["query"].removeprefix("?")
        if "date" in found and str(time)[2:3] == ":":
            time = f"{found['date']}T{time}"
        if self._is_encoded_twice:
            target = unquote(target)
        return Hit(
            moment_of(time),
            str(found.get("client", "")),
            *request_of(target, str(found.get("method", "")), str(found.get("host", ""))),
            int(found["status"]) if "status" in self.keys else 200,
            str(found.get("agent", "")),
            str(found.get("forwarded", "")),
        )


def _leaves(entry: Mapping[str, Any], above: Keys) -> Iterator[tuple[Keys, str]]:
    for key, value in entry.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), str(value[-1] if value and isinstance(value, list) else value)


def _find_roles(values: Mapping[Keys, str]) -> dict[str, Keys]:
    """What stands beside the client is preferred: around it, a host may describe its own function or machine."""
    found: dict[str, Keys] = {}
    names = {keys: [_NO_LETTER.sub("", "".join(keys[-n:]).lower()) for n in (1, 2)] for keys in values}
    for role, ranks in _RANKS.items():
        choices = [
            (keys[:-1] != found.get("client", keys)[:-1], ranks[name], len(keys), keys)
            for keys, value in values.items()
            for name in names[keys]
            if name in ranks and keys not in found.values() and _fits(role, value)
            if role in _FROM_HEADERS or "header" not in "".join(keys[:-1]).lower()
        ]
        if choices:
            found[role] = min(choices)[-1]
    return found


def _fits(role: str, value: str) -> bool:
    if role == "time" and value[2:3] != ":":
        with suppress(*MISREAD):
            return bool(moment_of(value))
        return False
    if role == "client":
        return bool(addresses_in(value))
    if role == "status":
        return value.isdigit()
    return role != "target" or bool(_TARGET.match(value))


def json_layout(line: str) -> NamedFields:
    layout = NamedFields(line, _load_json)
    agent, target = (re.escape(f'"{layout.keys[role][-1]}"') for role in ("agent", "target"))
    # These find the last field of a name, which must be the only one. With that flag, `.*` takes one step.
    if len(re.findall(agent, line)) == 1:
        layout.glance = re.compile(rf'.*{agent}: ?\[?"(?P<agent>{QUOTED})".*+(?<=\}})', re.S)
    if len(re.findall(target, line)) == 1:
        layout.plain_path = re.compile(rf'.*{target}: ?"{PLAIN_PATH}', re.S)
    return layout


def _load_json(line: str) -> Any:
    """Something may stand in front, such as a container's name, or the time."""
    if line.startswith("{"):
        return json.loads(line)
    start = line.index('{"')
    time = _TIME_IN_FRONT.search(line, 0, start)
    return ({"time": time[0]} if time else {}) | json.loads(line[start:])


def pairs_layout(line: str) -> NamedFields:
    """`name=value` with spaces between, or `name:value` with tabs."""

    def load(text: str) -> dict[str, str]:
        if "\t" in text:
            return {name: value.strip("[]") for name, _, value in (each.partition(":") for each in text.split("\t"))}
        time = _TIME_IN_FRONT.match(text)
        return ({"time": time[0]} if time else {}) | {name: a or b for name, a, b in _PAIR.findall(text)}

    return NamedFields(line, load)


def heading_names(line: str) -> list[str]:
    """The columns, if the line is a `#Fields:` directive or the heading of a table."""
    if line.startswith("#Fields:"):
        return line.split()[1:]
    names = [name.strip('" ') for name in re.split(r"[,;\t|]", line)] if "/" not in line else []
    return names if any(_NO_LETTER.sub("", name.lower()) in _RANKS["agent"] for name in names[:200]) else []


def columns_layout(line: str, heading: str) -> NamedFields:
    names = heading_names(heading)
    is_table = not heading.startswith("#")
    gap = max(",;\t|", key=heading.count) if is_table else "\t" if "\t" in line else " "

    def load(text: str) -> dict[str, str]:
        cells: Sequence[str] = _cells(text, gap) if is_table or gap == " " else text.split(gap)
        if len(cells) < len(names):
            raise ValueError
        return dict(zip(names, cells, strict=False))

    layout = NamedFields(line, load)
    if not (is_table or '"' in line):
        agent, target = (f"[^{gap}]*+{gap}" * names.index(layout.keys[role][0]) for role in ("agent", "target"))
        layout.glance = re.compile(f"(?!#){agent}(?P<agent>[^{gap}]++)")
        layout.plain_path = re.compile(target + PLAIN_PATH)
    return layout


def _cells(line: str, gap: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=gap), [])
    except csv.Error:
        raise ValueError from None
