"""Resubmit the sitemap to Google after changes, and ask when it last crawled the pages that changed."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic

from indexwhen.pipelines.delivery.codes import Notice, Setback
from indexwhen.pipelines.delivery.courier import Courier, Round
from indexwhen.pipelines.delivery.protocol import GOOGLE_ENDPOINT, Receiver
from indexwhen.pipelines.delivery.search_console import GoogleError, SearchConsole
from indexwhen.pipelines.store.outbox import Backlog, Due
from indexwhen.pipelines.store.visits import GOOGLEBOT, Announcement
from indexwhen.pipelines.values.outcomes import Event
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import Site

RESUBMIT_AFTER = 3600
MOST_SITEMAPS = 20
INSPECTION_SECONDS = 10  # None is begun later in a run, since the next run waits for this one.

_AT_ONCE = 10
_MOST_INSPECTIONS = 600
_REST_AFTER_FAILURE = 3600
_INSPECTION_FAILED = "inspection_failed_at"


def check_access(key_file: Path, site: Site, endpoint: str = GOOGLE_ENDPOINT) -> Reason:
    """`GOOGLE_READY`, or what is wrong. It changes nothing at Google, and uses no quota of URL Inspection."""
    try:
        console = SearchConsole(endpoint, key_file, site.url)
    except GoogleError as error:
        return error.setback
    return Notice.GOOGLE_READY(email=console.email, property=console.property)


class GoogleCourier(Courier):
    receiver = "Google"
    cure = "`indexwhen doctor` checks the access to Search Console."

    def __init__(self, this_round: Round, key_file: Path) -> None:
        super().__init__(this_round, Receiver.GOOGLE)
        self.records = self.job.store.google
        self._key_file = key_file
        self._console: SearchConsole | None = None

    def run(self) -> None:
        self.prepare("google_account", self.account.google_endpoint, str(self._key_file))
        if not (self.is_paused or self.round.is_stopped()) and (changes := self.queue.due(self.job.clock())):
            self._resubmit(changes)
        has_rested = abs(self.job.clock() - self.job.store.facts.time(_INSPECTION_FAILED)) >= _REST_AFTER_FAILURE
        if has_rested and not (self.has_spoken or self.queue.backlog().error):
            try:
                self._inspect()
            except GoogleError as error:
                self.job.store.facts.set(_INSPECTION_FAILED, self.job.clock())
                self.job.warn(Notice.INSPECTION_FAILED(error=error.setback))
        self.report_backlog()

    def report_wait(self, backlog: Backlog, error: str) -> None:
        """Waiting for the hour to pass is no fault."""
        if error:
            self.say(Notice.GOOGLE_FAILED(error=error))

    def _open(self, page: str) -> SearchConsole:
        if self._console is None:
            with self.round.away():
                self._console = SearchConsole(self.account.google_endpoint, self._key_file, page)
        return self._console

    def _resubmit(self, changes: list[Due]) -> None:
        job = self.job
        try:
            console = self._open(next((each.url for each in changes if each.outcome != "removed"), changes[0].url))
            sitemaps = self._sitemaps(console)
            if abs(job.clock() - (last := max(sitemaps.values()))) < RESUBMIT_AFTER:
                self.queue.pause(last + RESUBMIT_AFTER)
                return
            for sitemap in list(sitemaps)[:MOST_SITEMAPS]:
                # First, so that the hour also holds after a kill, or an answer that was lost.
                self.queue.pause(job.clock() + RESUBMIT_AFTER)
                with self.round.away():
                    console.submit(sitemap)
                job.log.write(Event.RESUBMITTED, sitemap=sitemap, property=console.property, changes=len(changes))
                job.summary.resubmitted.append(sitemap)
        except GoogleError as error:
            until = self.next_try(max(each.attempts for each in changes), error.answer)
            self.defer((each.url for each in changes), error.setback, until)
            self.queue.pause(max(until, self.queue.paused_until(job.clock())))
            self.say(Notice.GOOGLE_FAILED(error=error.setback))
        else:
            self.queue.accept(changes, job.clock(), self.account)

    def _sitemaps(self, console: SearchConsole) -> dict[str, float]:
        """A build's plan has no crawl to show them, and no state to keep the hour. Google knows both."""
        sitemaps = dict.fromkeys(filter(console.covers, self.records.sitemaps()), 0.0)
        with self.round.away():
            sitemaps = sitemaps or console.sitemaps()
        if not sitemaps:
            raise GoogleError(Setback.GOOGLE_NO_SITEMAP(property=console.property))
        return sitemaps

    def _inspect(self) -> None:
        due, deadline = self.records.to_inspect(self.job.clock(), _MOST_INSPECTIONS), monotonic() + INSPECTION_SECONDS
        for start in range(0, len(due), _AT_ONCE):
            if self.round.is_stopped() or monotonic() > deadline:
                return
            self._ask(self._open(due[0].url), due[start : start + _AT_ONCE])

    def _ask(self, console: SearchConsole, pages: list[Announcement]) -> None:
        self.records.note_inspections(pages, self.job.clock())
        with self.round.away(), ThreadPoolExecutor(_AT_ONCE) as threads:
            asked = {each: threads.submit(console.last_crawl, each.url) for each in pages if console.covers(each.url)}
        crawls = {each: answer.result() for each, answer in asked.items() if not answer.exception()}
        visits = self.job.store.visits
        visits.record((each, GOOGLEBOT, at) for each, at in crawls.items() if at >= int(each.announced))
        if crawls:
            visits.note_known_until(self.job.clock(), "google")
        else:  # One page's failure is no reason to stop: it is asked about again later.
            for answer in asked.values():
                answer.result()
