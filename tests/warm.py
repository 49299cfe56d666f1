"""Start the real command by forking a process that has its imports behind it, since they are most of a short run."""

import atexit
import gc
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from tempfile import TemporaryFile

_PRELOADED = (
    *(f"indexwhen.cli.{name}" for name in ("answer", "log", "run", "stamp", "status", "submit", "why")),
    "indexwhen.crawler.addon",
    "indexwhen.crawler.fetching.http",
    "indexwhen.crawler.runner",
    "indexwhen.crawler.settings",
    "indexwhen.lastmod.since_live",
    "indexwhen.pipelines.delivery.indexnow_client",
    "indexwhen.server.app",
    "jinja2",
    "requests",
    "scrapy.dupefilters",
    "scrapy.pqueues",
    "scrapy.squeues",
    "uvloop",
)


class WarmProcess:
    """As much of `Popen` as a command that runs to its end needs."""

    returncode = None

    def __init__(self, arguments, env, cwd, output=None):
        """`output` takes both streams of a command that is followed while it runs."""
        self._files = (output, output) if output else (TemporaryFile("w+"), TemporaryFile("w+"))  # noqa: SIM115 (`communicate` closes them)
        self._news, far = socket.socketpair()
        with far:
            request = json.dumps([arguments, env, str(cwd)]).encode()
            socket.send_fds(_server()[0], [request], [each.fileno() for each in (*self._files, far)])
        self.pid = int(self._news.recv(8))

    def communicate(self, timeout):
        out, err = self._files
        with out, err:
            self.wait(timeout)
            out.seek(0)
            err.seek(0)
            return out.read(), err.read()

    def wait(self, timeout=None):
        if self.returncode is None:
            with self._news:
                self._news.settimeout(timeout)
                self.returncode = int(self._news.recv(8))
        return self.returncode

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


@cache
def _server():
    near, far = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with far:
        return near, subprocess.Popen([sys.executable, "-P", __file__], stdin=far, stdout=subprocess.DEVNULL)


def _await_command():
    """Returns in a new process for each command. Its parent reports its id and its exit code."""
    requests = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        request, files, *_ = socket.recv_fds(requests, 2**17, 3)
        if not request:
            sys.exit()
        if not os.fork():
            break
        for file in files:
            os.close(file)
    requests.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if pid := os.fork():
        os.write(files[2], b"%8d" % pid)
        os.write(files[2], b"%8d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)
    for number, file in enumerate([os.open(os.devnull, os.O_RDONLY), *files[:2]]):
        os.dup2(file, number)
    return json.loads(request)


def _exit_after(main):
    """As the interpreter would, but for freeing every object, which takes as long as a short run."""
    try:
        main()
    except SystemExit as stop:
        if not isinstance(stop.code, int):
            raise
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(stop.code)


if __name__ == "__main__":
    from indexwhen.cli.main import main

    for name in _PRELOADED:
        import_module(name)
    # Loopback needs no time to recover or to settle.
    import_module("indexwhen.crawler.middlewares.retries").PAUSES = (0.02, 0.05)
    import_module("indexwhen.crawler.fetching.chromium")._SPELL = 150
    import_module("indexwhen.pipelines.values.site").registrable_domain(
        "127.0.0.1"
    )  # It reads the list of public suffixes.
    gc.freeze()
    arguments, env, cwd = _await_command()
    # The old streams remember what kind of file they had.
    sys.stdout, sys.stderr = os.fdopen(1, "w", closefd=False), os.fdopen(2, "w", buffering=1, closefd=False)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["indexwhen", *arguments]
    _exit_after(main)
