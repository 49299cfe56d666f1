"""Spread pure functions over the machine's cores, once there is enough work to pay for starting them."""

import asyncio
import multiprocessing
import os
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from time import process_time
from typing import Any, TypeVar, TypeVarTuple

from indexwhen.pipelines.running.in_worker import Call, run_batch, serve_parent
from indexwhen.pipelines.values.errors import IndexwhenError

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_WORTH_STARTING = 0.1  # Seconds of work done in this process. Workers take longer to start, but on an idle core.
_MOST_WORKERS = 4  # One crawling process cannot feed more.
_BATCH, _BATCH_BYTES, _BATCH_WAIT = 32, 1_000_000, 0.01
_MOST_BYTES = 16_000_000  # Handed over and not yet done. Past it this process does the work, and so fetches no more.


class Workers:
    def __init__(self) -> None:
        self._spent = 0.0
        self._pool: ProcessPoolExecutor | None = None
        self._is_started = self._is_ready = False
        self._calls: list[Call] = []
        self._waiting: list[asyncio.Future[Any]] = []
        self._timer: asyncio.TimerHandle | None = None
        self._batch_bytes = self._bytes = 0

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        size = sum(len(argument) for argument in arguments if isinstance(argument, bytes))
        if not self._is_ready or self._bytes + size > _MOST_BYTES:
            started = process_time()
            result = function(*arguments)
            self._spent += process_time() - started
            if self._spent > _WORTH_STARTING:
                self.start()
            return result
        loop = asyncio.get_running_loop()
        future: asyncio.Future[Result] = loop.create_future()
        self._calls.append((function, arguments))
        self._waiting.append(future)
        self._batch_bytes += size
        if len(self._calls) >= _BATCH or self._batch_bytes >= _BATCH_BYTES:
            self._dispatch()
        elif self._timer is None:
            self._timer = loop.call_later(_BATCH_WAIT, self._dispatch)
        self._bytes += size
        try:
            return await future
        finally:
            self._bytes -= size

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def start(self) -> None:
        """Where no worker can start, as in a sandbox without shared memory, this process goes on alone."""
        if self._is_started:
            return
        self._is_started = True
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        if cores > 1:
            # A forked worker would inherit the site's lock, and keep it if this process were killed.
            context = multiprocessing.get_context("spawn")
            with suppress(OSError, NotImplementedError):
                self._pool = ProcessPoolExecutor(min(cores, _MOST_WORKERS), context, initializer=serve_parent)
                self._pool.submit(run_batch, []).add_done_callback(self._note_start)

    def _note_start(self, trial: Future[list[Any]]) -> None:
        self._is_ready = not trial.cancelled() and not trial.exception()

    def _dispatch(self) -> None:
        assert self._pool
        if self._timer:
            self._timer.cancel()
        calls, waiting = self._calls, self._waiting
        self._calls, self._waiting, self._timer, self._batch_bytes = [], [], None, 0
        try:
            batch = asyncio.wrap_future(self._pool.submit(run_batch, calls))
        except BrokenProcessPool as error:
            batch = asyncio.get_running_loop().create_future()
            batch.set_exception(error)
        batch.add_done_callback(lambda done: _hand_out(done, waiting))


def _hand_out(batch: asyncio.Future[list[Any]], waiting: list[asyncio.Future[Any]]) -> None:
    if batch.cancelled():
        return
    error = batch.exception()
    if isinstance(error, BrokenProcessPool):
        error = IndexwhenError("A worker process was killed, perhaps for lack of memory. Nothing was lost: run again.")
    for index, future in enumerate(waiting):
        if future.done():
            continue
        if error:
            future.set_exception(error)
        else:
            future.set_result(batch.result()[index])


Item = TypeVar("Item")


async def for_each(items: Iterable[Item], work: Callable[[Item], Awaitable[None]], width: int = 160) -> None:
    """The first failure stops the rest, and is raised as it is."""
    remaining = iter(items)

    async def take_turns() -> None:
        for number, item in enumerate(remaining):
            await work(item)
            if number % 16 == 15:  # Work that never waits must still let signals and other sites through.
                await asyncio.sleep(0)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(width):
                group.create_task(take_turns())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
