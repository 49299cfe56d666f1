"""The steps of the verdict, in order, and the record of it."""

from collections.abc import Collection

from indexwhen.pipelines.audit import masked
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import SENT_OUTCOMES, Event, Outcome
from indexwhen.pipelines.review.impostors import Look, expose_impostors
from indexwhen.pipelines.review.second_look import SecondLook
from indexwhen.pipelines.review.weighing import Judge, gather_evidence

_IDENTICAL_PAGES = 5
_MOST_REASONS = 10_000  # In the summary, which is held in memory. The log has them all.


async def conclude(job: Job, look: Look | None, ignored_canonicals: Collection[str]) -> None:
    store = job.store
    store.pages.withdraw_identical_baseline(
        _IDENTICAL_PAGES, "most pages read exactly alike, as a wall or an empty shell does"
    )
    if store.candidates.count(*SENT_OUTCOMES, Outcome.DELISTED):
        checked = store.pages.count_checked()
        await expose_impostors(job, look, checked)
        judge = Judge(job, await gather_evidence(job, checked)) if store.candidates.count(Outcome.CHANGED) else None
        if judge:
            await judge.weigh_all()
        if look:
            await SecondLook(job, look, judge, ignored_canonicals).take()
        _commit(job)
        job.summary.site_wide = judge.site_wide() if judge else []
    store.history.note_setbacks(job.run, job.started)
    _log(job)


def _commit(job: Job) -> None:
    store = job.store
    changes, known = store.candidates.count(*SENT_OUTCOMES), store.pages.count_live()
    hold = job.hold is not None and job.hold.applies(changes, known)
    # The log comes first: after a kill between the two, a verdict is logged twice, and never sent unlogged.
    job.log.write_many(Event.VERDICT, (verdict._asdict() for verdict in store.candidates.verdicts()))
    store.candidates.commit(job.run, job.started, job.rules.digest, announce=job.account is not None, hold=hold)
    store.memory.keep_evidence(job.started)
    if hold:
        job.log.write(Event.HELD, urls=changes, known=known)


def _log(job: Job) -> None:
    store = job.store
    job.summary.changed = {
        each.url: masked(f"{each.outcome}: {each.reason}", job.secrets) if number < _MOST_REASONS else each.outcome
        for number, each in enumerate(store.candidates.each(*SENT_OUTCOMES))
    }
    job.log.write_many(
        Event.VERDICT, (verdict._asdict() for verdict in store.candidates.quiet_verdicts(job.run, job.started))
    )
    job.log.write_many(Event.SITE_WIDE, job.summary.site_wide)
