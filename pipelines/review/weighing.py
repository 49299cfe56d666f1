"""Weigh each changed page's edits against the evidence of the whole site."""

import json
import pickle
import re
from collections import Counter
from datetime import UTC, datetime
from functools import lru_cache
from os.path import commonprefix

from indexwhen.pipelines.concurrently import for_each
from indexwhen.pipelines.examine import unpack
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import Outcome
from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reading.source import FILE
from indexwhen.pipelines.store.candidates import Candidate
from indexwhen.pipelines.verdict.cause import Cause
from indexwhen.pipelines.verdict.claims import Edit, Rule
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.edits import Comparison, Evidence, compare
from indexwhen.pipelines.verdict.marks import Mark
from indexwhen.pipelines.verdict.neighbours import moved_key
from indexwhen.pipelines.verdict.parts import TITLE
from indexwhen.pipelines.verdict.profile import SAMPLE_SIZE, Profile, Traits, digest, traits_of

_KEPT_EDITS, _KEPT_IGNORED = 20, 3  # For `why`.
_WORD = re.compile(r"\[(?:link|image|alt) [^\]]*\]|\S+")
_MOST_EVENTS = 1000


def _traits(url: str, source: bytes, rules: Rules) -> Traits:
    return traits_of(url, unpack(source), rules)


def _compare(url: str, old: bytes, new: bytes, marks: list[Mark], evidence: Evidence) -> Comparison:
    return compare(url, unpack(old), unpack(new), marks, evidence)


async def gather_evidence(job: Job, checked: int) -> Evidence:
    traits: list[Traits] = []

    async def learn(page: tuple[int, str]) -> None:
        traits.append(await job.workers.run(_traits, page[1], job.store.pages.source(page[0]), job.rules))

    await for_each(job.store.pages.sample(SAMPLE_SIZE), learn)
    return Evidence(job.rules, Profile.of(checked, traits), datetime.fromtimestamp(job.started, UTC).date())


class Judge:
    def __init__(self, job: Job, evidence: Evidence) -> None:
        self.job, self.evidence, self.store = job, evidence, job.store
        self.support = lru_cache(maxsize=4096)(job.store.memory.support)
        self.excused = Counter[tuple[Rule, str]]()  # Pages, by rule and place.
        self.examples: dict[tuple[Rule, str], tuple[str, Edit]] = {}

    async def weigh_all(self) -> None:
        """Hear every page before judging any."""
        candidates = self.store.candidates
        for each in candidates.each(Outcome.ADDED, Outcome.REMOVED):
            self.store.memory.witness(each.page, {moved_key(target(each.url, each.url)): True})
        await for_each(candidates.each(Outcome.CHANGED), self._hear)
        for each in candidates.each(Outcome.CHANGED):
            self.judge(each, self.comparison(each))

    async def compare(self, candidate: Candidate) -> Comparison:
        store, page = self.store, candidate.page
        sources = store.pages.source(page), store.candidates.source(page)
        marks = store.memory.marks(page, self.job.run)
        comparison = await self.job.workers.run(_compare, candidate.url, *sources, marks, self.evidence)
        store.candidates.keep_comparison(page, pickle.dumps(comparison))
        store.memory.note_values(page, comparison.covered, self.job.run)
        return comparison

    def comparison(self, candidate: Candidate) -> Comparison:
        return pickle.loads(self.store.candidates.comparison(candidate.page))  # type: ignore[no-any-return]

    def own_edits(self, comparison: Comparison) -> list[Edit]:
        return [edit for edit in comparison.edits if not edit.excuse(self.support)]

    async def _hear(self, candidate: Candidate) -> None:
        self.store.memory.witness(candidate.page, testimony(candidate.url, (await self.compare(candidate)).edits))

    def judge(self, candidate: Candidate, comparison: Comparison) -> None:
        judged = [(edit, edit.excuse(self.support)) for edit in comparison.edits]
        own = [edit for edit, rule in judged if not rule]
        ignored = [(edit, rule) for edit, rule in judged if rule]
        if own:
            outcome, reason = Outcome.CHANGED, _describe(own)
        elif comparison.volatile:
            places = sorted({mark.place for mark in comparison.covered})
            outcome, reason = (
                Outcome.VOLATILE,
                f"it differs only where it differs on every fetch: {'; '.join(places[:3])}",
            )
        elif ignored:
            outcome, reason = Outcome.TEMPLATE, "; ".join(dict.fromkeys(rule for _, rule in ignored))
        else:
            outcome, reason = Outcome.UNCHANGED, "it reads the same by the present rules"
        if not own:
            self._count(candidate.url, ignored)
        kept = [_record(edit, None, 1000) for edit in own[:_KEPT_EDITS]]
        kept += [_record(edit, rule, 80) for edit, rule in ignored[:_KEPT_IGNORED]]
        # A volatile page keeps its old source: if the place settles on something new, that is still found.
        causes = [_cause(edit, rule) for edit, rule in ignored + [(edit, None) for edit in own]]
        accept = outcome != Outcome.VOLATILE
        self.store.candidates.settle(
            candidate.page,
            outcome,
            reason,
            accept=accept,
            edits=json.dumps(kept, ensure_ascii=False),
            causes=list({each.id: each for each in causes}.values()),
        )

    def _count(self, url: str, ignored: list[tuple[Edit, Rule]]) -> None:
        for kind, edit in {(rule, edit.place): edit for edit, rule in ignored}.items():
            if kind in self.excused or len(self.excused) < _MOST_EVENTS:
                self.excused[kind] += 1
                self.examples.setdefault(kind, (url, edit))

    def site_wide(self) -> list[dict[str, object]]:
        """One event for each rule that excused edits, with the places and an example."""
        events: dict[Rule, dict[str, object]] = {}
        ranked = self.excused.most_common()
        for (rule, place), pages in ranked:
            if rule not in events:
                url, edit = self.examples[rule, place]
                places = [other for (same, other), _ in ranked if same == rule][:5]
                shown = _record(edit, rule, 200)
                example = {"url": url, "old": shown["old"], "new": shown["new"]}
                events[rule] = {"reason": rule.value, "pages": pages, "places": places, "example": example}
        return list(events.values())


def testimony(url: str, edits: list[Edit]) -> dict[int, bool]:
    """The keys to which a page bears witness, and whether each also counts in later runs."""
    keys = {claim.key: claim.lasting for edit in edits for claim in edit.claims if claim.witness and claim.needed}
    if any(edit.place == TITLE for edit in edits):
        keys[moved_key(target(url, url))] = False
    return keys


def _cause(edit: Edit, rule: Rule | None) -> Cause:
    key = (
        digest(edit.place, rule)
        if rule
        else digest(edit.place, *re.sub(r"\d+|\[link .*?\]", "", f"{edit.old} > {edit.new}").split())
    )
    excuse = Excuse[rule.name]() if rule else None
    return Cause(f"{key % 2**32:08x}", rule or _describe([edit]), edit.place, edit.old, edit.new, excuse)


def _record(edit: Edit, rule: Rule | None, length: int) -> dict[str, str | None]:
    skip = max(0, len(commonprefix([edit.old, edit.new])) - 30) if max(len(edit.old), len(edit.new)) > length else 0
    return {"place": edit.place, "old": edit.old[skip:][:length], "new": edit.new[skip:][:length], "ignored": rule}


def _describe(edits: list[Edit]) -> str:
    """Such as: "rarely" in place of "usually" in the text, and 2 more edits."""
    edit = edits[0]
    if edit.new.startswith(FILE):
        return "the file's bytes changed"
    old, new = _WORD.findall(edit.old), _WORD.findall(edit.new)
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    same = next((index for index, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), None)
    skip = min(len(old), len(new)) if same is None else same
    was, now = (_quoted(" ".join(words[skip:])) for words in (old, new))
    what = f"{was} became {now}" if was and now else f"{now} was added" if now else f"{was} was removed" if was else ""
    if not what or sorted(edit.old.split("\n")) == sorted(edit.new.split("\n")):
        what = "something moved" if edit.old != edit.new else "something changed"
    more = f", and {len(edits) - 1} more {'edit' if len(edits) == 2 else 'edits'}" if len(edits) > 1 else ""
    return f"{what} in {edit.place}{more}"


def _quoted(text: str) -> str:
    return f'"{text[:60]}{"…" if len(text) > 60 else ""}"' if text else ""
