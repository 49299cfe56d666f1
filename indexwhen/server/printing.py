"""What the server prints: a line for each hook and each run, as text or as JSON."""

import json
from contextlib import suppress
from time import monotonic, time

from indexwhen.pipelines.running.audit_log import printable, timestamp

_REPEAT_AFTER = 1  # Seconds. A flood of like requests must not fill a disk; /metrics counts them all.


class Output:
    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self._said: dict[tuple[str, str], float] = {}

    def say(self, event: str, site: str | None, message: str, **fields: object) -> None:
        now = timestamp(time())
        if self.as_json:
            line = json.dumps({"time": now, "event": event, "site": site, "message": message} | fields)
        else:
            line = printable(f"{now} {site}: {message}" if site else f"{now} {message}")
        with suppress(OSError):  # The job goes on if nobody reads.
            print(line, flush=True)

    def say_hook(self, site: str, message: str, **fields: object) -> None:
        """`message` is one of a few fixed ones."""
        if monotonic() >= self._said.get((site, message), 0):
            self._said[site, message] = monotonic() + _REPEAT_AFTER
            self.say("hook", site, message, **fields)
