"""Compare each changed page with its accepted source. Pages whose markup changed in the very same way share the work."""

import pickle
from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import cycle

from indexwhen.pipelines.concurrently import for_each
from indexwhen.pipelines.examine import unpack
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import Outcome
from indexwhen.pipelines.reading.thresholds import SPLICED
from indexwhen.pipelines.store.candidates import Candidate
from indexwhen.pipelines.verdict.edits import Comparison, compare
from indexwhen.pipelines.verdict.marks import Mark
from indexwhen.pipelines.verdict.profile import Profile

_thawed = lru_cache(maxsize=1)(pickle.loads)  # A profile is large, and the same for every page of a run.


def _compare(url: str, old: bytes, new: bytes, marks: Collection[Mark], profile: bytearray) -> Comparison:
    return compare(url, unpack(old), unpack(new), marks, _thawed(bytes(profile)))


class Comparer:
    def __init__(self, job: Job) -> None:
        self.job, self.store = job, job.store
        self._profile = bytearray()
        self._lenders: dict[int | None, list[Comparison]] = {}

    async def compare(self, candidate: Candidate, marks: Collection[Mark] = ()) -> Comparison:
        marks = [*marks, *self.store.memory.marks(candidate.page, self.job.run)]
        found = await self.job.workers.run(_compare, candidate.url, *self._sources(candidate), marks, self._profile)
        return self._keep(candidate, found)

    def kept(self, candidate: Candidate) -> Comparison:
        return pickle.loads(self.store.candidates.comparison(candidate.page))  # type: ignore[no-any-return]

    async def compare_all(self, profile: Profile, hear: Callable[[Candidate, Comparison], None]) -> None:
        """In a wave, pages from all over the site go first, and lend their comparisons to others that changed alike."""
        candidates, self._profile = self.store.candidates, bytearray(pickle.dumps(profile))
        steps = {splice: step for splice, count in candidates.spliced().items() if (step := count // SPLICED) > 1}
        turns = {splice: cycle(range(step)) for splice, step in steps.items()}
        first = {
            each.page: each
            for each in (candidates.each(Outcome.CHANGED) if steps else ())
            if each.splice in turns and not next(turns[each.splice])
        }
        samples: dict[int | None, list[Comparison]] = {}

        async def lead(each: Candidate) -> None:
            hear(each, comparison := await self.compare(each))
            samples.setdefault(each.splice, []).append(comparison)

        async def follow(each: Candidate) -> None:
            hear(each, self._borrow(each) or await self.compare(each))

        await for_each(first.values(), lead)
        self._lenders = {splice: found for splice, found in samples.items() if _can_lend(found)}
        await for_each((each for each in candidates.each(Outcome.CHANGED) if each.page not in first), follow)

    async def recall_loans(self, is_excused: Callable[[Comparison], bool]) -> None:
        """If anything counts on one of the lenders, each page with their splice is compared for itself."""
        recalled = {splice for splice, found in self._lenders.items() if not all(map(is_excused, found))}

        async def recall(each: Candidate) -> None:
            if each.splice in recalled:
                await self.compare(each)

        if recalled:
            await for_each(self.store.candidates.each(Outcome.CHANGED), recall)

    def _borrow(self, candidate: Candidate) -> Comparison | None:
        lenders = self._lenders.get(candidate.splice)
        return self._keep(candidate, lenders[candidate.page % len(lenders)]) if lenders else None

    def _sources(self, candidate: Candidate) -> tuple[bytes, bytes]:
        return self.store.pages.source(candidate.page), self.store.candidates.source(candidate.page)

    def _keep(self, candidate: Candidate, comparison: Comparison) -> Comparison:
        self.store.candidates.keep_comparison(candidate.page, pickle.dumps(comparison))
        return comparison


def _can_lend(comparisons: list[Comparison]) -> bool:
    """None of them rests on its own page's history."""
    has_history = (claim.history for each in comparisons for edit in each.edits for claim in edit.claims)
    return not any(has_history) and not any(each.volatile for each in comparisons)
