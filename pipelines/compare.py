"""The second pipeline: compare each page with the store, and keep those that may have changed for the verdict."""

from typing import TYPE_CHECKING

from indexwhen.pipelines.base import Pipeline
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.outcomes import SENT_OUTCOMES, Outcome, State
from indexwhen.pipelines.review.conclusion import conclude
from indexwhen.pipelines.review.impostors import Look
from indexwhen.pipelines.review.staging import stage, version_of
from indexwhen.pipelines.verdict.life import PERMANENT_REDIRECTS, Step, next_step

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

_MOST_REVALIDATED = 3


class ComparePipeline(Pipeline):
    def __init__(self, crawler: "Crawler") -> None:
        super().__init__(crawler)
        self.ignored_canonicals: set[str] = set()  # Canonicals that are ignored.
        self.caught_lying: str | None = None  # A page that changed while its validators did not.
        self.revalidated: list[Page] = []  # A few that changed along with theirs.
        self.unmatched: set[str] = set()  # The user's selectors that matched nothing on some page,
        self.matched: set[str] = set()  # and those that matched on some.
        self.staged = 0
        self.set_aside = 0  # Pages that name another as canonical.
        self._followed = False
        self.odd_canonical: str | None = None

    async def process_item(self, item: Visit) -> Visit:
        if not (item.repeat or item.needs_browser):
            step = next_step(item, self.ignored_canonicals)
            self._notice(item, step)
            self._record(item, step)
        return item

    def take_redirects(self) -> bool:
        """Whether the targets of redirects were listed since the last call."""
        followed, self._followed = self._followed, False
        return followed

    async def conclude(self, look: Look | None) -> None:
        """Take the verdict. Without `look`, as for a build folder, there is no second look."""
        await conclude(self.job, look, self.ignored_canonicals)

    def _notice(self, visit: Visit, step: Step) -> None:
        page, examined = visit.page, visit.examined
        if examined is None:
            return
        differs = page.checksum not in (None, examined.checksum)
        self.job.summary.bytes_changed += differs
        # A header alone can remove a page.
        if (
            (differs or step.outcome == Outcome.REMOVED)
            and (page.etag or page.modified)
            and step.outcome != Outcome.UNKNOWN
        ):
            self._check_validators(visit, matters=step.outcome in SENT_OUTCOMES)
        if self.job.rules.selectors and examined.quick != page.quick:
            selectors = self.job.rules.for_page(page.url)
            self.unmatched.update(examined.unmatched)
            self.matched.update({selectors.content or "", *selectors.ignore} - {*examined.unmatched})
        if examined.canonical and not examined.canonical.lower().startswith(("http://", "https://")):
            self.odd_canonical = examined.canonical

    def _check_validators(self, visit: Visit, *, matters: bool) -> None:
        """For a reply that differs. A weak ETag or a date may stay while a nonce moves; a strong ETag may not."""
        page = visit.page
        same_etag = page.etag is not None and visit.etag == page.etag
        same_date = page.modified is not None and visit.modified == page.modified
        if matters and (same_etag or same_date):
            self.caught_lying = page.url
        elif matters and not page.conditional and len(self.revalidated) < _MOST_REVALIDATED:
            self.revalidated.append(page)
        elif same_etag and not (page.etag or "").startswith("W/"):
            self.caught_lying = page.url

    def _record(self, visit: Visit, step: Step) -> None:
        job, page = self.job, visit.page
        pages = job.store.pages
        if step.state == State.REDIRECT and step.target and _leads_on(visit) and job.site.has_page(step.target):
            news = page.announce or page.state != State.NEW
            job.store.listing.follow(step.target, page.id, job.run, news=news)
            self._followed = True
        self.set_aside += step.state == State.CANONICAL
        # A page that left the sitemap and reads differently may be a soft 404, which only the verdict can tell.
        is_doubtful = (
            step.outcome == Outcome.DELISTED and visit.examined and visit.examined.fingerprint != page.fingerprint
        )
        if step.outcome in SENT_OUTCOMES or is_doubtful:
            stage(job, visit, step)
            pages.visited(page.id)
            self.staged += 1
            return
        if visit.examined and step.outcome in (Outcome.BASELINE, Outcome.UNCHANGED):
            pages.accept(page.id, version_of(visit), visit.examined.source if step.outcome == Outcome.BASELINE else b"")
        pages.record(page.id, step.outcome, step.reason, step.state, step.target)


def _leads_on(visit: Visit) -> bool:
    """A known page's temporary redirect may lead to a login form, so it is followed only once the verdict accepts it."""
    return visit.page.listed and (visit.page.state != State.LIVE or visit.status in PERMANENT_REDIRECTS)
