"""Run one crawl or delivery in a process of its own, so that its crash or its memory is not the server's.

The settings go in through standard input, since anyone can read a command line. The summary comes out the same way.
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

from indexwhen.config.options import Config
from indexwhen.crawler.jobs import Task, open_job
from indexwhen.pipelines.audit import masked
from indexwhen.pipelines.errors import IndexwhenError
from indexwhen.pipelines.summary import Summary

_GRACE = 20  # Seconds for a stopped run to record a reply that is on its way.
_NICENESS = 10  # Webhooks are answered before pages are read.


class Crashed(IndexwhenError):
    """The process ended without a summary."""


async def run_in_child(config: Config, *, crawl: bool) -> Summary:
    """Without `crawl`, it only sends what is due. The caller raises the alerts, as only it sees a crash."""
    try:
        # -P keeps the working directory off the import path. In a group of its own, the child gets no Ctrl-C.
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE, process_group=0
        )
    except OSError as error:
        raise Crashed(f"The run's process could not be started: {error.strerror}.") from None
    assert child.stdin
    assert child.stdout
    try:
        child.stdin.write(pickle.dumps((replace(config, notify=(), heartbeat=None), crawl)))
        output = await child.stdout.read()
        code = await child.wait()
    finally:
        child.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(child.stdout.read(), child.wait()), _GRACE)
        if child.returncode is None:
            child.kill()
    try:
        summary: Summary = pickle.loads(output)
    except (pickle.UnpicklingError, EOFError):
        how = f"was killed by signal {-code}, perhaps for lack of memory" if code < 0 else f"crashed with code {code}"
        raise Crashed(f"The run's process {how}. Nothing was lost: the server tries again.") from None
    return summary


def main() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    config, crawl = pickle.load(sys.stdin.buffer)
    # Whatever else prints, here or in a worker or a browser, must not get into the summary.
    to_server = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    summary = _crawl(config) if crawl else asyncio.run(_deliver(config))
    with suppress(BrokenPipeError), os.fdopen(to_server, "wb") as output:
        pickle.dump(summary, output)


def _when_server_goes(stop: Callable[[], object]) -> None:
    """Standard input closes when the server stops, and when it is killed."""

    def follow() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop()

    threading.Thread(target=follow, daemon=True).start()


def _crawl(config: Config) -> Summary:
    _when_server_goes(lambda: os.kill(os.getpid(), signal.SIGTERM))
    from indexwhen.crawler.runner import run_tasks

    return run_tasks([Task(config)])[0]


async def _deliver(config: Config) -> Summary:
    from indexwhen.pipelines.indexnow.delivery import deliver

    summary, stopped = Summary(config.site.url), threading.Event()
    try:
        async with open_job(Task(config), summary) as job:
            _when_server_goes(stopped.set)
            deliver(job, stopped.is_set)
            summary.waiting, summary.held, *_ = job.store.outbox.backlog()
    except IndexwhenError as error:
        summary.problems.append(masked(str(error), config.secrets))
    return summary


if __name__ == "__main__":
    main()
