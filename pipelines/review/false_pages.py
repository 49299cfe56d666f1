"""Find the candidates that are not their page at all: a wall in front of many, or the site's soft 404."""

from collections.abc import Awaitable, Callable
from itertools import islice
from secrets import token_hex

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.page import Reading, read
from indexwhen.pipelines.reading.thresholds import HALF, INCIDENT, MANY, PAIR
from indexwhen.pipelines.review.examining import unpack
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.candidates import Candidate
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome, State
from indexwhen.pipelines.values.site import origin_of
from indexwhen.pipelines.verdict.codes import Finding
from indexwhen.pipelines.verdict.walls import beneath_heading, has_collapsed, is_displaced, likeness

Look = Callable[[Page], Awaitable[Visit]]

PATIENCE = 2 * DAY  # A few pages that stay alike for this long have really been replaced.

_LIVE = (Outcome.CHANGED, Outcome.ADDED, Outcome.DELISTED)


async def expose_impostors(job: Job, look: Look | None, checked: int) -> None:
    candidates = job.store.candidates
    candidates.settle_unwalled(MANY, Finding.WAS_BEHIND_REDIRECT())
    _replace_walled_baseline(job, checked)
    groups = [each for each in candidates.alike(min(MANY, max(checked, PAIR))) if _turned_alike(job, *each)]
    for alike, count in groups:
        if count > checked * HALF:
            _set_aside(job, alike, count, patient=False)
    if look:
        await _expose_soft_404s(job, look)
    for alike, count in groups:
        _set_aside(job, alike, count, patient=True)
    for each in candidates.each(Outcome.CHANGED) if job.policy.watches else ():
        if (
            job.is_key_page(each.url)
            and not _has_lasted(job, each.page)
            and has_collapsed(_old(job, each), _new(job, each))
        ):
            candidates.settle(each.page, Outcome.UNKNOWN, Finding.COLLAPSED(), accept=False)


def _replace_walled_baseline(job: Job, checked: int) -> None:
    """A first run takes a wall whose reference number varies for many pages. It shows once the real ones appear."""
    candidates = job.store.candidates

    def was_bare(page: int) -> bool:
        old, new = (unpack(store.source(page)).count(b"<") for store in (job.store.pages, candidates))
        return old < new * HALF and not candidates.has_changed_before(page)

    some = [*islice(candidates.each(Outcome.CHANGED), MANY)]
    if candidates.count(Outcome.CHANGED) <= checked * HALF or len({_gist(_new(job, each)) for each in some}) < MANY:
        return
    if len(walls := {_gist(_old(job, each)) for each in some}) == 1:
        for each in candidates.each(Outcome.CHANGED):
            if was_bare(each.page) and _gist(_old(job, each)) in walls:
                reason = Finding.WAS_BEHIND_WALL()
                candidates.settle(each.page, Outcome.BASELINE, reason, accept=True)


def _turned_alike(job: Job, alike: int, count: int) -> bool:
    """Whether pages that differed now say the same. A few that keep their own titles were given it by their author."""
    some = [*islice(job.store.candidates.each(Outcome.CHANGED, Outcome.REMOVED, likeness=alike), INCIDENT)]
    now, before = ([side(job, each) for each in some] for side in (_new, _old))
    is_one_title = len({each.title for each in now}) == 1
    if not is_one_title and (count < INCIDENT or not all(map(is_displaced, before, now))):
        return False
    # Pages that differed only by their figures were unlike too, unless they still do.
    is_verbatim = is_one_title or len({tuple(block.text for block in beneath_heading(each)) for each in now}) == 1
    return len({(was, title * is_verbatim) for was, title in map(_gist, before) if was != alike}) > 1


def _gist(reading: Reading) -> tuple[int, str]:
    return likeness(reading), reading.title


def _old(job: Job, candidate: Candidate) -> Reading:
    return read(candidate.url, unpack(job.store.pages.source(candidate.page)), job.rules)


def _new(job: Job, candidate: Candidate) -> Reading:
    return read(candidate.url, unpack(job.store.candidates.source(candidate.page)), job.rules)


def _set_aside(job: Job, alike: int, count: int, *, patient: bool) -> None:
    candidates = job.store.candidates
    reason = Finding.ONE_NOTICE(pages=count)
    for each in candidates.each(*SENT_OUTCOMES, likeness=alike):
        if each.state != State.GONE and not (patient and _has_lasted(job, each.page)):
            candidates.settle(each.page, Outcome.UNKNOWN, reason, accept=False)


def _has_lasted(job: Job, page: int) -> bool:
    return job.started - (job.store.candidates.unknown_since(page) or job.started) > PATIENCE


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
    job.store.facts.set("soft_404", examined.likeness)
    title = read(probe.page.url, unpack(examined.source), job.rules).title
    for each in candidates.each(*_LIVE, likeness=examined.likeness):
        if each.url == home:  # Some hosts answer every unknown address with the home page.
            continue
        if each.outcome != Outcome.ADDED:
            if likeness(_old(job, each)) != examined.likeness:
                candidates.settle_gone(each.page, Outcome.REMOVED, Finding.SOFT_404())
        elif each.fingerprint == examined.fingerprint or (title and _new(job, each).title == title):
            candidates.settle_gone(each.page, Outcome.SKIPPED, Finding.SOFT_404())


def _doubt_like_last_soft_404(job: Job) -> None:
    if last := job.store.facts.get("soft_404"):
        reason = Finding.LIKE_SOFT_404()
        for each in job.store.candidates.each(Outcome.CHANGED, Outcome.ADDED, likeness=int(last)):
            job.store.candidates.settle(each.page, Outcome.UNKNOWN, reason, accept=False)
