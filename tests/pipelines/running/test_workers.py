"""Work that is spread over processes, and over tasks."""

import asyncio
import os
from contextlib import closing

import pytest

from indexwhen.pipelines.running import workers
from indexwhen.pipelines.running.workers import for_each
from indexwhen.pipelines.values.errors import IndexwhenError


@pytest.fixture
def eager(monkeypatch):
    """Workers that start at the first call, as on a machine with two cores."""
    monkeypatch.setattr(workers, "_WORTH_STARTING", -1)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    with closing(workers.Workers()) as pool:
        yield pool


async def started(pool):
    async with asyncio.timeout(60):
        while await pool.run(os.getpid) == os.getpid():
            await asyncio.sleep(0.02)


def where(body):
    return os.getpid()


def test_a_little_work_starts_no_process():
    async def scenario(pool):
        return {await pool.run(os.getpid) for _ in range(100)}

    with closing(workers.Workers()) as pool:
        assert asyncio.run(scenario(pool)) == {os.getpid()}
        assert not workers.multiprocessing.active_children()


def test_each_call_gets_its_own_result_or_the_error(eager):
    async def scenario():
        await started(eager)
        assert await asyncio.gather(*(eager.run(str, number) for number in range(100))) == list(map(str, range(100)))
        with pytest.raises(ValueError, match="seven"):
            await eager.run(int, "seven")

    asyncio.run(scenario())


def test_large_bodies_do_not_pile_up_waiting_for_a_worker(eager):
    async def scenario():
        await started(eager)
        for _ in range(2):
            places = await asyncio.gather(*(eager.run(where, bytes(5_000_000)) for _ in range(10)))
            assert places.count(os.getpid()) == 7

    asyncio.run(scenario())


def test_a_killed_worker_is_reported_in_words(eager):
    async def scenario():
        await started(eager)
        for _ in range(2):
            with pytest.raises(IndexwhenError, match="A worker process was killed"):
                await eager.run(os._exit, 9)

    asyncio.run(scenario())


def test_the_work_is_done_where_no_process_can_start(eager, monkeypatch):
    def refuse(*_, **__):
        raise OSError(38, "Function not implemented")

    async def scenario():
        return [await eager.run(str, number) for number in range(3)]

    monkeypatch.setattr(workers, "ProcessPoolExecutor", refuse)
    assert asyncio.run(scenario()) == ["0", "1", "2"]


def test_for_each_draws_only_what_it_is_working_on_and_stops_at_a_failure():
    items, under_way, widths = iter(range(1000)), set(), []

    async def work(item):
        under_way.add(item)
        await asyncio.sleep(0)
        widths.append(len(under_way))
        under_way.remove(item)
        if item == 50:
            raise KeyError(item)

    with pytest.raises(KeyError, match="50"):
        asyncio.run(for_each(items, work, 5))
    assert max(widths) == 5
    assert next(items) < 70
