"""Fetch each changed page again, to tell an edit from a place that never holds still."""

from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reading.thresholds import (
    DOUBTFUL_LOOKS,
    DOUBTFUL_PAGES,
    HALF,
    MANY,
    PAIR,
    QUARTER,
    REMEMBERED,
    SUSPECT_LOOKS,
    VERSIONS,
)
from indexwhen.pipelines.review.examining import unpack
from indexwhen.pipelines.review.false_pages import Look
from indexwhen.pipelines.review.staging import stage
from indexwhen.pipelines.review.weighing import Judge
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.workers import for_each
from indexwhen.pipelines.store.candidates import Candidate
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome, State
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.verdict.codes import Finding
from indexwhen.pipelines.verdict.evidence import Edit
from indexwhen.pipelines.verdict.life import Step, next_step
from indexwhen.pipelines.verdict.volatile import Extent, Mark, find_marks


def _marks(url: str, looks: list[bytes], rules: Rules) -> set[Mark]:
    return find_marks(url, [unpack(source) for source in looks], rules)


class SecondLook:
    def __init__(self, job: Job, look: Look, judge: Judge, ignored_canonicals: Collection[str]) -> None:
        self.job, self.look, self.judge, self.ignored_canonicals = job, look, judge, ignored_canonicals
        self.candidates = job.store.candidates
        self.doubts_left = DOUBTFUL_PAGES
        self.marked = Counter[Mark]()
        self.edited = Counter[str]()  # Pages that were looked at, by the place of their edits.

    async def take(self) -> None:
        await for_each(self.candidates.each(Outcome.REMOVED), self._confirm_removal)
        await for_each(self.candidates.each(Outcome.CHANGED), self._confirm_change)
        await self._lend_marks()

    async def _again(self, candidate: Candidate) -> tuple[Visit, Step]:
        # Without the quick digest, every look brings its source.
        visit = await self.look(self.job.store.pages.get(candidate.page)._replace(quick=None))
        return visit, next_step(visit, self.ignored_canonicals)

    async def _confirm_removal(self, candidate: Candidate) -> None:
        """A page can be missing for a moment while a deploy lands."""
        if candidate.state == State.GONE and candidate.likeness:  # A soft 404, which only the site can show.
            return
        _, step = await self._again(candidate)
        if step.state == State.LIVE and step.outcome != Outcome.UNKNOWN:
            self._doubt(candidate, Finding.REMOVAL_UNCONFIRMED(first=candidate.reason))

    def _looks_wanted(self, candidate: Candidate, own: list[Edit]) -> int:
        """A random pick swaps whole blocks, and a split test makes one come and go on a page that has changed before."""
        if self.job.store.facts.marks(candidate.page, self.job.run):
            return SUSPECT_LOOKS
        is_whole = all(_is_swap(edit) or not (edit.old and edit.new) for edit in own)
        is_doubtful = is_whole and (
            (any(edit.old for edit in own) and any(edit.new for edit in own))
            or self.candidates.has_changed_before(candidate.page)
        )
        if is_doubtful and self.doubts_left:
            self.doubts_left -= 1
            return DOUBTFUL_LOOKS
        return PAIR

    async def _confirm_change(self, candidate: Candidate) -> None:
        own = self.judge.own_edits(candidate)
        self.edited.update(
            place for place in {edit.place for edit in own} if place in self.edited or len(self.edited) < REMEMBERED
        )
        wanted = self._looks_wanted(candidate, own)
        seen, sources = [candidate.fingerprint], {candidate.fingerprint: self.candidates.source(candidate.page)}
        last = None
        while len(seen) < wanted and (len(sources) < VERSIONS or len(seen) <= VERSIONS):
            visit, step = await self._again(candidate)
            if step.state != State.LIVE or step.outcome == Outcome.UNKNOWN or not visit.examined:
                if len(seen) == 1:
                    return self._doubt(candidate, Finding.CHANGE_UNCONFIRMED(then=step.reason))
                break
            last = visit, step
            seen.append(visit.examined.fingerprint)
            sources[seen[-1]] = visit.examined.source
            wanted = (
                max(wanted, DOUBTFUL_LOOKS) if _switches(seen) > 1 else max(wanted, (VERSIONS + 1) * _switches(seen))
            )
        if last and _switches(seen):
            await self._reconsider(candidate, *last, [*sources.values()], is_unsteady=_switches(seen) > 1)
        return None

    async def _reconsider(
        self, candidate: Candidate, visit: Visit, step: Step, looks: list[bytes], *, is_unsteady: bool
    ) -> None:
        """Judge the last look instead of the first. One switch that then holds is a deploy landing, and marks nothing."""
        job, marks = self.job, set[Mark]()
        if is_unsteady or step.outcome not in SENT_OUTCOMES:
            marks = await job.workers.run(_marks, candidate.url, looks, job.rules)
            self.marked.update(mark for mark in marks if mark in self.marked or len(self.marked) < REMEMBERED)
            # Two versions may be a rolling deploy, whose new one must be heard as soon as it holds still.
            lasting = [mark for mark in marks if mark.extent != Extent.VALUE and len(looks) >= VERSIONS]
            job.store.facts.add_marks(
                candidate.page, lasting or {Mark(mark.place, Extent.SUSPECT) for mark in marks}, job.run
            )
        if step.outcome not in SENT_OUTCOMES:
            return self.candidates.settle(candidate.page, Outcome.VOLATILE, Finding.PASSING_CHANGE(), accept=False)
        stage(job, visit, step)
        return await self.judge.judge_again(candidate, marks)

    async def _lend_marks(self) -> None:
        """What was caught moving on other pages moves on this one too, if it happened to look still."""
        common = [
            mark
            for mark, pages in self.marked.items()
            if pages >= (PAIR if mark.extent == Extent.VALUE else max(MANY, self.edited[mark.place] * QUARTER))
        ]

        async def lend(candidate: Candidate) -> None:
            places = {edit.place for edit in self.judge.own_edits(candidate)}
            if any(mark.place in places for mark in common):
                await self.judge.judge_again(candidate, [each for each in common if each.extent != Extent.BLOCK])

        if common:
            await for_each(self.candidates.each(Outcome.CHANGED), lend)

    def _doubt(self, candidate: Candidate, reason: Reason) -> None:
        self.candidates.settle(candidate.page, Outcome.UNKNOWN, reason, accept=False)


def _switches(seen: list[str | None]) -> int:
    return sum(one != other for one, other in pairwise(seen))


def _is_swap(edit: Edit) -> bool:
    """A whole block was replaced or moved."""
    old, new = set(edit.old.split()), set(edit.new.split())
    return old == new or len(old & new) <= len(new) * HALF
