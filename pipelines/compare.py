"""The second pipeline: compare each page with the store, and keep those that may have changed for the verdict."""

import json

from indexwhen.pipelines.base import Item, Pipeline
from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.links.noting import note_links
from indexwhen.pipelines.review.staging import stage, version_of
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome, State
from indexwhen.pipelines.values.site import origin_of, path_of
from indexwhen.pipelines.verdict.life import PERMANENT_REDIRECTS, Step, next_step
from indexwhen.pipelines.verdict.signals import changes_between, signals_of


class ComparePipeline(Pipeline):
    def process_item(self, item: Item) -> Item:
        if isinstance(item, Visit) and not (item.is_second_look or item.needs_browser):
            job = self.job
            step = next_step(item, job.seen.ignored_canonicals)
            job.summary.bytes_changed += job.seen.note(item, step.outcome, job.rules)
            self._follow(item, step)
            if item.page.reads_links:
                step = note_links(job, item, step)
            self._record(item, step, signals_moved=self._compare_signals(item, step))
        return item

    def _follow(self, visit: Visit, step: Step) -> None:
        """Track the page that a listed address leads to, by a redirect or its canonical."""
        job, page, target = self.job, visit.page, step.target
        job.seen.set_aside += step.state == State.CANONICAL
        if (
            step.state == State.REDIRECT
            and target
            and page.state == State.LIVE
            and origin_of(target) != origin_of(page.url)
        ):
            job.seen.led_elsewhere |= path_of(target) == path_of(page.url)
        if not (target and page.listed and job.site.has_page(target)):
            return
        if step.state == State.CANONICAL and target != origin_of(target):
            news = page.target != target and (page.announce or page.state != State.NEW)
        # A known page's temporary redirect may lead to a login form, so it is followed only once it is accepted.
        elif step.state == State.REDIRECT and (page.state != State.LIVE or visit.status in PERMANENT_REDIRECTS):
            news = page.announce or page.state != State.NEW
        else:
            return
        job.store.listing.follow(target, page.id, job.store.this_run.listing, news=news)
        job.store.choice.add_target(target)
        job.seen.followed += 1

    def _compare_signals(self, visit: Visit, step: Step) -> bool:
        if visit.failure or visit.status == 304:
            return False
        store, page = self.job.store, visit.page.id
        old = store.signals.of(page)
        new = signals_of(visit, old, is_page=step.outcome != Outcome.UNKNOWN)
        if new == old:
            return False
        if changes := changes_between(old, new):
            store.signals.stage(page, new, changes)
        else:
            store.pages.accept_signals(page, json.dumps(new))
        return bool(changes)

    def _record(self, visit: Visit, step: Step, *, signals_moved: bool) -> None:
        job, page, examined = self.job, visit.page, visit.examined
        # A page that left the sitemap and reads differently may be a soft 404, which only the verdict can tell.
        is_doubtful = step.outcome == Outcome.DELISTED and examined and examined.fingerprint != page.fingerprint
        if step.outcome in SENT_OUTCOMES or is_doubtful or (signals_moved and step.outcome == Outcome.UNCHANGED):
            stage(job, visit, step)
            job.seen.staged += 1
            return
        if examined and step.outcome in (Outcome.BASELINE, Outcome.UNCHANGED):
            source = examined.source if step.outcome == Outcome.BASELINE else b""
            job.store.pages.accept(page.id, version_of(visit), source)
        job.store.pages.record(page.id, *step)
