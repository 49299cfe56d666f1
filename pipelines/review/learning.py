"""Learn what a site's pages have in common, from a sample of their accepted sources."""

from datetime import UTC, datetime

from indexwhen.pipelines.concurrently import for_each
from indexwhen.pipelines.examine import unpack
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reading.thresholds import MANY, QUARTER, SAMPLE
from indexwhen.pipelines.verdict.profile import Profile, Traits, traits_of


def _traits(url: str, source: bytes, rules: Rules) -> Traits:
    return traits_of(url, unpack(source), rules)


async def learn(job: Job) -> tuple[Profile, set[int] | None]:
    """The site's profile and, in a partial run, the jury: the pages that show what the site as a whole does.

    Pages that were chosen because they had changed are no sample: a bulk edit is not the template.
    """
    store, pages, jury = job.store, job.store.pages, None
    count, sample, others = pages.count_checked(), pages.sample(SAMPLE), []
    if (fair := store.choice.fair_sample()) is not None:
        others = store.memory.unchecked_sample(int(SAMPLE * QUARTER))
        if len(fair) >= MANY:
            chosen = [page for page, _ in sample if page not in fair][: max(1, int(len(fair) * QUARTER))]
            jury = {*fair, *chosen}
            count, sample = len(jury), store.memory.addresses(sorted(jury)[:SAMPLE])
    traits: dict[int, Traits] = {}

    async def study(page: tuple[int, str]) -> None:
        traits[page[0]] = await job.workers.run(_traits, page[1], pages.source(page[0]), job.rules)

    await for_each([*sample, *others], study)
    today = datetime.fromtimestamp(job.started, UTC).date()
    checked, unchecked = ([traits[page] for page, _ in each] for each in (sample, others))
    return Profile.of(job.rules, today, count, checked, unchecked), jury
