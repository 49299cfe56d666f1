"""Fetch a few pages twice: are they behind a wall, can they be read, and do they hold still?"""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import aclosing
from itertools import zip_longest
from typing import NamedTuple

from indexwhen.cli.output import counted
from indexwhen.crawler.fetching.browser import Browser
from indexwhen.crawler.fetching.failures import Failure
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.single import look
from indexwhen.pipelines.items import Examination
from indexwhen.pipelines.review.examining import unpack
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.values.reasons import Code, Reason
from indexwhen.pipelines.values.site import path_of
from indexwhen.pipelines.verdict.life import Life, Step, next_step
from indexwhen.setup.checks import FAILED, LET_THROUGH, OK, WARNING, Check
from indexwhen.setup.selectors import selectors_for

SIZE = 12

_PAUSE = 1.1  # Seconds between the fetches, so that a clock on the page moves.
_ALIKE = 3
_WALLS = (Life.WALL, Failure.CHALLENGED)
_SLOW = "Raise `timeout`, or lower `concurrency`."
_CONTENT = (
    "`indexwhen fingerprint PAGE` shows what is read. If the text stands in an unusual place, name it in `content`."
)
_CURES: dict[Code | None, str] = {
    Failure.NEEDS_BROWSER: "Install the `render` extra and Chromium, or serve the text in the page's HTML.",
    Failure.TIMED_OUT: _SLOW,
    Failure.RENDERING_TIMED_OUT: _SLOW,
    Life.EMPTY_SHELL: _CONTENT,
}
_OTHER_CURE = "Open the page in a browser, and look in the server's log. If it cannot be mended, `exclude` it."


class _Look(NamedTuple):
    url: str
    step: Step
    examined: Examination | None
    status: int

    @property
    def code(self) -> Code | None:
        return self.step.reason.code if isinstance(self.step.reason, Reason) else None

    @property
    def cure(self) -> str:
        """For a page that is unknown."""
        return _CURES.get(self.code, _CONTENT if self.examined and self.examined.problem else _OTHER_CURE)

    @property
    def is_walled(self) -> bool:
        return self.step.outcome == Outcome.UNKNOWN and (self.code in _WALLS or self.status in (401, 403))

    @property
    def fingerprint(self) -> str | None:
        return self.examined.fingerprint if self.examined and self.step.state == State.LIVE else None


async def check_pages(job: Job, fetcher: Fetcher, pages: list[str]) -> list[Check]:
    async def follow(url: str) -> _Look:
        visit = await look(browser, url)
        if (step := next_step(visit, ())).state == State.REDIRECT and step.target and job.site.has_page(step.target):
            visit = await look(browser, step.target)  # A run would track it in the listed URL's place.
        visit.missing = None  # As for a baseline, a page counts without the requests of its scripts that fail.
        return _Look(visit.page.url, next_step(visit, ()), visit.examined, visit.status)

    async with aclosing(Browser(fetcher, job.rules)) as browser:
        first = await asyncio.gather(*map(follow, _spread(pages)))
        checks = [_walls(first), *_readable(first, job)]
        if read := [each for each in first if each.fingerprint]:
            await asyncio.sleep(_PAUSE)
            second = await asyncio.gather(*(follow(each.url) for each in read))
            checks.append(_steady(list(zip(read, second, strict=True)), job))
    return checks


def _spread(pages: list[str]) -> list[str]:
    """Each top folder takes its turn, since it is likely to have a template of its own."""
    folders: dict[str, list[str]] = {}
    for url in pages:
        folder, _, below = path_of(url)[1:].partition("/")
        folders.setdefault(folder if below else "", []).append(url)
    evenly = [urls[:: max(1, len(urls) // SIZE)][:SIZE] for urls in sorted(folders.values(), key=len)[-SIZE:]]
    return [url for turn in zip_longest(*evenly) for url in turn if url][:SIZE]


def _walls(looks: list[_Look]) -> Check:
    if walled := [each for each in looks if each.is_walled]:
        return _fault("bot walls", walled, looks, "are refused", LET_THROUGH)
    shared, count = Counter(each.fingerprint for each in looks).most_common(1)[0]
    if shared and count >= _ALIKE and count * 2 > len(looks):
        message = f"{count} of {len(looks)} sample pages read exactly alike, as a wall or an empty shell does."
        return Check("bot walls", FAILED, message, f"See what is read with `indexwhen fingerprint PAGE`. {LET_THROUGH}")
    return Check("bot walls", OK, "No sample page was challenged or refused.")


def _readable(looks: list[_Look], job: Job) -> Iterator[Check]:
    unknown = [each for each in looks if each.step.outcome == Outcome.UNKNOWN and not each.is_walled]
    skipped = [each for each in looks if each.step.outcome == Outcome.SKIPPED]
    if read := sum(bool(each.fingerprint) for each in looks):
        yield Check("pages", OK, f"{read} of {counted(len(looks), 'sample page')} can be read.")
    if unknown:
        yield _fault("pages", unknown, looks, "cannot be read", unknown[0].cure)
    # Most pages naming one canonical is a slip that a run ignores, so it fails nothing.
    if skipped:
        check = _fault("pages", skipped, looks, "would be skipped", "List only live, indexable, canonical pages.")
        is_hopeless = len(skipped) == len(looks) and skipped[0].step.state != State.CANONICAL
        yield Check(check.name, FAILED if is_hopeless else WARNING, check.message, check.cure)
    tried = [(job.rules.for_page(each.url), each.examined) for each in looks if each.examined and each.fingerprint]
    used = {selector for selectors, _ in tried for selector in selectors.ignore}
    for selector in sorted(
        used - {one for each, examined in tried for one in each.ignore if one not in examined.unmatched}
    ):
        yield Check(
            "pages", WARNING, f"{selector!r} matches nothing on the sample.", "Check it in the `ignore` setting."
        )


def _fault(name: str, faulty: list[_Look], looks: list[_Look], what: str, cure: str) -> Check:
    example = f"such as {faulty[0].url}: {faulty[0].step.reason}"
    message = f"{len(faulty)} of {counted(len(looks), 'sample page')} {what}, {example}."
    return Check(name, FAILED if len(faulty) * 2 > len(looks) else WARNING, message, cure)


def _steady(pairs: list[tuple[_Look, _Look]], job: Job) -> Check:
    moved = [(first, second) for first, second in pairs if first.fingerprint != second.fingerprint]
    if not moved:
        return Check("steadiness", OK, f"{counted(len(pairs), 'sample page')} read the same on a second fetch.")
    first, second = moved[0]
    lead = f"{len(moved)} of {counted(len(pairs), 'sample page')} differ on a second fetch, such as {first.url}"
    if not (first.examined and second.examined and second.fingerprint):
        return Check(
            "steadiness", WARNING, f"{lead}: {second.step.reason}.", "Lower `concurrency` if the site is busy."
        )
    looks = [unpack(first.examined.source), unpack(second.examined.source)]
    cure = "Runs learn to leave such places out."
    if not (selectors := selectors_for(first.url, looks, job.rules)):
        return Check("steadiness", WARNING, f"{lead}, in its head or amid its text.", cure)
    cure += " To be sure of it, and to spare second looks, name them in `ignore`."
    return Check("steadiness", WARNING, f"{lead}, in: {', '.join(selectors)}", cure)
