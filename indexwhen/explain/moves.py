"""Each former address of a site: what it answers now, and where it should lead."""

from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from indexwhen.config.options import Config
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.jobs import Task
from indexwhen.explain.sites import Stored
from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.moves.pages import likely_successors
from indexwhen.pipelines.moves.redirects import ARRIVING, Answer, trace
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.running.workers import Workers, for_each
from indexwhen.pipelines.store.former_addresses import FormerAddress

_BEFORE = 30 * DAY  # A new page may have been published this long before its old address was given up.


class Move(NamedTuple):
    address: str
    answer: str  # The id of an `Answer`.
    status: int | None
    leads_to: str | None
    target: str | None  # Where it should lead, if that is known.
    is_likely: bool  # The target was found by the page's words.


def moves_of(stored: Stored, config: Config) -> list[Move]:
    formers = stored.store.former_addresses.each()
    task = Task(replace(config, url=stored.site))
    return with_fetcher(task, lambda fetcher: _moves(stored, formers, fetcher)) if formers else []


async def _moves(stored: Stored, formers: list[FormerAddress], fetcher: Fetcher) -> list[Move]:
    traces, known = {}, stored.store.former_addresses.known_successors()
    live = set(known.values())

    async def ask(url: str) -> tuple[int, str | None]:
        return (200, None) if url in live else await fetcher.status_of(url)

    async def check(former: FormerAddress) -> None:
        traces[former.address] = await trace(former.address, stored.site, ask)

    await for_each(formers, check)
    targets = known | {address: each.leads_to for address, each in traces.items() if each.answer in ARRIVING}
    lost = [each for each in formers if each.address not in targets and traces[each.address].answer != Answer.PAGE]
    likely = await _likely_targets(stored, lost, fetcher.config, {*targets.values()})
    return [
        Move(
            address,
            found.answer.id,
            found.status,
            found.leads_to,
            targets.get(address) or likely.get(page),
            page in likely,
        )
        for address, page, *_ in formers
        for found in [traces[address]]
    ]


async def _likely_targets(
    stored: Stored, lost: list[FormerAddress], config: Config, taken: set[str | None]
) -> dict[int, str]:
    store = stored.store
    pages = store.former_addresses.unclaimed_pages(min(each.left_at for each in lost) - _BEFORE) if lost else []
    new = {page: url for page, url in pages if url not in taken}
    if not new:
        return {}
    old, rules = [(each.page, each.address) for each in lost], Rules("", config.all_selectors)
    with closing(Workers()) as workers:
        pairs = await likely_successors(store, rules, workers, old, [*new.items()], store.pages.source)
    return {former: new[page] for former, page in pairs.items()}
