"""A long run under a stream of hooks."""

import asyncio
from types import SimpleNamespace

from indexwhen.config.options import Config
from indexwhen.crawler.jobs import Task
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.values.site import Site
from indexwhen.server import one_at_a_time as module


def test_stretches_grow_until_the_run_gets_somewhere(monkeypatch):
    """This run needs ten seconds to start, and 12 more in all for its pages."""
    now, stretches, turns = SimpleNamespace(seconds=0), [], module.Turns()
    work = SimpleNamespace(left=12)

    async def run(task, pause, *, crawl, progress):
        began = now.seconds
        await pause.wait()
        stretches.append((now.seconds - began, task.resume))
        work.left -= max(0, now.seconds - began - 10)
        left = work.left if now.seconds - began >= 10 else None
        return Summary("", run=len(stretches), stopped=work.left > 0, left=left, sent=[str(len(stretches))])

    async def main():
        long = asyncio.create_task(turns.run_long(Task(Config(url=Site("http://a/")), pausable=True), crawl=True))
        while not long.done():
            await asyncio.sleep(0)
            if turns.can_cut_in(is_urgent=True):
                async with turns.cutting_in():
                    continue
            now.seconds += 1
        return long.result()

    monkeypatch.setattr(module, "run_in_child", run)
    monkeypatch.setattr(module, "monotonic", lambda: now.seconds)
    summary = asyncio.run(main())
    assert stretches == [(0, None), (4, 1), (8, 1), (16, 1), (4, 1), (8, 1), (16, 1)]
    assert (summary.stopped, len(summary.sent)) == (False, 7)
