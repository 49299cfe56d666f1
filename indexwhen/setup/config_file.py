"""Add to the text of indexwhen.toml, and keep every line and comment that a person wrote."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from indexwhen.pipelines.site import Site

_HEAD = """\
# Settings for indexwhen. Each is also a flag and an INDEXWHEN_* variable, and `indexwhen run --help` lists them.
# A line above the first [[site]] holds for every site.
"""
_HINTS = """\
# exclude = ["/tags/*"]      # Pages that are never tracked.
# ignore = [".stock-ticker"] # Parts of a page that never count as a change.
"""
# In a file about one site, these must not pass on to a second.
_OWN = {"url", "key", "key_location", "include", "exclude", "content", "ignore", "selectors", "header", "auth"} | {
    "webhook_secret",
    "project",
    "heartbeat",
}
_TABLE = re.compile(r"^([ \t]*\[\[?[ \t]*)", re.M)


class _Statement(NamedTuple):
    """A setting or a table's heading."""

    comments: str  # The lines above it.
    text: str
    name: str
    value: Any

    @property
    def is_heading(self) -> bool:
        return bool(_TABLE.match(self.text))

    def __str__(self) -> str:
        return self.comments + self.text


def new_file(settings: Mapping[str, str]) -> str:
    return f"{_HEAD}\n[[site]]\n{_lines(settings)}{_HINTS}"


def with_site(text: str, settings: Mapping[str, str]) -> str:
    statements = list(_statements(text))
    top = next((index for index, each in enumerate(statements) if each.is_heading), len(statements))
    if any(each.name == "url" for each in statements[:top]):
        text = _as_table(statements, top)
    else:
        text = "".join(each.comments + re.sub(r"^(\s*)\[\s*site\s*\]", r"\1[[site]]", each.text) for each in statements)
    return f"{text}\n[[site]]\n{_lines(settings)}"


def with_settings(text: str, site: Site, settings: Mapping[str, str]) -> str:
    """They go after the site's `url`."""
    return "".join(
        f"{each}{_lines(settings) if each.name == 'url' and Site.parse(each.value).name == site.name else ''}"
        for each in _statements(text)
    )


def _as_table(statements: list[_Statement], top: int) -> str:
    """Give the site of a file without [[site]] tables one of its own."""
    shared = [str(each) for each in statements[:top] if each.name not in _OWN and each.text]
    own = [str(each) for each in statements[:top] if each.name in _OWN or not each.text]
    # The only tables that such a file can have are [header] and [[selectors]].
    own += [
        each.comments + _TABLE.sub(r"\1site.", each.text, 1) if each.is_heading else str(each)
        for each in statements[top:]
    ]
    return "".join([*shared, "\n" if shared else "", "[[site]]\n", *own])


def _statements(text: str) -> Iterator[_Statement]:
    comments = pending = ""
    for line in text.removesuffix("\n").split("\n"):
        is_amid_value, pending = pending and not re.search(r"""[]}]|"{3}|'{3}""", line), f"{pending}{line}\n"
        if is_amid_value:
            continue
        with suppress(tomllib.TOMLDecodeError):  # The value goes on in the next line.
            if parsed := tomllib.loads(pending):
                ((name, value),) = parsed.items()
                yield _Statement(comments, pending, name.lower().replace("-", "_"), value)
            comments, pending = "" if parsed else comments + pending, ""
    yield _Statement(comments + pending, "", "", None)


def _lines(settings: Mapping[str, str]) -> str:
    return "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in settings.items())
