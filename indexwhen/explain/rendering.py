"""Facts as HTML, with no script and nothing to load: the report, and the templates that the console builds on."""

import re
from datetime import datetime
from functools import partial
from urllib.parse import unquote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from indexwhen.cli.output import counted
from indexwhen.explain.cause_facts import ENDINGS, headline
from indexwhen.explain.edit_marks import REFERENCE
from indexwhen.explain.report_facts import Column, Report
from indexwhen.explain.signal_facts import label_of
from indexwhen.explain.words import ago, clock, lasting, legible, sentence, zone_of
from indexwhen.pipelines.values.site import host_of, normal_url, path_of

_REFERENCES = {
    "link": "link to",
    "image": "picture",
    "alt": "picture described as",
    "state": "marked",
    "struck": "struck out",
}


def report_page(reports: list[Report]) -> str:
    return legible(templates().get_template("report.html").render(reports=reports))


def templates(*packages: str) -> Environment:
    """The report's, and those of `packages`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (__package__, *packages)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "ago": ago,
        "capital": _capital,
        "clock": clock,
        "counted": counted,
        "day": _day,
        "headline": headline,
        "label": label_of,
        "host": host_of,
        "lasting": lasting,
        "minute": lambda at: f"{_day(at)}, {at:%H:%M} {zone_of(at)}",
        "name": _name,
        "number": "{:,}".format,
        "path": lambda url: "Home page" if path_of(url) == "/" else unquote(path_of(url)),
        "percent": _percent,
        "readable": _readable,
        "sentence": lambda text: sentence(_capital(text)),
        "short": _short,
        "with_code": _with_code,
    }
    environment.tests["address"] = normal_url
    environment.globals |= {"axis": _axis, "endings": ENDINGS, "stretch": _stretch}
    return environment


def _capital(text: str) -> str:
    return _readable(text[:1].upper() + text[1:])


def _readable(text: str) -> str:
    """With links and pictures in words."""
    return re.sub(REFERENCE, lambda found: f"({_REFERENCES.get(found[1], found[1])} {found[2]})", text)


def _stretch(start: datetime, end: datetime, first: datetime, last: datetime) -> tuple[float, float]:
    """Where a bar starts on a timeline, and its width, in percent. The shortest is still seen."""
    whole = (last - first).total_seconds() or 1
    left, right = (min(max(100 * (each - first).total_seconds() / whole, 0), 100) for each in (start, end))
    return round(min(left, 99), 1), round(max(right - left, 1), 1)


def _day(at: datetime, *, year: bool = True) -> str:
    return f"{at.day} {at:%b}" + (f" {at.year}" if year else "")


def _name(url: str) -> str:
    return host_of(url) + unquote(path_of(url)).rpartition("/")[0]


def _percent(share: float) -> str:
    """Never rounded to all or none."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def _short(number: int) -> str:
    """At most four characters, to fit above a bar."""
    for size, unit in ((1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:
            return f"{number / size:.{int(number < size * 9.95)}f}{unit}"
    return str(number)


def _with_code(message: str) -> Markup:
    """Messages mark commands with backticks."""
    pieces = _readable(message).split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if number % 2 else piece for number, piece in enumerate(pieces)
    )


def _axis(chart: list[Column]) -> list[str]:
    """Days; or times, if it all took place within one."""
    within_a_day = (chart[-1].last - chart[0].first).days < 1
    label = "{:%H:%M}".format if within_a_day else partial(_day, year=False)
    return [label(column.last) for column in chart]
