"""A run that saw only part of the site fetches the evidence that a whole run would have had."""

from collections.abc import Iterable
from typing import Protocol

from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.thresholds import FIRST_WITNESSES, REMEMBERED
from indexwhen.pipelines.review.weighing import Judge
from indexwhen.pipelines.values.outcomes import Outcome
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.evidence import Edit


class LiveSite(Protocol):
    """What the review may ask of the crawl."""

    async def look(self, page: Page) -> Visit:
        """Fetch and read a page, and record nothing."""

    async def status_of(self, url: str) -> tuple[int, str | None]:
        """With where it leads. The status is 0 if there is no answer to go by."""

    async def call_witnesses(self, pages: Iterable[int]) -> None:
        """Check these pages too, as evidence."""

    async def list_pages(self) -> None:
        """Read the sitemaps, if this run has not."""


async def gather_evidence(judge: Judge, site: LiveSite) -> None:
    """First the sampled pages that are most like those in doubt. If any changed likewise, all the sample."""
    unheard = judge.store.pages.unchecked(judge.sample.pages)
    if not unheard or not (doubts := _doubts(judge)):
        return
    if any(claim.rule == Excuse.CROSS_LINKS for edit in doubts for claim in edit.claims):
        await site.list_pages()
        judge.note_moves()
        if not (doubts := _doubts(judge)):
            return
    keys = {claim.key for edit in doubts for claim in edit.claims if claim.key}
    before = {key: judge.witnesses(key).pages for key in keys}
    likeness = {fact for edit in doubts for fact in edit.facts}
    unheard.sort(key=lambda page: -len(likeness & judge.sample.pages[page]))
    await site.call_witnesses(unheard[:FIRST_WITNESSES])
    await judge.hear()
    if any(count > 1 or judge.witnesses(key).pages > count for key, count in before.items()):
        await site.call_witnesses(unheard[FIRST_WITNESSES:])
        await judge.hear()


def _doubts(judge: Judge) -> list[Edit]:
    """The edits that more witnesses could excuse, on pages that have no edit which counts in any case."""
    doubts: list[Edit] = []
    for candidate in judge.store.candidates.each(Outcome.CHANGED):
        own = judge.own_edits(candidate)
        if all(edit.claims for edit in own):
            doubts += own
        if len(doubts) >= REMEMBERED:
            break
    return doubts
