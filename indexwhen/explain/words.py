"""Times and records, as people type and read them."""

import re
from calendar import monthrange
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from time import time
from typing import TYPE_CHECKING, Any, TypeVar

from indexwhen.cli.output import counted
from indexwhen.config.values import duration
from indexwhen.pipelines.running.audit_log import printable
from indexwhen.pipelines.values.errors import UsageError

if TYPE_CHECKING:
    from indexwhen.pipelines.store.rows import Span

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))
# They steer the order of a line, which a browser works out by itself. The one that reverses letters is left, to be seen.
_DIRECTION_MARKS = re.compile("[\u202a-\u202d\u2066-\u2069]")
_BARE_DATE = re.compile(r"\d{4}(?:-\d\d){0,2}(?:[Tt ][\d:.]+)?")

Facts = TypeVar("Facts")


def clock(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} {zone_of(at)}"


def zone_of(at: datetime) -> str:
    """Such as CET; or UTC+04, where the zone has no letters."""
    name = f"{at:%Z}"
    return name if name[:1].isalpha() else f"UTC{name}"


def in_zone(facts: Facts, zone: tzinfo) -> Facts:
    """With each time, however deep it lies, as the clocks of that zone showed it."""

    def moved(value: Any) -> Any:
        if isinstance(value, datetime):
            return value.astimezone(zone)
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{each.name: moved(getattr(value, each.name)) for each in fields(value)})
        if isinstance(value, dict):
            return {name: moved(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return getattr(value, "_make", type(value))(map(moved, value))
        return value

    return facts if zone is UTC else moved(facts)


def when(at: datetime) -> str:
    return f"{clock(at)} ({ago(at)})"


def ago(at: datetime) -> str:
    seconds = (datetime.now(UTC) - at).total_seconds()
    return f"{lasting(seconds)} ago" if seconds >= 60 else "just now"


def lasting(seconds: float) -> str:
    """In its largest unit of which it has two, rounded down: 90 minutes, but 2 hours."""
    unit, size = next((each for each in _UNITS if seconds >= 2 * each[1] or seconds == each[1]), ("second", 1))
    return counted(int(seconds // size), unit)


def period(since: str | None, until: str | None, zone: tzinfo = UTC) -> "Span":
    """A day or time that names no zone is in this one."""
    from indexwhen.pipelines.store.rows import Span

    span = Span(_moment(since, "--since", zone), _moment(until, "--until", zone, end=True))
    if span.bounds["since"] > span.bounds["until"]:
        raise UsageError("--since must be earlier than --until.")
    return span


def _moment(typed: str | None, flag: str, zone: tzinfo, *, end: bool = False) -> float | None:
    """A date, or a duration before now. With `end`, a bare day, month or year counts whole."""
    from indexwhen.pipelines.values.dates import parse_date

    if typed is None:
        return None
    text = typed.strip().removesuffix(" ago")
    if (days := {"today": 0, "yesterday": 1}.get(text.lower())) is not None:
        text = str(datetime.now(zone).date() - timedelta(days))
    if date := parse_date(text):
        date = date.replace(tzinfo=zone) if _BARE_DATE.fullmatch(text) else date
        return (_end_of(date, text) if end else date).timestamp()
    try:
        if not text.isdigit():  # 7 could be days as well as seconds.
            return time() - duration(text)
    except ValueError:
        pass
    raise UsageError(f"{flag} must be a date such as 2026-03-31, or a duration such as 2h or 7d.")


def _end_of(date: datetime, typed: str) -> datetime:
    if not re.fullmatch(r"\d{4}(?:-\d\d){0,2}", typed):
        return date
    month = date.month if "-" in typed else 12
    day = date.day if typed.count("-") == 2 else monthrange(date.year, month)[1]
    return date.replace(month=month, day=day, hour=23, minute=59, second=59, microsecond=999_000)


def tally(counts: Mapping[str, int], lead: str = "") -> str:
    text = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count)
    return text and lead + text


def one_line(text: str) -> str:
    """A site's text must not start a line of its own, where it could pass for ours."""
    return text.replace("\n", " ")


def legible(text: str) -> str:
    """For a browser or a spreadsheet."""
    return printable(_DIRECTION_MARKS.sub("", text))


def plain(value: Any) -> Any:
    """Records as JSON holds them."""
    if is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return {name: plain(each) for name, each in value._asdict().items()}
    if isinstance(value, list):
        return list(map(plain, value))
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value


def sentence(text: str) -> str:
    return text if text.endswith(".") else f"{text}."
