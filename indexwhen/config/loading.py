"""Merge flags, the environment and the file, in that order of strength."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from indexwhen.config import values
from indexwhen.config.options import SETTINGS, Config
from indexwhen.pipelines.reading.rules import Selectors
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.site import Site, host_of

FILE_NAME = "indexwhen.toml"
PREFIX = "INDEXWHEN_"

_MOST_BYTES = 1_000_000
_LINE_END = re.compile(r"\r\n?|\n")
_SET_BY_KUBERNETES = re.compile(
    r"(?:\w+_)?(?:SERVICE_(?:HOST|PORT\w*)|PORT(?:_\d+_\w+)?)"
)  # For a service of this name.
_MEANS_URL = ("sitemap", "sitemap_url", "site", "site_url", "base_url", "host", "domain")

Values = dict[str, Any]


def load_sites(given: Mapping[str, object]) -> list[Config]:
    """The site at `given["url"]`, or else every configured one. `given["config"]` names the file."""
    shared, sites = load(given)
    if not sites:
        where = shared.file or f"{FILE_NAME} (there is none here)"
        raise UsageError(f"No site was given: pass its address, such as https://example.com/, or put it in {where}.")
    return sites


def load(given: Mapping[str, object]) -> tuple[Config, list[Config]]:
    """The settings that all sites share, and those of each site. There may be no site."""
    flags = {name: value for name, value in given.items() if value is not None and value != ()}
    file = find_file(flags.pop("config", None))
    strong = _from_environment() | _parse(flags, "--{}")
    shared, tables = _from_file(file) if file else ({}, [])
    if not tables and "url" in shared:
        tables = [{"url": shared["url"]}]
    shared.pop("url", None)
    if wanted := strong.pop("url", None):
        tables = [_table_for(wanted, tables) | {"url": wanted}]
    sites = [_checked(_merge(shared, table, strong, file)) for table in tables]
    if len({(each.site.name, each.state) for each in sites}) < len(sites):
        raise UsageError(f"{file} names one site twice.")
    return _merge(shared, {}, strong, file), sites


def find_file(named: object = None) -> Path | None:
    if named := named or os.environ.get(f"{PREFIX}CONFIG"):
        try:
            return values.path(named).absolute()
        except ValueError as error:
            raise UsageError(f"--config {error}.") from None
    usual = (Path(FILE_NAME).absolute(), user_config_path("indexwhen") / FILE_NAME)
    return next((path for path in usual if os.path.exists(path)), None)  # noqa: PTH110 (it never raises)


def _table_for(wanted: Site, tables: list[Values]) -> Values:
    """The same site's table, or else that of the nearest folder above it."""
    above = [each for each in tables if each["url"].name == wanted.name or each["url"].has_page(wanted.url)]
    return max(above, key=lambda each: (each["url"].name == wanted.name, len(each["url"].folder)), default={})


def _merge(shared: Values, table: Values, strong: Values, file: Path | None) -> Config:
    selectors = table.get("selectors", ()) + shared.get("selectors", ())
    values = shared | table | strong
    return replace(Config(**values), selectors=selectors, follow_up="resend_after" not in values, file=file)


def _checked(config: Config) -> Config:
    location = config.key_location
    if location and "://" in location and not config.site.has_host(location):
        raise UsageError(
            f"The key file must be on the site's own host, and {host_of(location)} is not {config.site.host}."
        )
    return config


def _from_environment() -> Values:
    found = {name.removeprefix(PREFIX): value for name, value in os.environ.items() if name.startswith(PREFIX)}
    # CI systems pass an unset secret as an empty variable.
    kept = {name: value for name, value in found.items() if value.strip() and not _SET_BY_KUBERNETES.fullmatch(name)}
    kept.pop("CONFIG", None)
    return _parse(kept, PREFIX + "{}")


def _from_file(file: Path) -> tuple[Values, list[Values]]:
    from w3lib.encoding import html_to_unicode

    try:
        with file.open("rb") as opened:
            data = opened.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise UsageError(f"{file} is over {_MOST_BYTES:,} bytes, and cannot be a configuration.")
        content = html_to_unicode("charset=utf-8", data)[1]
        top = tomllib.loads("\n".join(_LINE_END.split(content)))
    except OSError as error:
        raise UsageError(f"{file} cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file} is not valid TOML: {error}. {_toml_hint(content, str(error))}") from None
    if "\ufffd" in content and "\\ufffd" in ascii(top):
        raise UsageError(f"{file} is not UTF-8: save it again in that encoding.")
    tables = [_table(each, file) for each in _tables(top.pop("site", []), "site", file)]
    if any("url" not in each for each in tables):
        raise UsageError(f"Each [[site]] in {file} needs a url.")
    if tables and "url" in top:
        raise UsageError(f"{file} has a url outside its [[site]] tables: give that site a table of its own.")
    return _table(top, file), tables


def _toml_hint(content: str, error: str) -> str:
    """The usual causes, some of which an editor does not show."""
    number = re.search(r"at line (\d+)", error)
    line = _LINE_END.split(content)[int(number[1]) - 1] if number else ""
    if unseen := next((each for each in line if not each.isprintable() and each != "\t"), None):
        return f"That line holds an invisible {unicodedata.name(unseen, 'control character').lower()}: type it again."
    if "\\" in line:
        return "Text with a backslash goes in single quotes."
    return 'Write each setting as name = "text", in straight quotes.'


def _tables(value: object, name: str, file: Path) -> list[Values]:
    tables = [value] if isinstance(value, dict) else value
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise UsageError(f"`{name}` in {file} must be a table, written [[{name}]].")
    return tables


def _table(table: Values, file: Path) -> Values:
    selectors = tuple(_selectors(each, file) for each in _tables(table.pop("selectors", []), "selectors", file))
    parsed = _parse(table, "`{}` in " + str(file).replace("{", "{{").replace("}", "}}"))
    paths = {name: file.parent / value for name, value in parsed.items() if isinstance(value, Path)}
    return parsed | paths | {"selectors": selectors}


def _selectors(table: Values, file: Path) -> Selectors:
    parsers = {
        "pages": values.several(values.pattern),
        "content": values.selector,
        "ignore": values.several(values.selector),
    }
    parsed: Values = {}
    for name, value in table.items():
        if name not in parsers:
            raise UsageError(f"`{name}` in a [[selectors]] table of {file} is not known.{_suggestion(name, parsers)}")
        try:
            parsed[name] = parsers[name](value)
        except ValueError as error:
            raise UsageError(f"`{name}` in {file} {error}.") from None
    return Selectors(**parsed)


def _parse(written: Mapping[str, object], label: str) -> Values:
    parsed = {}
    for spelt, value in written.items():
        name = spelt.lower().replace("-", "_")
        shown = label.format(spelt.replace("_", "-") if label.startswith("--") else spelt)
        if name not in SETTINGS:
            known = [*SETTINGS, "site", "selectors"]
            raise UsageError(f"{shown} is not a setting.{_suggestion(name, known, spelt.isupper())}")
        if name in parsed:
            raise UsageError(f"{shown} is given twice, in two spellings.")
        try:
            parsed[name] = SETTINGS[name].parse(value)
        except ValueError as error:
            raise UsageError(f"{shown} {error}.") from None
    return parsed


def _suggestion(name: str, known: Iterable[str], as_variable: bool = False) -> str:
    known = list(known)
    close = ["url"] if name in _MEANS_URL and "url" in known else get_close_matches(name, known, 1, 0.5)
    return f" Did you mean {PREFIX + close[0].upper() if as_variable else close[0]}?" if close else ""
