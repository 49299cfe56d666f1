"""Start each of a site's runs when it is due, and report how it went."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import time

from filelock import FileLock, Timeout

from indexwhen.alerts import alert, note
from indexwhen.config.options import Config
from indexwhen.crawler.jobs import Task
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store.triggers import CLOCK_SLACK, Pending, Stage
from indexwhen.pipelines.values.errors import StoreError
from indexwhen.pipelines.values.outcomes import Event
from indexwhen.server.child import Crashed
from indexwhen.server.looks import LOOK_WAITS, due_pages, next_look, run_until_named_anew, task_for
from indexwhen.server.one_at_a_time import Turns
from indexwhen.server.schedule import RunKind, Schedule, has_read_site
from indexwhen.server.served_site import CONSOLE, ServedSite

_TICK = 0.2
_BETWEEN_READINGS = 0.5  # Of a store that another program keeps writing to.
_AFTER_STORE_ERROR = 60
_GATHER = 0.5  # Seconds for the hooks of one action to arrive together.
_STAGES = {RunKind.DEPLOY: Stage.DEPLOY_RUN, RunKind.RECHECK: Stage.RECHECK, RunKind.PAGES: Stage.PAGES_RUN}


class SiteRuns:
    def __init__(self, served: ServedSite) -> None:
        self.served, self.config, self.triggers = served, served.config, served.triggers
        self._schedule, self._turns = Schedule(self.config), Turns()
        self._clock = float("inf")  # Its last reading.
        self._written: list[tuple[int, int]] | None = None

    async def keep(self, long_runs: asyncio.Semaphore, page_runs: asyncio.Semaphore) -> None:
        """The two kinds have limits of their own, so that no site's crawl holds up another's hook."""
        async with asyncio.TaskGroup() as group:
            group.create_task(self._repeat(self._notice_changes))
            group.create_task(self._repeat(partial(_when_due, self._long_run_due, long_runs, self._run_long)))
            group.create_task(self._repeat(partial(_when_due, self._page_run_due, page_runs, self._run_pages)))

    async def _repeat(self, step: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await step()
            except StoreError as error:
                await self._report(self.config, Summary(self.config.site.url, problems=[str(error)]))
                await asyncio.sleep(_AFTER_STORE_ERROR)
            await asyncio.sleep(_TICK)

    async def _notice_changes(self) -> None:
        """Of the clock, and those that `approve`, `submit` and runs by hand make to the store."""
        earlier, self._clock = self._clock, time()
        if self._clock < earlier - CLOCK_SLACK:  # At the start, and when the clock is set back.
            self._schedule, self._written = Schedule(self.config), None
            self.triggers.rewind(self._clock, max(*LOOK_WAITS, self.config.recheck_after))
        if not self.served.running and (written := _last_written(self.served.files.store)) != self._written:
            self._written = written
            await self._refresh()
            await asyncio.sleep(_BETWEEN_READINGS)

    async def _refresh(self) -> None:
        self.served.standing = await asyncio.to_thread(self.served.read_standing)

    def _long_run_due(self) -> RunKind | None:
        deploys = [*map(self.triggers.pending, (Stage.DEPLOY_RUN, Stage.RECHECK))]
        crawl = self._schedule.next(replace(self.served.standing, next_due=None), *deploys)
        self.served.next_run = crawl[0] if crawl else None
        self.served.has_baseline = self._schedule.has_baseline(self.served.standing)
        if self.served.is_run_wanted:
            return RunKind.DEPLOY
        # A run of named pages sends the outbox itself.
        standing = replace(self.served.standing, next_due=None) if self.served.running else self.served.standing
        planned = self._schedule.next(standing, *deploys)
        return planned[1] if planned and planned[0] <= time() else None

    def _page_run_due(self) -> RunKind | None:
        due = self.triggers.next_look()
        if due is None or due > time() or not self._schedule.has_baseline(self.served.standing):
            return None
        new = self.triggers.pending(Stage.PAGES_RUN)
        if (new and time() < new.first + _GATHER) or not self._turns.can_cut_in(is_urgent=not due):
            return None
        return RunKind.PAGES_AGAIN if due else RunKind.PAGES

    async def _run_long(self, kind: RunKind) -> None:
        config, started, pending = replace(self.config, only=()), time(), self._pending(kind)
        if pending:  # A build that pins its files' dates gives an edited page its old validators.
            config = replace(config, full=True, deploy=pending.deploy or config.deploy)
        task = Task(config, pausable=kind != RunKind.BASELINE)
        self.served.is_run_wanted, self.served.progress = False, (0, 0)
        run = self._turns.run_long(task, crawl=kind != RunKind.OUTBOX, progress=self._note_progress)
        summary = await self._run(kind, pending, run)
        if kind != RunKind.OUTBOX:
            self._schedule.note_crawl(summary, started, time())
            self.served.last_crawl = (time(), summary.exit_code)
        if pending and has_read_site(summary):
            is_deploy = kind == RunKind.DEPLOY and (pending.hooks.keys() - {CONSOLE} or self._pending(RunKind.RECHECK))
            onward = Stage.RECHECK if is_deploy and config.recheck_after else Stage.NOTHING
            self.triggers.advance(pending.newest, (Stage.RECHECK, Stage.DEPLOY_RUN), onward, time())
        await self._finish(kind, config, summary)

    def _note_progress(self, done: int, total: int) -> None:
        self.served.progress, self.served.is_locked_out = (done, total), False

    async def _run_pages(self, kind: RunKind) -> None:
        async with self._turns.cutting_in():
            pending, named = self._pending(kind), due_pages(self.triggers, kind, time())
            task = task_for(self.config, named, kind)
            summary = await self._run(kind, pending, run_until_named_anew(task, self.triggers))
            now, recheck_after = time(), self.config.recheck_after
            if not (summary.stopped and task.pausable):
                self.served.last_pages_run = (now, summary.exit_code)
                self.triggers.looked(
                    {each: next_look(each.page, each.looks, summary, recheck_after, now) for each in named}
                )
            if pending:
                self.triggers.advance(pending.newest, [Stage.PAGES_RUN], Stage.NOTHING, now)
        await self._finish(kind, task.config, summary)

    def _pending(self, kind: RunKind) -> Pending | None:
        return self.triggers.pending(_STAGES[kind]) if kind in _STAGES else None

    async def _run(self, kind: RunKind, pending: Pending | None, run: Awaitable[Summary]) -> Summary:
        served, hooks = self.served, pending.hooks if pending else {}
        served.is_locked_out = not served.running and _is_locked(served.files.lock)
        served.running.add(kind)
        served.output.say("started", served.name, f"Started the {kind} run.", reason=kind, hooks=hooks)
        try:
            summary = await run
        except Crashed as crash:
            note(self.config, summary := Summary(self.config.site.url), Event.PROBLEM, str(crash))
        await self._refresh()
        served.running.remove(kind)
        served.last_problems = (time(), summary.problems)
        served.runs[kind, summary.exit_code] += 1
        self._schedule.note_outbox(served.standing, time())
        if kind != RunKind.OUTBOX:
            served.files.log_afterwards(self.config, summary.run, Event.TRIGGERED, reason=kind, hooks=hooks)
        return summary

    async def _finish(self, kind: RunKind, config: Config, summary: Summary) -> None:
        await self._report(config, summary)
        message = (
            f"Finished the {kind} run with exit code {summary.exit_code}: {summary.pages:,} checked, "
            f"{len(summary.changed):,} changed, {len(summary.sent):,} sent, {summary.waiting:,} waiting, "
            f"{summary.held:,} held."
        )
        self.served.output.say("finished", self.served.name, message, reason=kind, summary=summary.brief())

    async def _report(self, config: Config, summary: Summary) -> None:
        await asyncio.to_thread(alert, config, summary)
        for event, messages in (("warning", summary.warnings), ("error", summary.problems)):
            for message in messages:
                self.served.output.say(event, self.served.name, f"{event.capitalize()}: {message}")


def _is_locked(lock: Path) -> bool:
    try:
        with FileLock(lock, timeout=0):
            return False
    except OSError as error:  # The run says what else is wrong.
        return isinstance(error, Timeout)


def _last_written(store: Path) -> list[tuple[int, int]]:
    """Moves with each commit. A reader leaves the write-ahead log empty."""
    found = []
    for path in (store, store.with_name(f"{store.name}-wal")):
        with suppress(OSError):
            found.append(path.stat())
    return [(each.st_size, each.st_mtime_ns) for each in found if each.st_size]


async def _when_due(
    due: Callable[[], RunKind | None], limit: asyncio.Semaphore, run: Callable[[RunKind], Awaitable[None]]
) -> None:
    if due():
        async with limit:
            if kind := due():  # Hooks may have come during the wait.
                await run(kind)
