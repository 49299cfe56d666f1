"""Run one crawl or delivery in a process of its own, so that its crash or its memory is not the server's.

The settings go in through standard input, since anyone can read a command line. Lines of progress come out the same way,
and then an empty line and the summary.
"""

import asyncio
import os
import pickle
import signal
import sys
import threading
from asyncio.subprocess import PIPE
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from indexwhen.crawler.jobs import Task, send_outbox
from indexwhen.pipelines.running.audit_log import masked
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.values.errors import IndexwhenError

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

_PROGRESS_EVERY = 0.5
_GRACE = 20  # Seconds for a stopped run to record a reply that is on its way.
_NICENESS = 10  # Webhooks are answered, and their pages read, before a long run goes on.


Progress = Callable[[int, int], object]  # It is given the pages that are done, and those that are to be in all.


class Crashed(IndexwhenError):
    """The process ended without a summary."""


async def run_in_child(
    task: Task, pause: asyncio.Event | None = None, *, crawl: bool = True, progress: Progress | None = None
) -> Summary:
    """Without `crawl`, it only sends what is due. The caller raises the alerts, as only it sees a crash."""
    task = replace(task, config=replace(task.config, notify=(), heartbeat=None))
    try:
        # -P keeps the working directory off the import path. In a group of its own, the child gets no Ctrl-C.
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE, process_group=0
        )
    except OSError as error:
        raise Crashed(f"The run's process could not be started: {error.strerror}.") from None
    assert child.stdin
    assert child.stdout
    stdin, pausing = child.stdin, asyncio.create_task((pause or asyncio.Event()).wait())
    pausing.add_done_callback(lambda _: stdin.close())
    try:
        stdin.write(pickle.dumps((task, crawl)))
        while (line := await child.stdout.readline()).strip():
            if progress:
                progress(*map(int, line.split()))
        output = await child.stdout.read()
        code = await child.wait()
    finally:
        pausing.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(child.stdout.read(), child.wait()), _GRACE)
        if child.returncode is None:
            child.kill()
    try:
        summary: Summary = pickle.loads(output)
    except (pickle.UnpicklingError, EOFError):
        if code == -signal.SIGTERM and pause and pause.is_set():  # Before it had begun.
            return Summary(task.config.site.url, stopped=True)
        how = f"was killed by signal {-code}, perhaps for lack of memory" if code < 0 else f"crashed with code {code}"
        raise Crashed(f"The run's process {how}. Nothing was lost: the server tries again.") from None
    return summary


def main() -> None:
    task, crawl = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32" and not task.is_hook:
        os.nice(_NICENESS)
    # Whatever else prints, here or in a worker or a browser, must not get into the summary.
    to_server = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    summary = _crawl(task, to_server) if crawl else _deliver(task)
    with suppress(BrokenPipeError), os.fdopen(to_server, "wb") as output:
        output.write(b"\n")
        pickle.dump(summary, output)


def _when_told_to_stop(stop: Callable[[], object]) -> None:
    """Standard input closes when the server pauses the run, stops, or is killed."""

    def follow() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop()

    threading.Thread(target=follow, daemon=True).start()


async def _tell_progress(to_server: int, crawlers: list["Crawler"]) -> None:
    with suppress(BrokenPipeError):
        while True:
            if visitor := getattr(crawlers[0].spider, "visitor", None):
                os.write(to_server, b"%d %d\n" % (min(visitor.done, visitor.total), visitor.total))
            await asyncio.sleep(_PROGRESS_EVERY)


def _crawl(task: Task, to_server: int) -> Summary:
    _when_told_to_stop(lambda: os.kill(os.getpid(), signal.SIGTERM))
    from indexwhen.crawler.runner import run_tasks

    return run_tasks([task], partial(_tell_progress, to_server))[0]


def _deliver(task: Task) -> Summary:
    stopped = threading.Event()
    _when_told_to_stop(stopped.set)
    try:
        summary = send_outbox(task, stopped.is_set)
    except IndexwhenError as error:
        return Summary(task.config.site.url, problems=[masked(str(error), task.config.secrets)])
    return replace(summary, stopped=stopped.is_set())


if __name__ == "__main__":
    main()
