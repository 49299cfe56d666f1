"""The audit log: one JSON object a line, in a file that rotates."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import pairwise
from os import SEEK_END
from pathlib import Path

from indexwhen.pipelines.values.errors import StoreError
from indexwhen.pipelines.values.outcomes import Event

MAX_BYTES = 20_000_000
BACKUPS = 5

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """A site's text with whatever could steer a terminal spelt out. Tabs and line feeds stay."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def masked(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "***")
    return text


def timestamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


class AuditLog:
    """With no `path`, as in a dry run, it writes nothing."""

    def __init__(self, path: Path | None, site: str, secrets: Iterable[str] = ()) -> None:
        self.path = path
        self.site = site
        self.run: int | None = None
        self._secrets = tuple(json.dumps(secret)[1:-1] for secret in secrets)  # As they would stand in a line.

    def write(self, event: Event, **fields: object) -> None:
        self.write_many(event, [fields])

    def write_many(self, event: Event, lines: Iterable[dict[str, object]]) -> None:
        if self.path is None:
            return
        head = {"time": timestamp(datetime.now(UTC).timestamp()), "event": event, "site": self.site, "run": self.run}
        try:
            # One run's verdicts stay in one file, however many there are.
            if event == Event.RUN_STARTED and self.path.exists() and self.path.stat().st_size > MAX_BYTES:
                self._rotate(self.path)
            with self.path.open("a+b") as file:
                if file.tell() and file.seek(-1, SEEK_END) and file.read(1) != b"\n":
                    file.write(b"\n")  # A kill or a full disk cut the last line, which must not spoil the next.
                file.writelines(f"{masked(json.dumps(head | fields), self._secrets)}\n".encode() for fields in lines)
        except OSError as error:
            raise StoreError(f"The audit log {self.path} cannot be written: {error.strerror}.") from error

    @staticmethod
    def _rotate(path: Path) -> None:
        names = [path, *(path.with_name(f"{path.name}.{number}") for number in range(1, BACKUPS + 1))]
        for newer, older in reversed(list(pairwise(names))):
            if newer.exists():
                newer.replace(older)
