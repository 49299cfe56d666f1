"""Find the candidates that are not their page at all: a wall in front of many, or the site's soft 404."""

from collections.abc import Awaitable, Callable
from itertools import islice
from secrets import token_hex

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.examine import unpack
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import SENT_OUTCOMES, Outcome, State
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.thresholds import HALF, MANY, PAIR
from indexwhen.pipelines.site import origin_of
from indexwhen.pipelines.verdict.codes import Finding
from indexwhen.pipelines.verdict.walls import likeness

Look = Callable[[Page], Awaitable[Visit]]

PATIENCE = 2 * DAY  # A few pages that stay alike for this long have really been replaced.

_LIVE = (Outcome.CHANGED, Outcome.ADDED, Outcome.DELISTED)


async def expose_impostors(job: Job, look: Look | None, checked: int) -> None:
    candidates = job.store.candidates
    candidates.settle_unwalled(MANY, Finding.WAS_BEHIND_REDIRECT())
    _replace_walled_baseline(job, checked)
    groups = [
        (alike, count) for alike, count in candidates.alike(min(MANY, max(checked, PAIR))) if _were_unlike(job, alike)
    ]
    for alike, count in groups:
        if count > checked * HALF:
            _set_aside(job, alike, count, patient=False)
    if look:
        await _expose_soft_404s(job, look)
    for alike, count in groups:
        _set_aside(job, alike, count, patient=True)


def _replace_walled_baseline(job: Job, checked: int) -> None:
    """A first run takes a wall whose reference number varies for many pages. It shows once the real ones appear."""
    candidates = job.store.candidates

    def was_bare(page: int) -> bool:
        old, new = (unpack(store.source(page)).count(b"<") for store in (job.store.pages, candidates))
        return old < new * HALF and not candidates.has_changed_before(page)

    some = [*islice(candidates.each(Outcome.CHANGED), MANY)]
    if candidates.count(Outcome.CHANGED) <= checked * HALF or len({each.likeness for each in some}) < MANY:
        return
    if len(walls := {_old_likeness(job, each.page, each.url) for each in some}) == 1:
        for each in candidates.each(Outcome.CHANGED):
            if was_bare(each.page) and _old_likeness(job, each.page, each.url) in walls:
                reason = Finding.WAS_BEHIND_WALL()
                candidates.settle(each.page, Outcome.BASELINE, reason, accept=True)


def _were_unlike(job: Job, alike: int) -> bool:
    some = islice(job.store.candidates.each(Outcome.CHANGED, Outcome.REMOVED, likeness=alike), MANY + PAIR)
    return len({_old_likeness(job, each.page, each.url) for each in some} - {alike}) > 1


def _old_likeness(job: Job, page: int, url: str) -> int:
    return likeness(read(url, unpack(job.store.pages.source(page)), job.rules))


def _set_aside(job: Job, alike: int, count: int, *, patient: bool) -> None:
    candidates = job.store.candidates
    reason = Finding.ONE_NOTICE(pages=count)
    for each in candidates.each(*SENT_OUTCOMES, likeness=alike):
        since = candidates.unknown_since(each.page) or job.started
        if each.state != State.GONE and not (patient and job.started - since > PATIENCE):
            candidates.settle(each.page, Outcome.UNKNOWN, reason, accept=False)


async def _expose_soft_404s(job: Job, look: Look) -> None:
    """Ask for a page that cannot exist. Pages that have come to read like the answer are gone."""
    candidates = job.store.candidates
    first = next(candidates.each(*_LIVE), None)
    if first is None:
        return
    home = origin_of(first.url) + job.site.folder
    probe = await look(Page(0, f"{home}indexwhen-no-such-page-{token_hex(4)}"))
    if probe.failure or probe.status >= 429:
        _doubt_like_last_soft_404(job)
    examined = probe.examined
    if examined is None or examined.fingerprint is None:
        return
    job.store.memory.set("soft_404", examined.likeness)
    for each in candidates.each(*_LIVE, likeness=examined.likeness):
        # Some hosts answer every unknown address with the home page.
        is_known = each.outcome != Outcome.ADDED
        if each.url != home and not (is_known and _old_likeness(job, each.page, each.url) == examined.likeness):
            outcome = Outcome.REMOVED if is_known else Outcome.SKIPPED
            if (
                is_known
                or each.fingerprint == examined.fingerprint
                or _same_title(job, each.page, each.url, examined.source)
            ):
                candidates.settle_gone(each.page, outcome, Finding.SOFT_404())


def _doubt_like_last_soft_404(job: Job) -> None:
    if last := job.store.memory.get("soft_404"):
        reason = Finding.LIKE_SOFT_404()
        for each in job.store.candidates.each(Outcome.CHANGED, Outcome.ADDED, likeness=int(last)):
            job.store.candidates.settle(each.page, Outcome.UNKNOWN, reason, accept=False)


def _same_title(job: Job, page: int, url: str, other: bytes) -> bool:
    titles = {read(url, unpack(source), job.rules).title for source in (job.store.candidates.source(page), other)}
    return len(titles) == 1 and titles != {""}
