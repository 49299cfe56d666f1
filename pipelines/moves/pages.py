"""Pages that left their addresses in a run: what each address answers, and which new page is the same page."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from hashlib import sha256
from html import escape, unescape

from indexwhen.pipelines.deciding.values import REMOVAL
from indexwhen.pipelines.moves import matching
from indexwhen.pipelines.moves.redirects import ARRIVING, Answer, Ask, trace
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.reading.thresholds import SAMPLE
from indexwhen.pipelines.review.examining import pack, unpack
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.workers import Workers, for_each
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.values.reasons import Code
from indexwhen.pipelines.values.site import path_of, resolve
from indexwhen.pipelines.verdict.wording import Cause

Stored = tuple[int, str]  # A page and its address.

_ADDRESS = re.compile(rb"""(\s(?:href|src)=)(?:"([^"#][^"]*)"|'([^'#][^']*)')""", re.I)


class Moved(Code):
    MOVED_HERE = "it moved here from {former}"
    MOVED_AND_EDITED = "it moved here from {former}, and {edit}"


async def trace_departures(job: Job, ask: Ask | None) -> None:
    """What the run has seen is not asked for again. Each kind of answer is a cause, so that a held wave shows them."""
    departures = job.store.former_addresses

    async def seen_or_asked(url: str) -> tuple[int, str | None]:
        return departures.seen(url) or (await ask(url) if ask else (0, None))

    async def follow(page: tuple[int, str, str, str]) -> None:
        number, url, state, reason = page
        found = await trace(url, job.site, seen_or_asked)
        cause = None
        if state == State.REDIRECT:
            headline = f"its address now answers with {'a redirect to ' * (found.answer == Answer.NOTHING)}{found}"
            name = sha256(found.answer.id.encode()).hexdigest()[:8]
            cause = Cause(name, headline, REMOVAL, "", reason, is_broad=True)
        departures.stage(number, found, cause)

    await for_each(departures.leaving(), follow)


async def pair_moved_pages(job: Job, *, by_content: bool) -> None:
    """A moved page is to be compared with its former self. A build folder shows no redirects, so there its words tell."""
    store, formers = job.store, job.store.former_addresses
    formers.pair_by_redirect([each.id for each in ARRIVING if each != Answer.TEMPORARY])
    if by_content and (old := formers.unpaired_departures()) and (new := formers.unpaired_arrivals()):
        formers.pair(
            (await likely_successors(store, job.rules, job.workers, old, new, store.candidates.source)).items()
        )
    new_address = lru_cache(maxsize=65_536)(formers.new_address)
    for page, former, address in formers.differing_pairs():
        was, now = unpack(store.pages.source(former)), unpack(store.candidates.source(page))
        formers.compare_with(page, pack(_relinked(was, address, now, new_address)))


def _relinked(source: bytes, base: str, now: bytes, new_address: Callable[[str], str | None]) -> bytes:
    """A link that only follows its page to a new address is no edit. Nor is one that `now` still has as it was."""
    kept = {found[2] or found[3] for found in _ADDRESS.finditer(now)}

    def moved(found: re.Match[bytes]) -> bytes:
        written, mark, fragment = unescape((found[2] or found[3]).decode(errors="replace")).partition("#")
        if (url := _resolved(base if written[:1] != "/" else base[: -len(path_of(base))], written)) is None:
            return found[0]
        is_kept = (found[2] or found[3]) in kept and written.startswith(("/", "http"))
        return b'%s"%s"' % (found[1], escape((url if is_kept else new_address(url) or url) + mark + fragment).encode())

    return _ADDRESS.sub(moved, source)


_resolved = lru_cache(maxsize=4096)(resolve)


def settle_moved_pages(job: Job) -> None:
    """Whatever the comparison found, the page is new at its address."""
    formers = job.store.former_addresses
    for page, address, outcome, reason in formers.judged_pairs():
        is_edited, former = outcome == Outcome.CHANGED, path_of(address)
        words = Moved.MOVED_AND_EDITED(former=former, edit=reason) if is_edited else Moved.MOVED_HERE(former=former)
        formers.settle(page, words, is_edited=is_edited)


async def likely_successors(
    store: Store, rules: Rules, workers: Workers, old: list[Stored], new: list[Stored], source: Callable[[int], bytes]
) -> dict[int, int]:
    """`source` gives that of a new page."""
    stored = store.pages.source
    samples = [(old[:SAMPLE] + store.former_addresses.sample(SAMPLE), stored), (store.pages.sample(SAMPLE), stored)]
    template = frozenset[int]().union(
        *(
            matching.template_phrases(_phrases(url, source_of(page), rules) for page, url in dict(pages).items())
            for pages, source_of in (*samples, (new[:SAMPLE], source))
        )
    )

    async def sketches(pages: Iterable[Stored], source_of: Callable[[int], bytes]) -> dict[int, matching.Sketch]:
        found: dict[int, matching.Sketch] = {}

        async def sketch(page: Stored) -> None:
            found[page[0]] = await workers.run(_sketch, page[1], source_of(page[0]), rules, template)

        await for_each(pages, sketch)
        return found

    return matching.likely_pairs(await sketches(old, stored), await sketches(new, source))


def _phrases(url: str, source: bytes, rules: Rules) -> set[int]:
    return matching.phrases_of(read(url, unpack(source), rules))


def _sketch(url: str, source: bytes, rules: Rules, template: frozenset[int]) -> matching.Sketch:
    return matching.sketch_of(_phrases(url, source, rules), template)
