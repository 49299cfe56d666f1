"""Turn what people type into a setting's value. Each function raises `ValueError` with what was expected."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import durationpy

from indexwhen.config.locations import is_url
from indexwhen.pipelines.delivery.protocol import ENGINES, KEY
from indexwhen.pipelines.reading.rules import compile_selector
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.outcomes import SIGNALS
from indexwhen.pipelines.values.site import Site, check_pattern, normal_url

_MOST_DAYS = 3650
_SHORTEST_PASSWORD = 8
_UNIT_IN_WORDS = re.compile(r" ?((?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week)s?|[a-z]) ?")
_BETWEEN_PATTERNS = re.compile(r"[,\s]\s?(?=/|\*[./?])")
_BETWEEN_NAMES = re.compile(",")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | Path) or not str(value).strip():
        raise ValueError("must be some text")
    return str(value).strip()


def switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("must be true or false")
    return word in ("true", "yes", "on", "1")


def count(value: object) -> int:
    digits = re.sub(r"(?<=\d)[,_](?=\d{3})", "", str(value).strip())
    if not re.fullmatch(r"[0-9]{1,12}", digits) or not int(digits):
        raise ValueError("must be a whole number above 0")
    return int(digits)


def share(value: object) -> float:
    found = re.fullmatch(r"(\d*\.?\d+) ?(%?)", str(value).strip())
    if not found or (fraction := float(found[1]) / (100 if found[2] else 1)) > 1:
        raise ValueError("must be a share such as 0.5 or 50%")
    return fraction


def duration(value: object) -> float:
    """Seconds. A bare number is seconds too."""
    written = str(value).strip().lower()
    compact = _UNIT_IN_WORDS.sub(lambda unit: unit[1][0], written)
    try:
        # The parser would take 5ms and 5mm, which are slips for minutes here, for milliseconds and months.
        if re.search(r"-|[^\W\d]{2}", compact):
            raise ValueError
        seconds = durationpy.from_str(compact if re.search("[a-z]", compact) else f"{compact}s").total_seconds()
    except ValueError:
        raise ValueError("must be a duration such as 30s, 10m, 2h or 1d") from None
    if seconds > _MOST_DAYS * 86_400:
        raise ValueError(f"must be at most {_MOST_DAYS:,} days")
    return seconds


def positive_duration(value: object) -> float:
    if not (seconds := duration(value)):
        raise ValueError("must be longer than 0")
    return seconds


def zone(value: object) -> str:
    from zoneinfo import available_timezones

    names = {each.lower(): each for each in available_timezones()}
    if (name := names.get(text(value).lower().replace(" ", "_"))) is None:
        raise ValueError("must be a time zone such as Europe/Paris or UTC")
    return name


def path(value: object) -> Path:
    if re.search(r"[\x00-\x1f]", text(value)):  # What TOML makes of "C:\temp".
        raise ValueError("holds a control character: write a path with backslashes in single quotes")
    try:
        return Path(os.path.expandvars(text(value))).expanduser()  # Neither TOML nor a crontab expands $HOME.
    except RuntimeError:
        raise ValueError("names a home folder that is not known") from None


def site(value: object) -> Site:
    written = text(value)
    # A folder may well be named after its site, as example.com is.
    if os.path.isfile(written) or (os.path.isdir(written) and not is_url(written)):  # noqa: PTH112, PTH113 (these never raise)
        raise UsageError(
            f"{written} is on this machine: give a web address, such as https://example.com/. "
            "Only `stamp` and `diff` read a build folder."
        )
    return Site.parse(written)


def key(value: object) -> str:
    if not KEY.fullmatch(text(value)):
        raise ValueError("must be 8 to 128 letters, digits or hyphens")
    return text(value)


def address(value: object) -> str:
    if normal_url(text(value)) is None:
        raise ValueError("must be an http(s) address")
    return text(value)


def key_location(value: object) -> str:
    written = text(value)
    return written if written.startswith("/") else normal_url(address(value)) or ""


def endpoint(value: object) -> str:
    written = text(value)
    if written.lower() not in ENGINES and normal_url(written) is None:
        raise ValueError(f"must be an http(s) address or one of {', '.join(ENGINES)}")
    if urlsplit(written).username:
        raise ValueError("must not hold a user or password")
    return ENGINES.get(written.lower(), written)


def login(value: object) -> str:
    if ":" not in text(value):
        raise ValueError("must be USER:PASSWORD")
    return text(value)


def password(value: object) -> str:
    if len(text(value)) < _SHORTEST_PASSWORD:
        raise ValueError(f"must have at least {_SHORTEST_PASSWORD} characters")
    return text(value)


def header(value: object) -> tuple[str, str]:
    name, colon, content = text(value).partition(":")
    if not colon or not _HEADER_NAME.fullmatch(name.strip()) or not (content.isascii() and content.isprintable()):
        raise ValueError("must be written as 'Name: value', in ASCII on one line")
    return name.strip(), content.strip()


def pattern(value: object) -> str:
    return check_pattern(text(value))


def name(value: object) -> str:
    """Of a branch or an environment."""
    return text(value)


def signal(value: object) -> str:
    """`none` leaves only a page's text to count."""
    typed = name(value).lower().replace("-", "_").replace(" ", "_")
    if typed not in (*SIGNALS, "none"):
        raise ValueError(f"must be one of {', '.join(SIGNALS)} and none")
    return typed


def selector(value: object) -> str:
    compile_selector(text(value))
    return text(value)


def several(each: Callable[[object], object]) -> Callable[[object], tuple[object, ...]]:
    """A list, a table of headers, or text with one value a line. Patterns and names can also share a line."""
    separator = _BETWEEN_PATTERNS if each is pattern else _BETWEEN_NAMES if each in (name, signal) else None

    def parse(value: object) -> tuple[object, ...]:
        if isinstance(value, dict) and each is header:
            value = [f"{field}: {content}" for field, content in value.items()]
        items = value if isinstance(value, list | tuple) else filter(str.strip, text(value).splitlines())
        if separator:
            items = [part for item in items for part in separator.split(text(item))]
        return tuple(map(each, items))

    return parse
