"""The looks at pages that hooks have named: which share a run, and when each has its next."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from indexwhen.config.options import Config
from indexwhen.crawler.jobs import Purpose, Task
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store.triggers import WHATEVER_LEFT, NamedPage, Triggers
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome
from indexwhen.server.child import run_in_child
from indexwhen.server.schedule import RunKind

# Seconds between the looks at a named page that shows no change. Page caches mostly last a minute, ten, or an hour.
LOOK_WAITS = (3, 6, 12, 40, 120, 420, 3000)
_LOOKS_WITHOUT_ANSWER = 36  # About a day.
_MOST_FIRST_LOOKS, _MOST_LATER_LOOKS = 10_000, 200
# First looks go first. So that a stream of hooks cannot put off the later ones, a few that are this late go along.
_LATE, _MOST_LATE = 30, 20
_TICK = 0.2


def due_pages(triggers: Triggers, kind: RunKind, now: float) -> list[NamedPage]:
    if kind == RunKind.PAGES_AGAIN:
        return triggers.named_pages(now, _MOST_LATER_LOOKS)
    return triggers.named_pages(now - _LATE, len(triggers.named_pages(0, _MOST_FIRST_LOOKS)) + _MOST_LATE)


def task_for(config: Config, named: Sequence[NamedPage], kind: RunKind) -> Task:
    only = tuple(config.site.folder if each.page == WHATEVER_LEFT else each.page for each in named)
    config = replace(config, only=only, full=True, sweep=None, max_time=None)
    return Task(
        config, purpose=Purpose.HOOK, relist=any(each.relist for each in named), pausable=kind == RunKind.PAGES_AGAIN
    )


async def run_until_named_anew(task: Task, triggers: Triggers) -> Summary:
    """Later looks give way to a page that has had none."""
    pause = asyncio.Event()

    async def watch() -> None:
        while task.pausable and not pause.is_set():
            await asyncio.sleep(_TICK)
            if triggers.next_look() == 0:
                pause.set()

    watching = asyncio.create_task(watch())
    try:
        return await run_in_child(task, pause)
    finally:
        watching.cancel()


def next_look(page: str, looks: int, summary: Summary, recheck_after: float, now: float) -> tuple[int, float] | None:
    """What follows a run that named `page`, after `looks` earlier ones: the new count and the time, if anything."""
    outcome = summary.named.get(page)
    if outcome in SENT_OUTCOMES:
        # A cache may have held a version between the one that we knew and the one that the hook announced.
        return (len(LOOK_WAITS), now + recheck_after) if recheck_after and looks < len(LOOK_WAITS) else None
    has_answer = outcome not in (Outcome.UNKNOWN, Outcome.POSTPONED) if outcome else not summary.problems
    if looks < (len(LOOK_WAITS) if has_answer else _LOOKS_WITHOUT_ANSWER):
        return looks + 1, now + LOOK_WAITS[min(looks, len(LOOK_WAITS) - 1)]
    return None
