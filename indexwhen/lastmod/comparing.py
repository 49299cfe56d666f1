"""Compare two builds or sites, by running the second against the baseline of the first."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from indexwhen.config.options import Config
from indexwhen.crawler.fetching.mirror import Mirror
from indexwhen.explain.edit_marks import MarkedEdit, edits_of
from indexwhen.lastmod.build import NO_PAGES, Build
from indexwhen.lastmod.crawling import checked, crawl, scratch, task_for
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store.ledger import Ledger, RunEnding
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome
from indexwhen.pipelines.values.site import Site, is_local, origin_of, path_of
from indexwhen.state import SiteFiles

_ATTEMPTS = 6  # Each side may turn out to list another address, or to be noindex throughout; one to be spelt otherwise.


@dataclass
class ComparedSite:
    name: str  # As it was typed.
    config: Config
    build: Build | None
    listed_as: Site | None = None  # Where its sitemap says that it is, if that is not where it is.
    ignores_noindex: bool = False
    spellings: list[str] | None = None  # For a folder with no sitemap: the pages as the other side lists them.

    @property
    def home(self) -> Site:
        return Site(self.config.site.origin + self.config.site.folder)


class Difference(NamedTuple):
    path: str
    outcome: Outcome
    reason: str
    edits: list[MarkedEdit]


class SiteComparison(NamedTuple):
    pages: int
    differences: list[Difference]
    site_wide: list[dict[str, Any]]
    warnings: list[str]


def compare(old: ComparedSite, new: ComparedSite) -> SiteComparison:
    for attempt in range(1, _ATTEMPTS + 1):
        with scratch() as files:
            pair = _Pair(old, new, files, may_adapt=attempt < _ATTEMPTS)
            if (before := pair.read(old)) and (after := pair.read(new)):
                return pair.comparison(before, after)
    raise AssertionError("the last attempt succeeds or raises")


class _Read(NamedTuple):
    summary: Summary
    pages: dict[str, RunEnding]


class _Pair:
    def __init__(self, old: ComparedSite, new: ComparedSite, files: SiteFiles, *, may_adapt: bool) -> None:
        self.old, self.new, self.files, self.may_adapt = old, new, files, may_adapt
        self.aliases = tuple(dict.fromkeys(filter(None, (old.home, new.home, old.listed_as, new.listed_as))))
        # A public address keeps the guard against being led into a private network.
        self.shown = min(old.home, new.home, key=lambda site: is_local(site.url))

    def read(self, side: ComparedSite) -> _Read | None:
        """None if the side has shown that it must be read in another way."""
        mirror = Mirror(side.home, self.shown, self.aliases, side.ignores_noindex)
        config = replace(self._rules(side), url=Site(mirror.show(side.config.site.url)), full=True)
        mirror = replace(mirror, stand_ins=self._stand_ins(side, mirror))
        summary = crawl(task_for(config, self.files, side.build), mirror)
        with self.files.open() as store:
            ledger = Ledger(store.db)
            listed = list(ledger.listed(summary.run or 0))
            pages = {each.url: each for each in ledger.standings(summary.run or 0)}
        if self.may_adapt and self._adapt(side, [pages[row.url] for row in listed if row.url in pages]):
            return None
        other = self.new if side is self.old else self.old
        if other.build and not other.build.has_sitemap and other.spellings is None:
            other.spellings = [other.home.url + row.url.removeprefix(self.shown.url) for row in listed]
            if other is self.old and self.may_adapt and (not side.build or side.build.has_sitemap):
                return None
        shown, real = (site.url.removesuffix("/") for site in (self.shown, side.home))
        for messages in (summary.problems, summary.warnings):
            messages[:] = [message.replace(shown, real) for message in messages]
        return _Read(checked(summary, f"{side.name}:"), pages)

    def _stand_ins(self, side: ComparedSite, mirror: Mirror) -> dict[str, bytes]:
        """Another build's sitemap is left out on both sides, or its pages would seem to come or go."""
        builds = [each.build for each in (self.old, self.new) if each.build]
        bodies = {} if side.build else {url: NO_PAGES for build in builds for url in build.foreign}
        bodies |= side.build.stand_ins(side.spellings or ()) if side.build else {}
        return {mirror.show(url): mirror.show(body.decode()).encode() for url, body in bodies.items()}

    def _rules(self, side: ComparedSite) -> Config:
        """Each side is fetched by its own settings, but both must be read alike."""
        sides = self.old.config, self.new.config
        names = "include", "exclude", "content", "ignore", "selectors"
        return replace(side.config, **{name: getattr(sides[0], name) or getattr(sides[1], name) for name in names})

    def _adapt(self, side: ComparedSite, pages: list[RunEnding]) -> bool:
        """A preview may list the addresses of the real site, and staging may be noindex throughout."""
        if pages and not side.listed_as and not any(self.shown.has_host(page.url) for page in pages):
            origin = Counter(origin_of(page.url) for page in pages).most_common(1)[0][0]
            side.listed_as = Site(origin + side.home.folder)
            return True
        states = {page.state for page in pages}
        if "noindex" in states and "live" not in states and self.old.home != self.new.home and not side.ignores_noindex:
            side.ignores_noindex = True
            return True
        return False

    def comparison(self, before: _Read, after: _Read) -> SiteComparison:
        differences = []
        for url in sorted(before.pages.keys() | after.pages.keys()):
            was, now = before.pages.get(url), after.pages.get(url)
            if found := self._difference(was, now):
                differences.append(Difference(path_of(url), *found, edits_of(now.edits if now else None)))
        sides = (self.old, before), (self.new, after)
        warnings = [f"{side.name}: {each}" for side, read in sides for each in read.summary.warnings]
        pages = len({url for _, read in sides for url, page in read.pages.items() if page.state == "live"})
        return SiteComparison(pages, differences, after.summary.site_wide, warnings)

    def _difference(self, was: RunEnding | None, now: RunEnding | None) -> tuple[Outcome, str] | None:
        """A folder has no passing faults, so a page that can be read on one side only has changed."""
        was_read, was_unknown = (bool(was and was.outcome == each) for each in (Outcome.BASELINE, Outcome.UNKNOWN))
        if now is None or now.outcome == Outcome.DELISTED:
            return (Outcome.DELISTED, "it left the sitemap") if was_read else None
        if now.outcome in (Outcome.BASELINE, Outcome.ADDED) and was and was_unknown:
            return (Outcome.CHANGED, f"before, {was.reason}") if self.old.build else None
        if now.outcome == Outcome.BASELINE:
            return Outcome.ADDED, "it is new in the sitemap"
        if now.outcome == Outcome.UNKNOWN and was_read and self.new.build:
            return Outcome.CHANGED, now.reason
        if now.outcome == Outcome.SKIPPED and was_read:
            return Outcome.REMOVED, now.reason
        return (Outcome(now.outcome), now.reason) if now.outcome in SENT_OUTCOMES else None
