"""Weigh each changed page's edits against the evidence of the whole site."""

import json
import pickle
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache

from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.reading.thresholds import KEPT_EDITS, LINE, MANY, PAIR, REMEMBERED, SHOWN
from indexwhen.pipelines.review.examining import compare_stored
from indexwhen.pipelines.review.sampling import accepted_version
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.workers import for_each
from indexwhen.pipelines.store.candidates import Candidate
from indexwhen.pipelines.store.noise import Noise
from indexwhen.pipelines.values.outcomes import Outcome
from indexwhen.pipelines.verdict import wording
from indexwhen.pipelines.verdict.codes import Excuse, Finding
from indexwhen.pipelines.verdict.evidence import Claim, Comparison, Edit, moved_key
from indexwhen.pipelines.verdict.volatile import Mark


class Judge:
    def __init__(self, job: Job) -> None:
        self.job, self.store, self.evidence = job, job.store, job.store.evidence
        self.witnesses = lru_cache(maxsize=4096)(self.evidence.support)
        self.shapes_at = lru_cache(maxsize=REMEMBERED)(self.evidence.shapes_at)
        self.sample = job.sample
        self.excused = Counter[tuple[Excuse, str]]()  # Pages, by rule and place.
        self.examples: dict[tuple[Excuse, str], tuple[str, Edit]] = {}

    def note_moves(self) -> None:
        """That a page came or went explains a change in the links to it, in this run or a later one."""
        self.evidence.add_moved(moved_key(target(url, url)) for url in self.store.candidates.comings_and_goings())
        self.witnesses.cache_clear()

    async def hear(self) -> None:
        """Compare each changed page that is yet to be, and count it as a witness of what it shows."""

        async def hear_one(candidate: Candidate) -> None:
            if prepared := self.store.candidates.prepared(candidate.page):
                self.store.candidates.keep_comparison(candidate.page, prepared)
            comparison = pickle.loads(prepared) if prepared else await self._compare(candidate)
            page = self.store.former_addresses.former_of(candidate.page) or candidate.page
            self.evidence.add(candidate.page, comparison, is_sampled=page in self.sample.pages)

        await for_each(self.store.candidates.each(Outcome.CHANGED, uncompared=True), hear_one)
        self.witnesses.cache_clear()

    async def _compare(self, candidate: Candidate, marks: Collection[Mark] = ()) -> Comparison:
        job, page, candidates = self.job, candidate.page, self.store.candidates
        accepted = accepted_version(job, page, marks)
        comparison = await job.workers.run(compare_stored, candidate.url, candidates.source(page), job.rules, *accepted)
        candidates.keep_comparison(page, pickle.dumps(comparison))
        return comparison

    def _kept(self, candidate: Candidate) -> Comparison:
        return pickle.loads(self.store.candidates.comparison(candidate.page))  # type: ignore[no-any-return]

    def _weighed(self, candidate: Candidate, comparison: Comparison) -> Iterator[tuple[Edit, Claim | None]]:
        moves = self.evidence.moves(candidate.page) if any(edit.line for edit in comparison.edits) else {}
        checked = self.evidence.last_checked(candidate.page)
        noisy = Noise(self.store.db).ignored_on(candidate.url)
        for edit in comparison.edits:
            claim = edit.excuse(self.witnesses, checked, moves.get(edit.line, 0))
            yield edit, claim or (Claim(Excuse.CALLED_NOISE) if edit.spot in noisy else None)

    def own_edits(self, candidate: Candidate) -> list[Edit]:
        return [edit for edit, claim in self._weighed(candidate, self._kept(candidate)) if not claim]

    def judge_all(self) -> None:
        for each in self.store.candidates.each(Outcome.CHANGED):
            self._judge(each, self._kept(each))

    async def judge_again(self, candidate: Candidate, marks: Collection[Mark]) -> None:
        self._judge(candidate, await self._compare(candidate, marks))

    def _judge(self, candidate: Candidate, comparison: Comparison) -> None:
        judged = [*self._weighed(candidate, comparison)]
        own = sorted((edit for edit, claim in judged if not claim), key=lambda edit: edit.topic)
        ignored = [(edit, claim._replace(rule=comparison.switch or claim.rule)) for edit, claim in judged if claim]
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
        self._remember([(edit, claim) for edit, claim in judged if claim and claim.pages])
        kept = [wording.record(edit, None, SHOWN + PAIR) for edit in own[:KEPT_EDITS]]
        kept += [wording.record(edit, claim.rule, LINE // PAIR) for edit, claim in ignored[:MANY]]
        # A volatile page keeps its old source: if the place settles on something new, that is still found.
        self.store.candidates.settle(
            candidate.page,
            outcome,
            reason,
            accept=outcome != Outcome.VOLATILE,
            edits=json.dumps(kept, ensure_ascii=False),
            causes=wording.causes_of(own, ignored, self.witnesses, self.shapes_at),
            drift=sum(edit.drift for edit in own),
        )

    def _remember(self, ignored: list[tuple[Edit, Claim]]) -> None:
        """For the pages that this run did not see, or that a cache still holds."""
        proofs, faded = set[int](), dict[int, int]()
        for edit, claim in ignored:
            if claim.is_witnessed(self.witnesses):
                proofs.update(filter(None, (claim.proof, claim.verdict)))
            faded |= {each: self.sample.facts[each] for each in edit.facts if each in self.sample.facts}
        self.evidence.prove(proofs, faded)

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
                facts = {"pages": pages, "places": places, "example": example}
                events[rule] = {"reason": rule.value, "code": rule.id, **facts}
        return list(events.values())
