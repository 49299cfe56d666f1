"""Date a build by comparing it with the live site, and plan what its deploy is to send."""

import os
from dataclasses import replace
from functools import partial
from time import time

from indexwhen.cli.output import counted
from indexwhen.config.ci import deploy_id, how_to_keep_state
from indexwhen.config.options import Config
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.jobs import Task
from indexwhen.lastmod import files
from indexwhen.lastmod.build import Build, spelling_of
from indexwhen.lastmod.crawling import scratch
from indexwhen.lastmod.deploy_note import Record, Unsent, token
from indexwhen.lastmod.headers_file import closed_by_accident
from indexwhen.lastmod.ledger_dates import moved, rules_of
from indexwhen.lastmod.live import LiveSite, learn_from_live
from indexwhen.lastmod.live_mismatch import Mismatch, Written, check_seal, check_versions
from indexwhen.lastmod.plan_file import Plan, PlannedChange
from indexwhen.lastmod.planning import Holds, PastSubmits, merged, owed_changes, own_changes, with_versions
from indexwhen.lastmod.sitemaps import BuildSitemaps
from indexwhen.lastmod.stamping import StampResult, read_build, refusal, take_dates
from indexwhen.lastmod.versions import Watch
from indexwhen.pipelines.running.audit_log import timestamp
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.ledger import Ledger
from indexwhen.pipelines.values.outcomes import Fate, Outcome

_FEW = 5  # New pages that are looked for on the live site, to tell whether its sitemap is behind.


def stamp_since_live(config: Config, build: Build, *, start_today: bool, plans: bool, discard: bool) -> StampResult:
    past = PastSubmits.of(config)
    with scratch() as ledger:
        live = learn_from_live(config, build, ledger, may_be_new=not (config.expect_state or past.fates))
        known = [*live.sealed, *live.unsealed] if live else []
        holds = Holds.of(live.record if live else None, past, hold=config.hold)
        with ledger.open() as store:
            holds.put_into(store, past, time())
        with scratch(ledger) as earlier:
            result = StampResult(read_build(config, build, ledger, build.stand_ins(known), holds=plans))
            with earlier.open() as before, ledger.open() as after:
                comparison = _LiveComparison(config, build, live or LiveSite(), past, holds, result)
                sitemaps = comparison.date(after, is_first=live is None, start_today=start_today)
                if plans and config.hold:
                    comparison.check_headers()
                record = comparison.record(sitemaps, after)
                comparison.plan(record, sitemaps.first, before, after, plans=plans, discard=discard)
    result.written = files.replace_all(
        sitemaps.rewritten(result.dates, record, comparison.built), dry_run=config.dry_run
    )
    return result


class _LiveComparison:
    def __init__(
        self, config: Config, build: Build, live: LiveSite, past: PastSubmits, holds: Holds, result: StampResult
    ) -> None:
        self.holds = holds
        self.config, self.build, self.live, self.past, self.result = config, build, live, past, result
        self.now, self.reasons = round(time(), 3), result.summary.changed
        self.built: dict[str, str] = {}  # The token of each page of the build.
        self.missed: dict[str, str] = {}  # Changes that are live, and that the live sitemap does not know.

    def date(self, store: Store, *, is_first: bool, start_today: bool) -> BuildSitemaps:
        result, ledger = self.result, Ledger(store.db)
        result.summary.warnings += self.live.warnings
        self.built = {url: token(url, version) for url, version in ledger.versions()}
        for url in () if is_first else ledger.count_baselines_as_added(result.summary.run or 0, self.now):
            self.reasons[url] = "added: it could not be found or read on the live site"
        sitemaps = take_dates(result, store, self.config, self.build, start_today=start_today)
        result.is_first = not self.live.sealed
        if is_first:
            result.notices.append(Mismatch.NO_LIVE_SITE(site=self.build.home.url))
        else:
            self._correct({row.url: row.lastmod for row in ledger.listed()}, sitemaps)
        return sitemaps

    def _correct(self, generated: Written, sitemaps: BuildSitemaps) -> None:
        live, result = self.live, self.result
        seal = check_seal(live, generated, self.reasons, self.now)
        versions = check_versions(live, self.built, self.reasons, rules_of(self.config).digest)
        result.notices += seal.notices + versions.notices
        kept = seal.kept | versions.kept
        # A page with no date on the live site may have got one from --start-today.
        result.dates |= {
            url: kept[url] for url in kept.keys() & result.dates.keys() if kept[url] or url in result.moved
        }
        for url in versions.kept:
            result.moved.pop(url, None)
            if url in live.tokens or url in live.unread:  # One that the live site has lost is still to be announced.
                del self.reasons[url]
        if live.cached_for and result.moved:
            result.notices.append(Mismatch.CACHED(age=live.cached_for))
        self.missed = dict.fromkeys(versions.behind, "it is newer than the live sitemap")
        if undone := self.past.sent_since(live.record):
            at = timestamp(self.past.last_plan)
            result.notices.append(Mismatch.ROLLED_BACK(at=at, pages=counted(len(undone), "page"), url=undone[0]))
            self.missed |= dict.fromkeys(undone, "the deploy that changed it is no longer live")
        stamped = sitemaps.stamped() if self.missed else {}
        for url in self.missed.keys() & result.dates.keys() - result.moved.keys():
            result.dates[url] = moved(result.dates[url], self.now, stamped.get(url))
            result.moved[url] = f"changed: {self.missed[url]}"
        for each in self.holds.approved:
            if each.url in self.built and each.url not in result.moved:
                result.dates[each.url] = moved(result.dates.get(each.url), each.at, None)
                result.moved[each.url] = f"{each.outcome}: {each.reason}, which was approved"

    def check_headers(self) -> None:
        staying = (url for url in self.result.dates if url in self.live.tokens)
        if closed := closed_by_accident(self.config, self.build, staying):
            raise refusal(
                f"its _headers file marks {counted(len(closed), 'listed page')} noindex, such as {closed[0]}."
            )

    def record(self, sitemaps: BuildSitemaps, store: Store) -> Record:
        """Stamping a build twice gives the same record, so that either plan finds it on the live site."""
        earlier, live = sitemaps.recorded(), self.live.record
        is_repeat = earlier and earlier.versions <= {*self.built.values()} and earlier.at > (live.at if live else 0)
        at = earlier.at if earlier and is_repeat else max(self.now, live.at + 0.001 if live else 0)
        elsewhere = {row.url for row in Ledger(store.db).listed() if not (row.is_live or self.build.file(row.url))}
        return Record(at, rules_of(self.config).digest, elsewhere=elsewhere)

    def plan(self, record: Record, sitemap: str, before: Store, after: Store, *, plans: bool, discard: bool) -> None:
        """`before` holds the live pages, and `after` the build's."""
        config, live = self.config, self.live
        plan = Plan(
            config.site.url, record.at, config.deploy or deploy_id(os.environ) or "", "", sitemap, config.all_selectors
        )
        versioned = partial(with_versions, live=before, built=after, rules=rules_of(config))
        # A page that comes back from an accident is never held, or its mending could not be deployed.
        held = {url for url in self.result.summary.withheld if url in live.tokens or not live.lists(url)}
        own = list(own_changes(self.reasons, held, plan.at))
        new = [each for each in own if each.url in self.built and not live.lists(each.url)]
        listed = set(map(spelling_of, live.sealed)) if new else set()
        self._check_arrivals(plan, [versioned(each) for each in new[:_FEW] if spelling_of(each.url) not in listed])
        if not plans:
            record.held, record.causes = self.holds.open, self.holds.causes_of(self.holds.open)
            return
        missed = (
            PlannedChange(url, Outcome.CHANGED if url in self.built else Outcome.REMOVED, why, plan.at, is_live=True)
            for url, why in self.missed.items()
        )
        owed = [*owed_changes(live, self.past)]
        if owed and live.record and not self.past.reach(live.record):
            repeated = {"changes": counted(len(owed), "change"), "urls": ", ".join(each.url for each in owed[:_FEW])}
            self.result.notices.append(Mismatch.NO_RECEIPTS(**repeated, cure=how_to_keep_state(os.environ)))
        # One that no receipt knows is this deploy's to send, so the next repeats it as it does any other.
        approved = [
            each if fate else replace(each, at=plan.at)
            for each in self.holds.approved
            if (fate := self.past.fates.get((each.url, each.at))) != Fate.SENT
        ]
        own, closed = self.holds.decided(after, own)
        changes = list(map(versioned, merged(own, [*owed, *approved, *missed])))
        if discard:
            closed += [replace(each, fate=Fate.DISCARDED) for each in changes if each.held]
            changes = [each for each in changes if not each.held]
        causes = self.holds.causes_of(changes)
        self.result.plan = replace(plan, changes=changes, closed=closed, causes=causes, pages=len(self.built))
        record.held = [replace(each, is_live=True, before="", marks="") for each in changes if each.held]
        record.causes = causes
        record.unsent = {
            each.url: Unsent(Outcome(each.outcome), each.at, "" if each.is_live else live.tokens.get(each.url, ""))
            for each in changes
            if not each.held
        }

    def _check_arrivals(self, plan: Plan, new: list[PlannedChange]) -> None:
        if new and self.live.sealed:
            shown = with_fetcher(Task(self.config), lambda fetcher: Watch(fetcher, plan).shown(new))
            self.result.notices += [Mismatch.ALREADY_LIVE(url=each.url) for each in shown[:1]]
