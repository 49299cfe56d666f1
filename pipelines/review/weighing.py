"""Weigh each changed page's edits against the evidence of the whole site."""

import json
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import Outcome
from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.reading.thresholds import (
    KEPT_EDITS,
    LINE,
    MANY,
    PAIR,
    REMEMBERED,
    SHOWN,
    WAVE,
)
from indexwhen.pipelines.review.comparing import Comparer
from indexwhen.pipelines.review.learning import learn
from indexwhen.pipelines.store.candidates import Candidate
from indexwhen.pipelines.verdict import wording
from indexwhen.pipelines.verdict.cause import Cause
from indexwhen.pipelines.verdict.claims import Claim, Edit, Testimony, digest
from indexwhen.pipelines.verdict.codes import Excuse, Finding
from indexwhen.pipelines.verdict.edits import Comparison
from indexwhen.pipelines.verdict.marks import Mark
from indexwhen.pipelines.verdict.neighbours import moved_key
from indexwhen.pipelines.verdict.parts import TITLE


class Judge:
    def __init__(self, job: Job) -> None:
        self.job, self.store = job, job.store
        self.support = lru_cache(maxsize=4096)(job.store.memory.support)
        self.shapes_at = lru_cache(maxsize=REMEMBERED)(job.store.memory.count_shapes)
        self.excused = Counter[tuple[Excuse, str]]()  # Pages, by rule and place.
        self.examples: dict[tuple[Excuse, str], tuple[str, Edit]] = {}
        self.jury: set[int] | None = None
        self.comparer = Comparer(job)

    async def weigh_all(self) -> None:
        """Hear every page before judging any."""
        candidates = self.store.candidates
        profile, self.jury = await learn(self.job)
        for each in candidates.each(Outcome.ADDED, Outcome.REMOVED):
            self.store.memory.witness(each.page, [Testimony(moved_key(target(each.url, each.url)), 1)])
        await self.comparer.compare_all(profile, self._hear)
        self.support.cache_clear()
        await self.comparer.recall_loans(lambda comparison: all(edit.excuse(self.support) for edit in comparison.edits))
        for each in candidates.each(Outcome.CHANGED):
            self.judge(each, self.comparer.kept(each))

    async def judge_again(self, candidate: Candidate, marks: Collection[Mark]) -> None:
        self.judge(candidate, await self.comparer.compare(candidate, marks))

    def own_edits(self, candidate: Candidate) -> list[Edit]:
        return [edit for edit in self.comparer.kept(candidate).edits if not edit.excuse(self.support)]

    def _hear(self, candidate: Candidate, comparison: Comparison) -> None:
        is_juror = self.jury is None or candidate.page in self.jury
        given = [*comparison.testimony]
        for edit in comparison.edits:
            given.append(Testimony(edit.shape, place=digest(edit.place)))
            for claim in edit.claims:
                given += claim.testimony(self.support, is_heard=is_juror or claim.needed <= PAIR)
            if edit.place == TITLE:
                given.append(Testimony(moved_key(target(candidate.url, candidate.url)), 1))
        self.store.memory.witness(candidate.page, given)

    def judge(self, candidate: Candidate, comparison: Comparison) -> None:
        judged = [(edit, edit.excuse(self.support)) for edit in comparison.edits]
        own = sorted((edit for edit, claim in judged if not claim), key=lambda edit: edit.topic)
        ignored = [(edit, claim) for edit, claim in judged if claim]
        if own:
            outcome, reason = Outcome.CHANGED, wording.reason_for(own)
        elif comparison.volatile:
            outcome, reason = Outcome.VOLATILE, Finding.ONLY_VOLATILE(places="; ".join(comparison.volatile[:MANY]))
        elif comparison.is_incomplete:
            outcome, reason = Outcome.VOLATILE, Finding.INCOMPLETE()
        elif ignored:
            outcome, reason = Outcome.TEMPLATE, wording.reason_against([claim.rule for _, claim in ignored])
        else:
            outcome, reason = Outcome.UNCHANGED, Finding.SAME_BY_PRESENT_RULES()
        if not own:
            self._count(candidate.url, ignored)
        kept = [wording.record(edit, None, SHOWN + PAIR) for edit in own[:KEPT_EDITS]]
        kept += [wording.record(edit, claim.rule, LINE // PAIR) for edit, claim in ignored[:MANY]]
        # A volatile page keeps its old source: if the place settles on something new, that is still found.
        self.store.candidates.settle(
            candidate.page,
            outcome,
            reason,
            accept=outcome != Outcome.VOLATILE,
            edits=json.dumps(kept, ensure_ascii=False),
            causes=self._causes(own, ignored),
        )

    def _causes(self, own: list[Edit], ignored: list[tuple[Edit, Claim]]) -> list[Cause]:
        """The rarest come first, so that a page's own edit is among them whatever wave surrounds it."""
        causes = []
        for pages, _, edit in sorted((self.support(edit.shape).now, number, edit) for number, edit in enumerate(own))[
            :KEPT_EDITS
        ]:
            causes.append(
                wording.own_cause(edit, is_among_many=pages < MANY and self.shapes_at(digest(edit.place)) >= WAVE)
            )
        excuses = {wording.excuse_id(edit, claim.rule): (edit, claim) for edit, claim in reversed(ignored)}
        causes += [wording.excused_cause(edit, claim, self.support) for edit, claim in [*excuses.values()][:KEPT_EDITS]]
        return list({each.id: each for each in causes}.values())

    def _count(self, url: str, ignored: list[tuple[Edit, Claim]]) -> None:
        for kind, edit in {(claim.rule, edit.place): edit for edit, claim in ignored}.items():
            if kind in self.excused or len(self.excused) < REMEMBERED:
                self.excused[kind] += 1
                self.examples.setdefault(kind, (url, edit))

    def site_wide(self) -> list[dict[str, object]]:
        """One event for each rule that excused edits, with the places and an example."""
        events: dict[Excuse, dict[str, object]] = {}
        ranked = self.excused.most_common()
        for (rule, place), pages in ranked:
            if rule not in events:
                url, edit = self.examples[rule, place]
                places = [other for (same, other), _ in ranked if same == rule][:MANY]
                shown = wording.record(edit, rule, LINE)
                example = {"url": url, "old": shown["old"], "new": shown["new"]}
                events[rule] = {
                    "reason": rule.value,
                    "code": rule.id,
                    "pages": pages,
                    "places": places,
                    "example": example,
                }
        return list(events.values())
