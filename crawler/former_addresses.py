"""Ask former addresses again, about weekly for a year, and tell of redirects that have been dropped."""

from collections import Counter
from collections.abc import Callable
from itertools import takewhile

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.deciding.closures import raise_alert
from indexwhen.pipelines.moves.redirects import ARRIVING, BROKEN, Answer, Ask, trace
from indexwhen.pipelines.reading.thresholds import INCIDENT
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.workers import for_each
from indexwhen.pipelines.store.former_addresses import FormerAddress
from indexwhen.pipelines.values.reasons import Code

WATCHED_FOR, _EVERY = 365 * DAY, 7 * DAY


class Redirects(Code):
    REDIRECTS_DROPPED = (
        "Former addresses that no longer lead to their pages: {count:,}. {address} now answers with {answer}. "
        "`indexwhen moves` lists them."
    )
    REDIRECTS_BROKEN = (
        "Some former addresses of moved pages are broken. They answer: {answers}. `indexwhen moves` lists them."
    )


async def check_again(job: Job, ask: Ask, most: int, is_over: Callable[[], bool]) -> None:
    formers, dropped = job.store.former_addresses, list[FormerAddress]()

    async def check(former: FormerAddress) -> None:
        found = await trace(former.address, job.site, ask)
        if found.answer in BROKEN and former.trace.answer in ARRIVING:
            dropped.append(former._replace(trace=found))
        # A failure says nothing of the redirect.
        formers.note_check(former.address, former.trace if found.answer == Answer.UNKNOWN else found)

    due = formers.due(job.started - WATCHED_FOR, job.started - _EVERY, most)
    await for_each(takewhile(lambda _: not is_over(), due), check)
    if dropped:
        address, *_, found = min(dropped, key=lambda each: each.address)
        raise_alert(
            job, "dropped redirects", Redirects.REDIRECTS_DROPPED(count=len(dropped), address=address, answer=found)
        )


def report_broken(job: Job) -> None:
    """Of the addresses that this run saw leave. Among redirects, one that answers nothing may have been forgotten."""
    tally = job.store.former_addresses.tally(job.started)
    counts = Counter({found: count for found, count, _ in tally})
    has_redirects = any(found.answer != Answer.NOTHING for found in counts)
    if has_redirects and counts.total() >= INCIDENT and any(found.answer in BROKEN for found in counts):
        answers = "; ".join(f"{count:,} with {found}" for found, count in counts.items())
        job.warn(Redirects.REDIRECTS_BROKEN(answers=answers))
