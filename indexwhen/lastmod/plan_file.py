"""The file in which `stamp` tells `submit` what a deploy adds, changes and removes."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cache
from math import isfinite
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from w3lib.encoding import html_to_unicode

from indexwhen.lastmod.files import replace_all
from indexwhen.pipelines.reading.rules import Selectors, compile_selector
from indexwhen.pipelines.store.plans import Planned
from indexwhen.pipelines.store.record import NewChange
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Fate, Outcome
from indexwhen.pipelines.values.site import Site, normal_url
from indexwhen.pipelines.verdict.wording import Cause

FORMAT = 1
MAX_BYTES = 500 * 2**20

Item = TypeVar("Item")

_hints = cache(get_type_hints)
_OPTIONAL: dict[str, object] = {"drift": 0, "causes": "", "fate": "", "pages": 0}

_REVERSE: dict[str, Outcome] = {Outcome.ADDED: Outcome.REMOVED, Outcome.REMOVED: Outcome.ADDED}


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
    drift: float = 0  # With that of its reversal, it adds up to 0.
    causes: str = ""  # The ids of those for which it is held.
    fate: str = ""  # Undone or discarded, among those that are closed.


@dataclass(frozen=True)
class PlannedCause:
    id: str
    headline: str
    place: str
    old: str
    new: str
    is_broad: bool


@dataclass(frozen=True)
class Plan:
    site: str
    at: float
    deploy: str = ""
    preview: str = ""  # What showed the build to be one. Such a plan is never sent.
    sitemap: str = ""  # It holds the deploy's record.
    selectors: tuple[Selectors, ...] = ()  # By which the versions were read.
    changes: list[PlannedChange] = field(default_factory=list)
    closed: list[PlannedChange] = field(default_factory=list)  # They were held, and are not to be sent.
    causes: list[PlannedCause] = field(default_factory=list)
    pages: float = 0  # In the build.


def to_record(change: PlannedChange, causes: Mapping[str, PlannedCause], deploy: str = "", *, hold: bool) -> Planned:
    """As the store keeps it."""
    revision = f"{change.after[:16] or 'gone'}-{change.at:.0f}"
    before = None if change.outcome == Outcome.ADDED else ""
    facts = None, revision, deploy or None, change.at, int(change.drift), before
    fate = Fate(change.fate) if change.fate else Fate.HELD if change.held and hold else Fate.WAITING
    if fate == Fate.UNDONE and not hold:  # What it undoes was sent, since nothing is held.
        change, fate = replace(change, outcome=_REVERSE.get(change.outcome, change.outcome)), Fate.WAITING
        facts = None, f"{revision}-back", deploy or None, change.at + 0.001, 0, ""
    own = (Cause(**vars(causes[name])) for name in change.causes.split() if name in causes)
    return Planned(NewChange(change.url, change.outcome, change.reason, *facts), fate, tuple(own))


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
    data = {"closed": [], "causes": []} | data
    plan = Plan(
        **_plain_fields(Plan, data),
        selectors=tuple(map(_selectors, _list(data, "selectors"))),
        changes=records_in(PlannedChange, _list(data, "changes")),
        closed=records_in(PlannedChange, _list(data, "closed")),
        causes=records_in(PlannedCause, _list(data, "causes")),
    )
    changes = plan.changes + plan.closed
    if normal_url(plan.site) != plan.site:
        raise ValueError("its site is no address")
    site = Site(plan.site)
    for url in (*filter(None, [plan.sitemap]), *(each.url for each in changes)):
        if normal_url(url) != url or not site.has_host(url):
            raise ValueError(f"{url[:200]} is not on {plan.site}")
    if odd := next((each for each in changes if each.outcome not in SENT_OUTCOMES), None):
        raise ValueError(f"{odd.url} is neither added, changed nor removed")
    if odd := next((each for each in changes if each.fate not in ("", Fate.UNDONE, Fate.DISCARDED)), None):
        raise ValueError(f"the fate of {odd.url} is unknown")
    return plan


def records_in(kind: type[Item], data: Iterable[object]) -> list[Item]:
    return [kind(**_plain_fields(kind, each)) for each in data]


def _plain_fields(kind: type, data: object) -> dict[str, Any]:
    """Those that hold text, a number or a switch, each checked against its declared type."""
    hints = _hints(kind)
    found = {}
    for name in (each.name for each in fields(kind) if hints[each.name] in (str, float, bool)):
        value = (_OPTIONAL | data).get(name) if isinstance(data, dict) else None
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
