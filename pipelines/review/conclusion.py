"""The steps of the verdict, in order, and the record of it."""

from collections.abc import Collection

from pipelines.audit import masked
from pipelines.job import Job
from pipelines.outcomes import SENT_OUTCOMES, Event, Outcome
from pipelines.review.impostors import Look, expose_impostors
from pipelines.review.second_look import SecondLook
from pipelines.review.weighing import Scales, gather_evidence

_IDENTICAL_PAGES = 5
_MOST_REASONS = 10_000  # In the summary, which is held in memory. The log has them all.


async def conclude(job: Job, look: Look | None, slips: Collection[str]) -> None:
    store = job.store
    store.pages.withdraw_identical_baseline(
        _IDENTICAL_PAGES, "most pages read exactly alike, as a wall or an empty shell does"
    )
    if store.candidates.count(*SENT_OUTCOMES, Outcome.DELISTED):
        checked = store.pages.count_checked()
        await expose_impostors(job, look, checked)
        scales = Scales(job, await gather_evidence(job, checked)) if store.candidates.count(Outcome.CHANGED) else None
        if scales:
            await scales.weigh_all()
        if look:
            await SecondLook(job, look, scales, slips).take()
        _commit(job)
        job.summary.site_wide = scales.site_wide() if scales else []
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
