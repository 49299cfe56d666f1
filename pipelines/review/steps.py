"""What the site as a whole says about a run's candidates."""

from collections.abc import Collection

from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import Outcome
from indexwhen.pipelines.review.impostors import Look, expose_impostors
from indexwhen.pipelines.review.second_look import SecondLook
from indexwhen.pipelines.review.weighing import Judge


async def review(job: Job, look: Look | None, ignored_canonicals: Collection[str]) -> list[dict[str, object]]:
    """Settle every candidate, and return the site-wide events. Without `look`, nothing is fetched again."""
    store = job.store
    await expose_impostors(job, look, store.pages.count_checked())
    judge = Judge(job)
    if store.candidates.count(Outcome.CHANGED):
        await judge.weigh_all()
    if look:
        await SecondLook(job, look, judge, ignored_canonicals).take()
    return judge.site_wide()
