"""Ask former addresses again, about weekly for a year, and tell of redirects that have been dropped."""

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
    REDIRECTS_BROKEN = "Pages have moved, and not all of their former addresses lead to them. Those answer: {answers}. `indexwhen moves` lists them."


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
    has_redirects = any(each.code != Answer.NOTHING.id for each in tally)
    if has_redirects and sum(each.addresses for each in tally) >= INCIDENT and any(each.is_broken for each in tally):
        job.warn(
            Redirects.REDIRECTS_BROKEN(answers="; ".join(f"{each.addresses:,} with {each.answer}" for each in tally))
        )
