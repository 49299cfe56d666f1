"""Add to the text of indexwhen.toml, and keep every line and comment that a person wrote."""

from collections.abc import Mapping

import tomlkit
from tomlkit.items import AoT, Item, Key, Table

from indexwhen.pipelines.values.site import Site

_HEAD = """\
# Settings for indexwhen. Each is also a flag and an INDEXWHEN_* variable, and `indexwhen run --help` lists them.
# A line above the first [[site]] holds for every site.
"""
_HINTS = """\
# exclude = ["/tags/*"]      # Pages that are never tracked.
# ignore = [".stock-ticker"] # Parts of a page that never count as a change.
"""
# In a file about one site, these must not pass on to a second.
_OWN = {
    *("url", "key", "key_location", "include", "exclude", "content", "ignore", "selectors", "key_pages", "only"),
    *("header", "auth", "webhook_secret", "project", "heartbeat", "on_change", "on_change_secret"),
}


def new_file(settings: Mapping[str, str]) -> str:
    return f"{_HEAD}\n{tomlkit.dumps({'site': [settings]})}{_HINTS}"


def with_site(text: str, settings: Mapping[str, str]) -> str:
    document = tomlkit.parse(text.removesuffix("\n") + "\n")
    if _url_in(document):
        document = _with_own_table(document)
    elif isinstance(document.get("site"), Table):
        document["site"] = AoT([document.pop("site")])
    return f"{document.as_string()}\n{tomlkit.dumps({'site': [settings]})}"


def with_settings(text: str, site: Site, settings: Mapping[str, str]) -> str:
    document = tomlkit.parse(text.removesuffix("\n") + "\n")
    tables = document.get("site", document)
    for table in tables if isinstance(tables, list) else [tables]:
        if (url := _url_in(table)) is not None and Site.parse(str(url)).name == site.name:
            url.trivia.trail += tomlkit.dumps(
                settings
            )  # At the table's end, they would part the next from its comments.
    return document.as_string()


def _url_in(table: Mapping[str, Item]) -> Item | None:
    return next((value for name, value in table.items() if name.lower() == "url"), None)


def _with_own_table(document: tomlkit.TOMLDocument) -> tomlkit.TOMLDocument:
    """Give the site of a file without [[site]] tables one of its own. A setting takes along the comments above it."""
    shared, own = tomlkit.document(), tomlkit.table()
    comments: list[Item] = []
    for key, item in document.body:
        if key is None:
            comments.append(item)
            continue
        table = own if _is_own(key) else shared
        for comment in comments:
            table.append(None, comment)
        table.append(key, item)
        comments = []
    for comment in comments:
        own.append(None, comment)
    shared["site"] = AoT([own])
    return shared


def _is_own(key: Key) -> bool:
    return key.key.lower().replace("-", "_") in _OWN
