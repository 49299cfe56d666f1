"""The file in which `stamp` tells `submit` what a deploy adds, changes and removes."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from math import isfinite
from pathlib import Path
from typing import Any, get_type_hints

from w3lib.encoding import html_to_unicode

from indexwhen.lastmod.files import replace_all
from indexwhen.pipelines.errors import UsageError
from indexwhen.pipelines.outcomes import SENT_OUTCOMES
from indexwhen.pipelines.reading.rules import Selectors, compile_selector
from indexwhen.pipelines.site import Site, normal_url

FORMAT = 1
MAX_BYTES = 500 * 2**20


@dataclass(frozen=True)
class PlannedChange:
    url: str
    outcome: str
    reason: str
    at: float  # Of the plan that first had it.
    held: bool = False
    is_live: bool = False  # It is an earlier deploy's, and `stamp` saw it on the site.
    before: str = ""  # The page's version on the live site,
    after: str = ""  # and in the build.
    marks: str = ""  # Digests of text that only the build's version has.


@dataclass(frozen=True)
class Plan:
    site: str
    at: float
    deploy: str = ""
    preview: str = ""  # What showed the build to be one. Such a plan is never sent.
    sitemap: str = ""  # It holds the deploy's record.
    selectors: tuple[Selectors, ...] = ()  # By which the versions were read.
    changes: list[PlannedChange] = field(default_factory=list)


def write_plan(plan: Plan, file: Path) -> None:
    replace_all([(file, json.dumps({"indexwhen_plan": FORMAT} | asdict(plan), indent=1).encode() + b"\n")])


def drop_plan(file: Path) -> None:
    """An earlier build's plan must not pass for that of a build which is then refused."""
    with suppress(UsageError, OSError):
        read_plan(file)
        file.unlink()


def read_plan(file: Path) -> Plan:
    try:
        with file.open("rb") as opened:
            data = opened.read(MAX_BYTES)
    except OSError as error:
        raise UsageError(f"The plan {file} cannot be read: {error.strerror}. `stamp --plan` writes it.") from None
    try:
        return _plan(json.loads(html_to_unicode("charset=utf-8", data)[1]))
    except (ValueError, RecursionError, OverflowError) as error:
        raise UsageError(f"The plan {file} is damaged ({error}). Nothing was sent: run `stamp --plan` again.") from None


def _plan(data: object) -> Plan:
    if not isinstance(data, dict) or "indexwhen_plan" not in data:
        raise ValueError("it is not a plan of indexwhen's")
    if data["indexwhen_plan"] != FORMAT:
        raise ValueError("another version of indexwhen wrote it")
    changes = [PlannedChange(**_plain_fields(PlannedChange, each)) for each in _list(data, "changes")]
    plan = Plan(
        **_plain_fields(Plan, data), selectors=tuple(map(_selectors, _list(data, "selectors"))), changes=changes
    )
    if normal_url(plan.site) != plan.site:
        raise ValueError("its site is no address")
    site = Site(plan.site)
    for url in (*filter(None, [plan.sitemap]), *(each.url for each in changes)):
        if normal_url(url) != url or not site.has_host(url):
            raise ValueError(f"{url[:200]} is not on {plan.site}")
    if odd := next((each for each in changes if each.outcome not in SENT_OUTCOMES), None):
        raise ValueError(f"{odd.url} is neither added, changed nor removed")
    return plan


def _plain_fields(kind: type, data: object) -> dict[str, Any]:
    """Those that hold text, a number or a switch, each checked against its declared type."""
    hints = get_type_hints(kind)
    found = {}
    for name in (each.name for each in fields(kind) if hints[each.name] in (str, float, bool)):
        value = data.get(name) if isinstance(data, dict) else None
        found[name] = value = float(value) if type(value) is int else value
        if not isinstance(value, hints[name]) or (isinstance(value, float) and not isfinite(value)):
            raise ValueError(f"`{name}` is missing or wrong")
        str(value).encode()  # Half a surrogate pair could not be stored.
    return found


def _list(data: object, name: str) -> list[Any]:
    value = data.get(name) if isinstance(data, dict) else None
    if not isinstance(value, list):
        raise ValueError(f"`{name}` is missing or wrong")
    return value


def _selectors(data: Any) -> Selectors:
    pages, ignore = (tuple(map(str, _list(data, name))) for name in ("pages", "ignore"))
    content = str(data["content"]) if data.get("content") else None
    for selector in filter(None, (content, *ignore)):
        compile_selector(selector)
    return Selectors(pages, content, ignore)
