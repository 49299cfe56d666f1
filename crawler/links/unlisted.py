"""Name the newly linked pages that a sitemap lacks. It costs a run nothing unless pages have changed."""

from itertools import islice

from indexwhen.crawler.links.codes import Linking
from indexwhen.crawler.scope import why_skipped
from indexwhen.crawler.visiting import Visitor
from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.links.unlisted import note_unlisted
from indexwhen.pipelines.reading.page import read_only_links
from indexwhen.pipelines.review.examining import unpack
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.runs import KEEP_HISTORY
from indexwhen.pipelines.values.outcomes import Outcome
from indexwhen.pipelines.verdict.life import next_step

_MOST_READ = 50  # Changed pages whose links are looked at, of each kind.
_MOST_ASKED = 20  # Addresses. The rest wait for the next run.


async def name_unlisted(visitor: Visitor) -> None:
    job, store = visitor.job, visitor.job.store
    if store.addresses.are_followed or not visitor.links.is_possible:
        return
    for outcome in (Outcome.CHANGED, Outcome.TEMPLATE, Outcome.ADDED):
        for each in islice(store.candidates.each(outcome), _MOST_READ):
            links = read_only_links(each.url, unpack(store.candidates.source(each.page)))
            note_unlisted(job, each.page, each.url, links, is_new_page=outcome == Outcome.ADDED)
    if not (visitor.walk.own_pages and job.summary.complete):  # Only the whole listing shows what it lacks.
        return
    store.unlisted.forget(job.started - KEEP_HISTORY)
    for url, linked_from, _ in store.unlisted.due(_MOST_ASKED):
        if visitor.budget.is_over():
            break
        is_named = not why_skipped(url, job.site, visitor.config, visitor.walk.robots) and _is_page(
            job, await visitor.look(Page(0, url, reads_links=True))
        )
        store.unlisted.settle(url, job.started, is_named=is_named)
        if is_named:
            job.warn(Linking.NOT_IN_SITEMAP(url=url, linked_from=linked_from))


def _is_page(job: Job, visit: Visit) -> bool:
    """One that can be indexed, and is no view of a listed page."""
    examined, (path, _, query) = visit.examined, visit.page.url.partition("?")
    if not (examined and examined.links and next_step(visit, ()).outcome == Outcome.BASELINE):
        return False
    title = job.store.signals.of(job.store.addresses.page_of(path)).get("title") if query else None
    is_view = examined.signals is not None and title == examined.signals.title
    return not (is_view or job.store.unlisted.is_copy(examined.fingerprint))
