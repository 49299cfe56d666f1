"""Dates, clocks, hashes, numbers and prices in a line of text."""

import re
from calendar import month_abbr, month_name
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise

from indexwhen.pipelines.reading.thresholds import LINE
from indexwhen.pipelines.reading.vocabulary import MONTHS, PRICE

MASK = "\2"

_WORD = r"[^\W\d_]{2,12}\.?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|º)?"
_YEAR = r"(?:19|20)\d\d"
_WEEKDAY = r"(?:\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? |\b[^\W\d_]{2,12}(?:-feira)?, (?=\d))?"
_DATE = (
    rf"(?<!\d){_YEAR} ?[-/.年년] ?[01]?\d ?[-/.月월] ?[0-3]?\d(?!\d) ?[日일]?"
    rf"|(?<![\d.])[0-3]?\d[-/.] ?[0-3]?\d[-/.] ?{_YEAR}(?!\d)|(?<![\d/])[0-3]?\d/[0-3]?\d/\d\d(?![\d/])"
    rf"|(?<!\d){_DAY}\.?[ -](?:de |of )?{_WORD},?[ -](?:de )?{_YEAR}(?!\d)"
    rf"|\b{_WORD} {_DAY},? (?:\d\d:\d\d:\d\d (?:[A-Z]{{3,4}} )?)?{_YEAR}(?!\d)"
)
_ZONE = r"(?: ?[APap]\.?[Mm]\b\.?)?(?: ?(?:Z\b|UTC|GMT|[A-Z]{1,3}T\b))?(?: ?[+-]\d\d:?\d\d)?"
DATE = re.compile(rf"{_WEEKDAY}(?P<day>{_DATE})")
TIME = re.compile(rf"T?(?<!\d)[0-2]?\d:[0-5]\d(?::[0-5]\d(?:[.,]\d{{1,9}})?)?{_ZONE}")
# What no person types: a clock with seconds, a Unix time, a commit.
BY_MACHINE = re.compile(
    r"(?<!\d)\d\d?:\d\d:\d\d[.\d]*|\b1[7-9]\d{8}(?:\d{3})?\b|\b(?=[\da-f]*\d)(?=\d*[a-f])[\da-f]{6,64}\b"
)
NUMBER = re.compile(r"\d[\d.,]{0,20}(?<![.,])(?: ?[kKM万]\b)?")
_MONTH_NAMES = {*month_name[1:], *month_abbr[1:]}
_DIGITS = re.compile(r"\d+")


@lru_cache(maxsize=4096)
def without_dates(text: str) -> str:
    return TIME.sub(MASK, DATE.sub(MASK, text)) if len(text) <= LINE and _DIGITS.search(text) else text


def skeleton(text: str) -> str:
    """A line less all its figures."""
    return NUMBER.sub(MASK, BY_MACHINE.sub(MASK, without_dates(text))) if _DIGITS.search(text) else text


def integers(text: str) -> list[int]:
    return [int(each[:LINE]) for each in _DIGITS.findall(text)]


def amounts(text: str) -> list[str]:
    """Each price, spelt the same whichever side its currency stands on, and with or without its zero cents."""
    found = []
    for price in PRICE.findall(text):
        groups = _DIGITS.findall(price)
        figure = "".join(groups[:-1] if groups[-1] == "00" and groups[1:] else groups)
        found.append(figure + _DIGITS.sub("", price).strip(" .,'-"))
    return found


def dates_in(text: str) -> list[str]:
    return [found["day"].strip() for found in DATE.finditer(text)] if _DIGITS.search(text) else []


def days_meant(written: str) -> set[date]:
    """Each day that a date found by `dates_in` could mean: 3/4/2026 has two, an unknown month's name all twelve."""
    match integers(TIME.sub("", written)):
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


def is_about(written: str, today: date) -> bool:
    """A day either way allows for time zones."""
    return any(abs(day - today) <= timedelta(days=1) for day in days_meant(written))


def lies_ahead(written: str, today: date) -> bool:
    return all(day > today + timedelta(days=1) for day in days_meant(written))


def dates_to_come(text: str, today: date) -> set[str]:
    """A day and month with no year is one, unless it is today."""
    if dates := dates_in(text):
        return {each for each in dates if lies_ahead(each, today)}
    words = [word.strip(".,") for word in text.split()]
    pairs = [each for one, other in pairwise(words) for each in ((one, other), (other, one))]
    days = {f"{day} {month} {today.year}" for day, month in pairs if day.isdecimal() and month.title() in _MONTH_NAMES}
    return {each for each in days if days_meant(each) and not is_about(each, today)}
