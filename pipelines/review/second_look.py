"""Fetch each changed page again, to tell an edit from a place that never holds still."""

from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from indexwhen.pipelines.concurrently import for_each
from indexwhen.pipelines.examine import unpack
from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import SENT_OUTCOMES, Outcome, State
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reasons import Reason
from indexwhen.pipelines.review.impostors import Look
from indexwhen.pipelines.review.staging import stage
from indexwhen.pipelines.review.weighing import Judge
from indexwhen.pipelines.store.candidates import Candidate
from indexwhen.pipelines.verdict.codes import Finding
from indexwhen.pipelines.verdict.life import Step, next_step
from indexwhen.pipelines.verdict.marks import Extent, Mark
from indexwhen.pipelines.verdict.profile import MANY
from indexwhen.pipelines.verdict.volatile import find_marks

# A pick from three survives two looks one time in three, and seven looks one time in 729.
_DOUBTFUL_LOOKS = 7
_MOST_DOUBTFUL = 100
_MOST_MARKS = 1000


def _marks(url: str, looks: list[bytes], rules: Rules) -> set[Mark]:
    return find_marks(url, [unpack(source) for source in looks], rules)


class SecondLook:
    def __init__(self, job: Job, look: Look, judge: Judge | None, ignored_canonicals: Collection[str]) -> None:
        self.job, self.look, self.judge, self.ignored_canonicals = job, look, judge, ignored_canonicals
        self.candidates = job.store.candidates
        self.doubts_left = _MOST_DOUBTFUL
        self.marked = Counter[Mark]()
        self.edited = Counter[str]()  # Pages that were looked at, by the place of their edits.

    async def take(self) -> None:
        await for_each(self.candidates.each(Outcome.REMOVED), self._confirm_removal)
        if self.judge:
            await for_each(self.candidates.each(Outcome.CHANGED), self._confirm_change)
            await self._lend_marks(self.judge)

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

    async def _confirm_change(self, candidate: Candidate) -> None:
        assert self.judge
        own = self.judge.own_edits(self.judge.comparison(candidate))
        self.edited.update(place for place in {edit.place for edit in own} if len(self.edited) < _MOST_MARKS)
        wanted = 2
        if self.doubts_left and all(edit.rewritten for edit in own):
            wanted, self.doubts_left = _DOUBTFUL_LOOKS, self.doubts_left - 1
        seen, sources = [candidate.fingerprint], [self.candidates.source(candidate.page)]
        last = None
        while len(seen) < wanted or _switches(seen) == 1 == seen.count(seen[-1]):
            visit, step = await self._again(candidate)
            if step.state != State.LIVE or step.outcome == Outcome.UNKNOWN or not visit.examined:
                if len(seen) == 1:
                    return self._doubt(candidate, Finding.CHANGE_UNCONFIRMED(then=step.reason))
                break
            last = visit, step
            seen.append(visit.examined.fingerprint)
            sources.append(visit.examined.source)
            if _switches(seen) > 1:
                break
        if last and _switches(seen):
            await self._reconsider(candidate, *last, sources if _switches(seen) > 1 else [])
        return None

    async def _reconsider(self, candidate: Candidate, visit: Visit, step: Step, unsteady: list[bytes]) -> None:
        """Judge the last look instead of the first. One switch that then holds is a deploy landing, and marks nothing."""
        assert self.judge
        job = self.job
        if unsteady:
            marks = await job.workers.run(_marks, candidate.url, unsteady, job.rules)
            job.store.memory.add_marks(candidate.page, marks, job.run)
            self.marked.update(mark for mark in marks if mark in self.marked or len(self.marked) < _MOST_MARKS)
        if step.outcome not in SENT_OUTCOMES:
            reason = Finding.PASSING_CHANGE()
            return self.candidates.settle(candidate.page, Outcome.VOLATILE, reason, accept=False)
        stage(job, visit, step)
        return self.judge.judge(candidate, await self.judge.compare(candidate))

    async def _lend_marks(self, judge: Judge) -> None:
        """A place that was caught moving on many pages moves on the others too, if it happened to look still."""
        common = [
            mark
            for mark, pages in self.marked.items()
            if mark.extent != Extent.BLOCK and pages >= max(MANY, self.edited[mark.place] / 3)
        ]

        async def lend(candidate: Candidate) -> None:
            places = {edit.place for edit in judge.own_edits(judge.comparison(candidate))}
            if lent := [mark for mark in common if mark.place in places]:
                self.job.store.memory.add_marks(candidate.page, lent, self.job.run)
                judge.judge(candidate, await judge.compare(candidate))

        if common:
            await for_each(self.candidates.each(Outcome.CHANGED), lend)

    def _doubt(self, candidate: Candidate, reason: Reason) -> None:
        self.candidates.settle(candidate.page, Outcome.UNKNOWN, reason, accept=False)


def _switches(seen: list[str | None]) -> int:
    return sum(one != other for one, other in pairwise(seen))
