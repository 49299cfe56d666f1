"""Times and records, as people type and read them."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime, timedelta
from time import time
from typing import Any

from indexwhen.cli.output import counted
from indexwhen.config.values import duration
from indexwhen.pipelines.errors import UsageError

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


def clock(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} UTC"


def when(at: datetime) -> str:
    seconds = (datetime.now(UTC) - at).total_seconds()
    ago = next((f"{counted(int(seconds // size), unit)} ago" for unit, size in _UNITS if seconds >= size), "just now")
    return f"{clock(at)} ({ago})"


def moment(typed: str | None, flag: str, *, end: bool = False) -> float | None:
    """A date, or a duration before now. With `end`, a bare day counts whole."""
    from indexwhen.pipelines.dates import parse_date

    if typed is None:
        return None
    text = typed.strip().removesuffix(" ago")
    if (days := {"today": 0, "yesterday": 1}.get(text.lower())) is not None:
        text = str(datetime.now(UTC).date() - timedelta(days))
    if date := parse_date(text):
        return date.timestamp() + (86_399.999 if end and re.fullmatch(r"\d{4}-\d\d-\d\d", text) else 0)
    try:
        if not text.isdigit():  # 7 could be days as well as seconds.
            return time() - duration(text)
    except ValueError:
        pass
    raise UsageError(f"{flag} must be a date such as 2026-03-31, or a duration such as 2h or 7d.")


def tally(counts: Mapping[str, int], lead: str = "") -> str:
    text = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count)
    return text and lead + text


def one_line(text: str) -> str:
    """A site's text must not start a line of its own, where it could pass for ours."""
    return text.replace("\n", " ")


def plain(value: Any) -> Any:
    """Records as JSON holds them."""
    if is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, list):
        return list(map(plain, value))
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value


def sentence(text: str) -> str:
    return text if text.endswith(".") else f"{text}."
