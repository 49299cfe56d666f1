"""Time a process, watch its memory, and print tables."""

import json
import os
import subprocess
import threading
from compileall import compile_dir
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from time import perf_counter

from tests.rig import BIN, ROOT, guarded_environment


@dataclass
class Measured:
    seconds: float
    processor: float  # Seconds, with the process's children.
    megabytes: float  # The peak of the resident memory of the process and its children together.
    out: str

    @property
    def json(self):
        return json.loads(self.out)


def measure(home, *command, cwd=None, env=None, codes=(0,)):
    """Run a command with none of the user's settings, and with no way to any host but loopback."""
    peak, ended = 0, threading.Event()

    def watch():
        nonlocal peak
        while not ended.wait(0.1):
            peak = max(peak, _resident(process.pid))

    _compile()
    env = guarded_environment(home) | (env or {})
    with TemporaryFile("w+") as out, TemporaryFile("w+") as err:
        began = perf_counter()
        with subprocess.Popen(list(map(str, command)), stdout=out, stderr=err, cwd=cwd or home, env=env) as process:
            threading.Thread(target=watch, daemon=True).start()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = perf_counter() - began
        ended.set()
        out.seek(0)
        err.seek(0)
        assert os.waitstatus_to_exitcode(status) in codes, (command, out.read()[-2000:], err.read()[-2000:])
        return Measured(seconds, usage.ru_utime + usage.ru_stime, peak / 1e6, out.read())


@cache
def _compile():
    """As pip does for every package that it installs, the peers included."""
    for package in ("crawler", "pipelines", "indexwhen"):
        compile_dir(ROOT / package, quiet=1)


def _resident(pid):
    size = 0
    with suppress(OSError):  # It may end at any moment.
        size += int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            size += sum(map(_resident, children.read_text().split()))
    return size


def indexwhen(home, url, *, env=None, **counts):
    """A run with default settings, whose outcomes must be `counts` and no others."""
    run = measure(home, BIN / "indexwhen", "run", url, "--state", home / "state", "--json", env=env)
    found = {outcome: count for outcome, count in run.json["counts"].items() if count}
    assert found == counts, (found, run.json["warnings"])
    return run


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    row(*cells)
    print("|" + "---|" * len(cells))
