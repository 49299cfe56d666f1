"""A site has one run at a time, and a long one gives way to the pages that a hook names."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from math import inf
from time import monotonic

from indexwhen.crawler.jobs import Task
from indexwhen.pipelines.running.summary import Summary
from indexwhen.server.child import Progress, run_in_child

_LEAST_STRETCH = 4  # Seconds for a resumed run to get somewhere, however many hooks come.
_STRETCH_BEFORE_LATER_LOOKS = 30


class Turns:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()  # First come, first served, so the two kinds of run alternate.
        self._pause = asyncio.Event()
        self._began, self._stretch = 0.0, 0.0

    def can_cut_in(self, *, is_urgent: bool) -> bool:
        least = self._stretch if is_urgent else max(self._stretch, _STRETCH_BEFORE_LATER_LOOKS)
        return not self._lock.locked() or monotonic() >= self._began + least

    @asynccontextmanager
    async def cutting_in(self) -> AsyncIterator[None]:
        self._pause.set()
        async with self._lock:
            yield

    async def run_long(self, task: Task, *, crawl: bool, progress: Progress | None = None) -> Summary:
        """In as many stretches as hooks cut it into. Those that get nowhere make the next one longer."""
        stretch, left, earlier = 0.0 if task.pausable else inf, inf, Summary(task.config.site.url)
        while True:
            async with self._lock:
                self._pause.clear()
                self._began, self._stretch = monotonic(), stretch
                summary = await run_in_child(task, self._pause, crawl=crawl, progress=progress)
            summary.changed, summary.sent = earlier.changed | summary.changed, earlier.sent + summary.sent
            if not (summary.stopped and self._pause.is_set()):
                return summary
            has_moved = summary.left is not None and summary.left < left
            stretch = _LEAST_STRETCH if has_moved else max(_LEAST_STRETCH, 2 * stretch)
            left = left if summary.left is None else summary.left
            task, earlier = replace(task, resume=task.resume or summary.run), summary
