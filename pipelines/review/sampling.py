"""Learn what a site's pages have in common, once a run has a changed page to compare."""

import pickle
from collections.abc import Collection
from datetime import UTC, datetime

from indexwhen.pipelines.reading.thresholds import SAMPLE
from indexwhen.pipelines.review.examining import Accepted, stored_facts
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.workers import for_each
from indexwhen.pipelines.verdict.profile import Profile
from indexwhen.pipelines.verdict.volatile import Mark


async def learn_profile(job: Job) -> None:
    sample, pages = job.sample, job.store.pages

    async def study(page: tuple[int, str]) -> None:
        sample.pages[page[0]] = await job.workers.run(stored_facts, page[1], pages.source(page[0]), job.rules)

    async with sample.learning:
        if not sample.profile:
            await for_each(pages.sample(SAMPLE), study)
            today = datetime.fromtimestamp(job.started, UTC).date()
            profile = Profile.of(today, sample.pages.values(), job.store.evidence.faded())
            sample.facts, sample.profile = profile.facts, bytearray(pickle.dumps(profile))


def accepted_version(job: Job, page: int, marks: Collection[Mark] = ()) -> Accepted:
    return job.store.pages.source(page), [*marks, *job.store.facts.marks(page, job.run)], job.sample.profile
