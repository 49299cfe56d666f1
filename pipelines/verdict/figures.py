"""Dates, times, numbers and amounts in a line of text, whatever their spelling."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from indexwhen.pipelines.reading.thresholds import JUST_PAST, LINE
from indexwhen.pipelines.reading.vocabulary import MONTHS, MONTHS_IN_FULL, PRICE, RATE, RELATIVE_TIME

MASK = "\2"  # Stands for a figure.

_WORD = r"[^\W\d_]{2,12}\.?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|º)?"
_YEAR = r"(?:19|20)\d\d"
_WEEKDAY = r"(?:\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? |\b[^\W\d_]{2,12}(?:-feira)?, (?=\d))?"
_DATE = re.compile(
    rf"{_WEEKDAY}((?<!\d){_YEAR} ?[-/.年년] ?[01]?\d ?[-/.月월] ?[0-3]?\d(?!\d) ?[日일]?"
    rf"|(?<![\d.])[0-3]?\d[-/.] ?[0-3]?\d[-/.] ?{_YEAR}(?!\d)|(?<![\d/])[0-3]?\d/[0-3]?\d/\d\d(?![\d/])"
    r"|(?<![\d.])[0-3]\d\.[01]\d\.\d\d(?=,? \d\d?:)"
    rf"|(?<![\d:]){_DAY}\.?[ -](?:de |of )?{_WORD},?[ -](?:de )?{_YEAR}(?!\d)"
    rf"|\b{_WORD} {_DAY},? (?:\d\d:\d\d:\d\d (?:[A-Z]{{3,4}} )?)?{_YEAR}(?!\d))"
)
_DAY_OF_ANY_YEAR = re.compile(
    rf"(?<![\d.,:])(?:{_DAY}\.? (?:de |of )?{MONTHS_IN_FULL}|[01]?\d ?[月월] ?[0-3]?\d ?[日일]|[0-3]?\d\.[01]?\d\.(?!\d))"
    rf"|\b{MONTHS_IN_FULL}\.? {_DAY}(?![\d:])",
    re.I,
)
_TIME = re.compile(
    r"T?(?<![\d:.])([0-2]?\d)(?:[:h]([0-5]\d)(?::[0-5]\d(?:[.,]\d{1,9})?)?(?!\d)|(?= ?[AaPp]\.?[Mm]\b| Uhr))"
    r"(?: ?([AaPp])\.?[Mm]\b\.?)?(?: ?(?:Z\b|UTC|GMT|[A-Z]{1,3}T\b))?(?: ?[+-]\d\d:?\d\d)?"
)
# What no person types: a clock with seconds, a Unix time, a commit.
BY_MACHINE = re.compile(
    r"(?<!\d)\d\d?:\d\d:\d\d[.\d]*|\b1[7-9]\d{8}(?:\d{3})?\b|\b(?=[\da-f]*\d)(?=\d*[a-f])[\da-f]{6,64}\b"
)
NUMBER = re.compile(r"\d[\d.,]{0,20}(?<![.,])(?: ?[kKM万]\b)?")
_SIGNS = {"EUR": "€", "USD": "$", "GBP": "£"}
_DIGITS = re.compile(r"\d+")
_DECIMAL = re.compile(r"(\d{1,3}(?:[.,' ]\d{3})+|\d+)(?:[.,](\d{1,2}))?")


class Figures(NamedTuple):
    """A line, taken apart."""

    form: str  # The line with a mask for each of its figures.
    dates: tuple[str, ...] = ()  # As they are written.
    times: tuple[int, ...] = ()  # In minutes since midnight.
    numbers: tuple[str, ...] = ()  # The rest, each as `plain_number` spells it.


@lru_cache(maxsize=8192)
def figures_of(text: str) -> Figures:
    if not _DIGITS.search(text):
        return Figures(text)
    dates, times = [], []
    if len(text) <= LINE:
        dates, text = [each.strip() for each in _DATE.findall(text)], _DATE.sub(MASK, text)
        times, text = [_minutes(*each) for each in _TIME.findall(text)], _TIME.sub(MASK, text)
    hashes, text = BY_MACHINE.findall(text), BY_MACHINE.sub(MASK, text)
    numbers = (*hashes, *map(plain_number, NUMBER.findall(text)))
    return Figures(NUMBER.sub(MASK, text), tuple(dates), tuple(times), numbers)


@lru_cache(maxsize=8192)
def form_of(text: str) -> str:
    """What stays of a line while its figures move. "3 hours ago" is one figure."""
    return figures_of(RELATIVE_TIME.sub(MASK, text) if len(text) <= LINE else text).form


def without_dates(text: str) -> str:
    return _TIME.sub(MASK, _DATE.sub(MASK, text)) if len(text) <= LINE and _DIGITS.search(text) else text


def _minutes(hour: str, minute: str, half: str) -> int:
    hours = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)
    return hours * 60 + int(minute or 0)


def plain_number(written: str) -> str:
    """The same for 1,250.50 and 1.250,5."""
    if not (found := _DECIMAL.fullmatch(written)):
        return written
    return f"{''.join(_DIGITS.findall(found[1]))}.{found[2] or ''}".rstrip("0").rstrip(".")


def amounts(text: str) -> list[str]:
    """Each price and rate, spelt the same whichever side its currency stands on."""
    found = []
    for written in (*PRICE.findall(text), *RATE.findall(text)) if _DIGITS.search(text) else ():
        digits = [*_DIGITS.finditer(written)]
        first, last = digits[0].start(), digits[-1].end()
        unit = (written[:first] + written[last:]).strip(" .,'-:")
        found.append(plain_number(written[first:last]) + _SIGNS.get(unit, unit))
    return found


def days_meant(written: str) -> set[date]:
    """Each day that a date could mean: 3/4/2026 has two, and an unknown month's name all twelve."""
    match [int(each) for each in _DIGITS.findall(_TIME.sub("", written))]:
        case [day, year]:
            name = MONTHS.search(written)
            options = [(year, month, day) for month in ([name.lastindex or 1] if name else range(1, 13))]
        case [year, month, day] if year > 31:
            options = [(year, month, day)]
        case [one, other, year]:
            year += 2000 * (year < 100)
            options = [(year, other, one), (year, one, other)]
        case _:
            options = []
    days = set()
    for option in options:
        with suppress(ValueError):
            days.add(date(*option))
    return days


def days_apart(one: str, other: str) -> int:
    """The least that two dates could be."""
    return min((abs(first - second).days for first in days_meant(one) for second in days_meant(other)), default=366)


def is_about(written: str, today: date) -> bool:
    """A day either way allows for time zones."""
    return days_apart(written, today.isoformat()) <= 1


def dates_to_come(text: str, today: date) -> list[str]:
    """A day and month with no year is one, unless it has only just passed."""
    if dates := figures_of(text).dates:
        return [each for each in dates if any(day > today for day in days_meant(each)) and not is_about(each, today)]
    days = _DAY_OF_ANY_YEAR.findall(text) if len(text) <= LINE else []
    return [each for each in days if not _has_just_passed(each, today)]


def _has_just_passed(day: str, today: date) -> bool:
    meant = (each for year in (today.year - 1, today.year) for each in days_meant(f"{day} {year}"))
    return bool(MONTHS.search(day)) and any(-1 <= (today - each).days <= JUST_PAST for each in meant)
