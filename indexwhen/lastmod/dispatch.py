"""Send a plan's changes, each once the live site shows it."""

from dataclasses import dataclass, field, replace
from functools import partial
from random import sample
from time import monotonic, sleep, time

from indexwhen.config.options import Config
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.jobs import Task, send_outbox
from indexwhen.lastmod.plan_file import Plan, PlannedChange, to_record
from indexwhen.lastmod.versions import Watch
from indexwhen.pipelines.dating.moments import moment_of
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store.plans import LAST_PLAN, PLANNED_PAGES
from indexwhen.pipelines.values.outcomes import Decider, Event, Fate

_SCOUTS = 10  # While none of these is live, the rest are not asked for.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 15.0


@dataclass
class Dispatch:
    """What became of a plan."""

    summary: Summary
    queued: list[str] = field(default_factory=list)
    not_live: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)


def send_plan(config: Config, plan: Plan, wait: float) -> Dispatch:
    # No later run will come for a URL that rests, so only a rest that was asked for is kept.
    config = replace(config, expect_state=False, resend_after=0 if config.follow_up else config.resend_after)
    return _Sender(Task(config), plan).send(monotonic() + wait)


class _Sender:
    def __init__(self, task: Task, plan: Plan) -> None:
        self.task, self.plan = task, plan
        self.result = Dispatch(Summary(plan.site, dry_run=task.config.dry_run))
        self.causes = {each.id: each for each in plan.causes}
        self.owed = {(each.url, each.at): each for each in plan.changes}  # Each is recorded once it is live.

    def send(self, deadline: float) -> Dispatch:
        summary, pause = self._deliver([]), _FIRST_PAUSE
        while self.owed or self._is_worth_waiting(summary, deadline):
            is_last = monotonic() >= deadline
            awaited = [each for each in self.owed.values() if not each.is_live]
            shown = with_fetcher(self.task, partial(self._shown, awaited, is_last)) if awaited else []
            if is_last or len(shown) == len(awaited):  # Earlier deploys' changes go with the last of this one's.
                shown += [each for each in self.owed.values() if each.is_live]
            if shown or summary.waiting:
                summary = self._deliver(shown)
            if is_last:
                break
            if self.owed or self._is_worth_waiting(summary, deadline):
                sleep(max(0, min(pause, deadline - monotonic())))
                pause = min(pause * 1.5, _LONGEST_PAUSE)
        return self._finish(summary)

    def _is_worth_waiting(self, summary: Summary, deadline: float) -> bool:
        """For a receiver that has failed in passing."""
        is_due_in_time = (moment_of(summary.next_try) or 0) - time() < deadline - monotonic()
        return bool(summary.waiting) and is_due_in_time and not (summary.problems or summary.dry_run)

    async def _shown(self, awaited: list[PlannedChange], is_last: bool, fetcher: Fetcher) -> list[PlannedChange]:
        watch, shuffled = Watch(fetcher, self.plan), sample(awaited, len(awaited))
        shown = await watch.shown(shuffled[:_SCOUTS])
        return shown + await watch.shown(shuffled[_SCOUTS:]) if shown or is_last else []

    def _deliver(self, changes: list[PlannedChange]) -> Summary:
        summary, whole = send_outbox(self.task, queue=partial(self._queue, changes)), self.result.summary
        whole.sent += summary.sent
        whole.posted += summary.posted
        whole.resubmitted += summary.resubmitted
        whole.would_send = list(dict.fromkeys(whole.would_send + summary.would_send))
        return summary

    def _queue(self, changes: list[PlannedChange], job: Job) -> None:
        plan, store, hold = self.plan, job.store, self.task.config.hold
        store.facts.set(LAST_PLAN, max(plan.at, store.facts.time(LAST_PLAN)))
        store.facts.set(PLANNED_PAGES, plan.pages or store.facts.time(PLANNED_PAGES))
        for key, fate in store.plans.fates().items():
            if key in self.owed and (fate != Fate.HELD or (hold and self.owed[key].held)):
                del self.owed[key]
        changes = [each for each in changes if self.owed.pop((each.url, each.at), None)]
        if not self.owed:  # With the last of its changes, the deploy is live.
            changes += plan.closed
        planned = [to_record(each, self.causes, plan.deploy, hold=hold) for each in changes]
        for change, fate, _ in planned:
            if fate == Fate.WAITING:
                reason = f"{change.outcome}: {change.reason}"
                job.log.write(Event.QUEUED, urls=[change.url], reason=reason, deploy=change.deploy)
                self.result.queued.append(change.url)
        store.plans.add(planned, Decider.COMMAND, job.clock())
        fates = store.plans.fates()
        self.result.held = sorted({each.url for each in plan.changes if fates.get((each.url, each.at)) == Fate.HELD})

    def _finish(self, last: Summary) -> Dispatch:
        result, summary = self.result, self.result.summary
        summary.warnings, summary.problems, summary.waiting = last.warnings, last.problems, last.waiting
        result.not_live = sorted({url for url, _ in self.owed})
        again = "Run this again, or the next deploy's plan will have them."
        if result.not_live:
            count = len(result.not_live)
            summary.problems.append(f"The live site does not yet show {count:,} of the planned changes. {again}")
        if summary.waiting and not summary.dry_run:
            summary.problems.append(f"Changes that are live could not be delivered: {summary.waiting:,}. {again}")
        return result
