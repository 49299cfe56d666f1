"""Find a request among fields that have no names, by what each looks like and where it stands."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from indexwhen.visits.clients import addresses_in
from indexwhen.visits.hit import PLAIN_PATH, QUOTED, Hit, moment_of, request_of

_DATE = r"\d\d/\w{3}/\d{4}:[\d:.]{8,}(?: [+-]\d{4})?|\d{4}[-/]\d\d[-/]\d\d[T ][\d:.]{8,}(?:Z|[+-][\d:]+)?"
_LIST = r"(?:[^ ]++(?<=,) )*+[^ ]++"
_SPACED_FIELD = re.compile(
    rf'((?:\w+=)?")({QUOTED})(")(?![^ ])|(\[(?:Client )?)([^\]]*+)(\])(?![^ ])|(\{{)([^}}]*+)(\}})|()({_DATE}|{_LIST})()'
)
_TIME = re.compile(rf"{_DATE}|1\d{{9}}(?:\.?\d{{3}})?")
_METHOD = re.compile("GET|HEAD|POST|PUT|DELETE|OPTIONS|PATCH|PROPFIND")
_REQUEST = re.compile(rf"(?:{_METHOD.pattern}) (?:/|https?://).*")
_TARGET = re.compile(r"(?:/|https?://)\S*")
_STATUS = re.compile(r"[1-5]\d\d")
_AGENT = re.compile(r"(?!https?:|/|HTTP/)(?:.*Mozilla/.*|[A-Za-z][\w .-]*/v?\d+\.\d.*|.*(?i:bot)\b.*)")
_HOST = re.compile(r"(?:(?:[\w-]+\.)+[\w-]+\.?|localhost|\[[\da-f:]+\])(?::\d+)?")
_COMBINED = ['"', "", "", '"', '"']  # What closes the request, status, size, referrer and agent.
_MOST_FIELDS = 100


class _Field(NamedTuple):
    opening: str  # A quote or a bracket, or nothing.
    text: str
    closing: str


class PlainFields:
    """The layout of `line`, as a pattern for all lines like it. It raises one of `MISREAD` if that is no request."""

    def __init__(self, line: str) -> None:
        gap = next((each for each in "\t|" if line.count(each) > 5), " ")
        fields = _split(line, gap)
        roles = _find_roles(fields)
        target, last = next(place for place, role in roles.items() if role == "target"), max(roles)
        pieces = [
            _pattern(field, roles.get(place, ""), gap, is_early=place < target)
            for place, field in enumerate(fields[: last + 1])
        ]
        between = " ++" if gap == " " else re.escape(gap)
        whole = between.join(pieces)
        # nginx's usual addition to the combined format.
        forwarded = '(?: "(?P<forwarded>[^"]*+)")?' if roles[last] == "agent" else ""
        self._whole = re.compile(" *+" + whole + forwarded, re.ASCII)
        # These two are asked of far more lines, so they leap to the first quote where they can.
        is_first_quote = '"' in fields[target].opening and not any('"' in "".join(each) for each in fields[:target])
        can_leap = is_first_quote and "agent" not in map(roles.get, range(target))
        before = '[^"]*+' if can_leap else " *+" + between.join([*pieces[:target], ""])
        onward = between.replace("++", "").join(pieces[target:]) if can_leap else between.join(pieces[target:])
        self.glance = re.compile(_only_agent(before + onward), re.ASCII)
        self.plain_path = re.compile(f'{_only_agent(before, "")}"?(?:GET )?{PLAIN_PATH}')

    def parse(self, line: str) -> Hit:
        if not (match := self._whole.match(line)):
            raise ValueError
        found = match.groupdict("")
        client = f"{found['client']} {found['peer']}" if "peer" in found else found["client"]
        return Hit(
            moment_of(found["time"]),
            client,
            *request_of(found["target"], found.get("method", ""), _host(found["host"]) if "host" in found else ""),
            int(found["status"]),
            found["agent"],
            found.get("forwarded", ""),
        )


@lru_cache(maxsize=1024)
def _host(text: str) -> str:
    return text if _HOST.fullmatch(text) else ""


def _only_agent(pattern: str, kept: str = "agent") -> str:
    """Each group costs time."""
    return re.sub(rf"\(\?P<(?!{kept}>)\w+>", "(?:", pattern)


def _split(line: str, gap: str) -> list[_Field]:
    if gap == " ":
        parts = (each.groups() for each in _SPACED_FIELD.finditer(line))
        fields = [_Field(*(part for part in each if part is not None)) for each in parts]
    else:
        cells = line.split(gap)
        fields = [
            _Field(x[0], x[1:-1], x[-1]) if x[:1] + x[1:][-1:] in ('""', "[]") else _Field("", x, "") for x in cells
        ]
    return fields[:_MOST_FIELDS]


def _pattern(field: _Field, role: str, gap: str, *, is_early: bool) -> str:
    """Loose enough for the next line of the same log, and too strict for one whose fields stand elsewhere."""
    if field.closing:
        text = QUOTED if field.closing == '"' else f"[^{re.escape(field.closing)}]*+"
        text = text if role or field.closing != '"' else f"(?!Mozilla/){text}"
    elif field.text == "-" and is_early and not role:
        text = "-"
    elif gap != " ":
        text = f"[^{gap}]*+"
    elif role in ("client", "peer") and addresses_in(field.text):
        text = r"(?:unknown, ?)?+[\da-fA-F.:\[\]]++(?:, ?[^ ,]++)*+"
    elif ", " in field.text:
        text = _LIST
    else:
        text = " ".join(["[^ ]++"] * len(field.text.split(" "))) + "(?<!,)" * is_early
    if role:
        text = {"status": r"\d\d\d", "time": rf"(?=\d){text}"}.get(role, text)
        text = f"(?P<{role}>{text})"
    return re.escape(field.opening) + text + re.escape(field.closing)


def _find_roles(fields: Sequence[_Field]) -> dict[int, str]:
    """The role of each field that has one, by its place."""
    roles: dict[int, str] = {}
    everywhere = range(len(fields))

    def take(role: str, shape: re.Pattern[str], places: Iterable[int]) -> int | None:
        free = (place for place in places if place in everywhere and place not in roles)
        if (place := next((each for each in free if shape.fullmatch(fields[each].text)), None)) is not None:
            roles[place] = role
        return place

    start = target = take("target", _REQUEST, everywhere)
    if target is None:
        method = take("method", _METHOD, everywhere)
        # With no method, a referrer may come before the address that was asked for.
        target = take("target", _TARGET, reversed(everywhere) if method is None else everywhere[method:])
        start = target if method is None else method
    if start is None or target is None:
        raise ValueError
    before, after = everywhere[:start], everywhere[target + 1 :]
    take("time", _TIME, [*reversed(before), *after])  # A syslog's own time comes first.
    is_dashed = start > 1 and fields[start - 1].text == "-"
    take("status", _STATUS, [*after[:2], *[start - 2] * is_dashed, *before, *after])
    enclosed = [place for place in (*after, *before) if fields[place].closing or " " in fields[place].text]
    if take("agent", _AGENT, enclosed) is None and [each.closing for each in fields[target:]][:5] == _COMBINED:
        roles[target + 4] = "agent"
    take("host", _HOST, everywhere[start:target])
    if not _take_client(fields, roles, before):
        outer = (place for place in after if place not in roles and addresses_in(fields[place].text))
        if (place := next(outer, None)) is not None:
            roles[place] = "client"
            if "host" not in roles.values():
                named = (each for each in after if fields[each].closing and not addresses_in(fields[each].text))
                take("host", _HOST, named)
        elif fields[0].text and 0 not in roles:  # A name, or a dash.
            roles[0] = "client"
    if not {"time", "status", "agent", "client"} <= {*roles.values()}:
        raise ValueError
    return roles


def _take_client(fields: Sequence[_Field], roles: dict[int, str], before: range) -> bool:
    """The addresses before the request, and the host beside them. Those of a syslog's prefix are the machine's."""
    prefix = max((place for place in before if fields[place].text.endswith((":", "|"))), default=-1)
    free = [place for place in before if place not in roles]
    places = [place for place in free if addresses_in(fields[place].text)]
    places = [place for place in places if place > prefix] or places
    if not places:
        return False
    has_port = [fields[place].text.count(":") == 1 for place in places[:2]]
    if has_port == [True, False] and places[1] == places[0] + 1 and "," not in fields[places[0]].text:
        del places[0]  # A host that is known by its address.
    roles.update(zip(places, ("client", "peer"), strict=False))
    beside = [each for each in (places[0] + 1, places[0] - 1) if each in free and each > prefix and each not in roles]
    hosts = [each for each in beside if _HOST.fullmatch(fields[each].text) and not fields[each].text[-1].isdigit()]
    # The first word may be a host in other lines, even if it is none in this one.
    hosts += [
        each for each in beside if each < places[0] and (each == prefix + 1 or _HOST.fullmatch(fields[each].text))
    ]
    if hosts and "host" not in roles.values():
        roles[hosts[0]] = "host"
    return True
