"""Whether the live site shows the version of a page that a plan names."""

from contextlib import aclosing, suppress
from dataclasses import replace
from enum import Enum, auto
from hashlib import blake2b
from typing import NamedTuple

from indexwhen.crawler.fetching.browser import Browser
from indexwhen.crawler.fetching.fetcher import MAX_REDIRECTS, Fetcher
from indexwhen.crawler.fetching.single import look
from indexwhen.lastmod.build import spelling_of
from indexwhen.lastmod.deploy_note import record_in
from indexwhen.lastmod.plan_file import Plan, PlannedChange
from indexwhen.lastmod.seal import fetch_sitemaps
from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.reading.blocks import squeeze
from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.review.examining import unpack
from indexwhen.pipelines.running.workers import for_each
from indexwhen.pipelines.values.errors import IndexwhenError
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.values.site import Site
from indexwhen.pipelines.verdict.life import next_step

_MOST_MARKS = 32


class PageVersion(NamedTuple):
    digest: str = ""
    marks: frozenset[str] = frozenset()  # One for each piece of its text.

    def marks_since(self, before: "PageVersion") -> str:
        return " ".join(sorted(self.marks - before.marks)[:_MOST_MARKS])


def page_version(url: str, packed_source: bytes, rules: Rules) -> PageVersion:
    if not packed_source:
        return PageVersion()
    reading = read(url, unpack(packed_source), rules)
    texts = (reading.title, reading.description, *reading.offers, *(block.text for block in reading.blocks))
    signals = repr((reading.canonical, reading.head.signals))
    marks = frozenset(_digest(text, 4) for each in texts if (text := squeeze(each)))
    return PageVersion(_digest(f"{reading.fingerprint} {signals}", 8), marks)


def _digest(text: str, size: int) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()


class Showing(Enum):
    """Which version a live page seems to be."""

    OLD = auto()
    NEW = auto()
    PARTLY = auto()  # As the new one would be after a host's own edits. The seal tells whether the deploy is live.
    OTHER = auto()


class Watch:
    """One round of looks at the live site."""

    def __init__(self, fetcher: Fetcher, plan: Plan) -> None:
        self.fetcher, self.plan = fetcher, plan
        self.site, self.rules = Site(plan.site), Rules("", plan.selectors)

    async def shown(self, changes: list[PlannedChange]) -> list[PlannedChange]:
        found: dict[Showing, list[PlannedChange]] = {each: [] for each in Showing}

        async def check(change: PlannedChange) -> None:
            visit = await self._look(browser, change.url)
            step = next_step(visit, ())
            if change.outcome == Outcome.REMOVED and step.state not in (State.LIVE, State.NEW):
                change = replace(change, reason=str(step.reason))  # A folder cannot show its host's redirects.
            found[self._showing(change, visit)].append(change)

        async with aclosing(Browser(self.fetcher, self.rules)) as browser:
            await for_each(changes, check, min(len(changes), self.fetcher.config.concurrency))
        partly, other = found[Showing.PARTLY], found[Showing.OTHER]
        deployed = await self._deployed_at() if (partly or other) and self.plan.sitemap else 0
        # Under this deploy a page must have some of its new text. A later one may have replaced that.
        return [
            *found[Showing.NEW],
            *(partly if deployed >= self.plan.at else ()),
            *(other if deployed > self.plan.at else ()),
        ]

    async def _look(self, browser: Browser, url: str) -> Visit:
        """A host may redirect /a to /a/, where the folder answers to both."""
        visit = await look(browser, url)
        for _ in range(MAX_REDIRECTS):
            onward = visit.location
            if not (onward and self.site.has_host(onward) and spelling_of(onward) == spelling_of(url)):
                break
            visit = await look(browser, onward)
        return visit

    def _showing(self, change: PlannedChange, visit: Visit) -> Showing:
        step = next_step(visit, ())
        if step.outcome == Outcome.UNKNOWN:
            return Showing.OLD
        version = page_version(change.url, visit.examined.source if visit.examined else b"", self.rules)
        if change.outcome == Outcome.REMOVED:
            if version.digest and version.digest == change.before:  # Perhaps at the address that it has moved to.
                return Showing.OLD if visit.page.url.rstrip("/") == change.url.rstrip("/") else Showing.PARTLY
            return Showing.PARTLY if step.state == State.LIVE else Showing.NEW
        if version.digest == change.after:
            return Showing.NEW
        if version.digest in ("", change.before) or step.state not in (State.LIVE, State.CANONICAL):
            return Showing.OLD
        marks = set(change.marks.split())
        if marks and marks <= version.marks:  # Hosts add to pages.
            return Showing.NEW
        return Showing.OTHER if marks and marks.isdisjoint(version.marks) else Showing.PARTLY

    async def _deployed_at(self) -> float:
        with suppress(IndexwhenError):
            sitemaps = await fetch_sitemaps(self.fetcher, [self.plan.sitemap])
            if record := record_in(sitemaps.bodies.values(), self.site):
                return record.at
        return 0
