"""Make a site's key, its key file and its settings. Everything is checked before anything is written."""

import os
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import unquote, urlsplit

from w3lib.encoding import read_bom

from indexwhen.config.loading import FILE_NAME, PREFIX, find_file, load
from indexwhen.config.options import Config
from indexwhen.crawler.jobs import account_of
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.setup import config_file


@dataclass(frozen=True)
class SetUp:
    config: Config
    file: Path
    key_file: Path
    key_url: str
    written: list[Path]


def set_up(given: Mapping[str, Any], folder: Path) -> SetUp:
    file = find_file(given["config"]) or Path(FILE_NAME).absolute()
    existing = str(file) if os.path.exists(file) else os.devnull  # noqa: PTH110 (it never raises)
    asked = _the_site(load({**given, "config": existing})[1])
    os.environ.pop(f"{PREFIX}URL", None)  # It would hide the file's own sites.
    shared, before = load({"config": existing})
    known = next((each for each in before if each.site.name == asked.site.name), None)
    settings = _settings(given, asked, known or shared, is_new=known is None)

    content = None
    if existing == os.devnull:
        content = config_file.new_file(settings).encode()
    elif known is None:
        content = _edited(file, lambda text: config_file.with_site(text, settings))
    elif settings:
        content = _edited(file, lambda text: config_file.with_settings(text, asked.site, settings))
    after = _tried(file, content, before, asked) if content else before
    config = next(each for each in after if each.site.name == asked.site.name)

    key_url = account_of(config).key_url(config.site.url)
    key_file = _key_file(folder, key_url, str(config.key))
    written = [path for path, is_due in ((file, content), (key_file, not key_file.exists())) if is_due]
    if key_file in written and not asked.dry_run:
        with _writing(key_file), key_file.open("x", encoding="ascii") as key:
            key.write(str(config.key))
    if content and not asked.dry_run:
        # In place, so that its owner, its mode and a link to it stay.
        with _writing(file), file.open("xb" if existing == os.devnull else "r+b") as opened:
            opened.write(content)
            opened.truncate()
    return SetUp(replace(config, json=asked.json, dry_run=asked.dry_run), file, key_file, key_url, written)


def _the_site(sites: list[Config]) -> Config:
    """Without an address, the only configured site, or the only one that has no key."""
    choice = sites if len(sites) == 1 else [each for each in sites if not each.key]
    if len(choice) != 1:
        raise UsageError("Give the site's address, as in `indexwhen init example.com`.")
    return choice[0]


def _settings(given: Mapping[str, Any], asked: Config, present: Config, *, is_new: bool) -> dict[str, str]:
    """The lines to add. What comes from the environment, such as a key kept secret in CI, stays out of the file."""
    site = asked.site
    settings = {"url": site.url} if is_new else {}
    if not (present.key or given["key"]):
        settings["key"] = secrets.token_hex(16)
    for name in ("key", "key_location", "endpoint", "state"):
        value, old = getattr(asked, name), getattr(present, name)
        if name == "state":
            value = value and value.absolute()
        if given[name] and value != old:
            if not is_new and old != getattr(Config(), name):
                raise UsageError(f"{site.url} already has another `{name}` in {present.file}: edit that line instead.")
            settings[name] = str(value)
    # Whoever has only a folder of a host cannot publish at its root.
    if site.folder != "/" and (is_new or "key" in settings) and not (present.key_location or given["key_location"]):
        settings["key_location"] = f"{site.url}{settings.get('key', 'indexnow-key')}.txt"
    return settings


def _edited(file: Path, edit: Callable[[str], str]) -> bytes:
    """The file after an edit of its text, in the encoding and with the line ends that it had."""
    data = file.read_bytes()
    encoding, mark = read_bom(data)
    text = data.removeprefix(mark or b"").decode(encoding or "utf-8", "surrogateescape")
    ending = next(iter(re.findall(r"\r\n?|\n", text)), "\n")
    text = edit(re.sub(r"\r\n?", "\n", text)).replace("\n", ending)
    return (mark or b"") + text.encode(encoding or "utf-8", "surrogateescape")


def _tried(file: Path, content: bytes, before: list[Config], asked: Config) -> list[Config]:
    """The sites as the new file gives them. The others must be just as they were."""

    def others(sites: list[Config]) -> list[Config]:
        return [replace(each, file=None) for each in sites if each.site.name != asked.site.name]

    # Beside the file, since its paths are relative to it.
    with _writing(file), NamedTemporaryFile(dir=file.parent, delete=False) as draft:
        draft.write(content)
    try:
        after = load({"config": draft.name})[1]
        if others(after) == others(before):
            return after
        cause = "It would change another site's settings."
    except UsageError as error:
        cause = str(error).replace(draft.name, "the result")
    finally:
        Path(draft.name).unlink()
    raise UsageError(f"{file} was left as it is: add a [[site]] table for {asked.site.url} by hand. {cause}")


def _key_file(folder: Path, key_url: str, key: str) -> Path:
    name = unquote(urlsplit(key_url).path).rpartition("/")[2]
    if not name.strip(".") or not name.isprintable():
        raise UsageError("--key-location must be the address of a file, such as /indexnow-key.txt.")
    path = folder.absolute() / name
    with _writing(path):
        if not folder.is_dir():
            raise UsageError(f"{folder} is not a folder: give --dir the one whose files are published as they are.")
        if path.exists() and path.read_bytes().decode("utf-8-sig", "replace").strip() != key:
            raise UsageError(f"{path} holds something else: give its key with --key, or choose another --key-location.")
    return path


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from None
