"""Keep the links of a page that has been read.

A link that a page gains counts at once. One that a changed page loses counts when the verdict has accepted the change,
so a wall, or a noindex that strikes the whole site, leaves every page linked.
"""

from collections.abc import Sequence
from zlib import crc32

from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.links.families import DRY, Grade
from indexwhen.pipelines.links.grading import PAGES, count, grade_of
from indexwhen.pipelines.links.unlisted import note_unlisted
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.addresses import Address
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome, State
from indexwhen.pipelines.values.reasons import Code, code_of
from indexwhen.pipelines.verdict.life import Life, Step


class Linked(Code):
    NEWLY_LINKED = "it is newly linked"
    UNLINKED = "no page links to it now, but it is still there"
    REPEATS = "it shows only what other pages do, as a sort order or a filter does"
    NOT_A_PAGE = "it is a file, and no page"


def note_links(job: Job, visit: Visit, step: Step) -> Step:
    """The step, as it is for a page that is known by its links."""
    store, page, examined = job.store, visit.page, visit.examined
    if not store.addresses.are_followed:
        if examined and examined.links and step.state == State.LIVE and step.outcome != Outcome.UNKNOWN:
            note_unlisted(job, page.id, page.url, examined.links.pages)
        return step
    if step.outcome == Outcome.DELISTED:
        return step._replace(reason=Linked.UNLINKED())
    if not page.listed or visit.status == 304:
        return step
    with store.db:
        address = store.addresses.get(page.url)
        is_linked_only = (
            address.parent is not None and page.state == State.NEW and not store.addresses.has_entry(page.id)
        )
        if is_linked_only and step.state == State.LIVE and examined and not examined.links:
            step = Step(Outcome.SKIPPED, Linked.NOT_A_PAGE(), State.NEW)
        address = _graded(job, visit, step, address)
        if step.outcome != Outcome.UNKNOWN and step.state != State.GONE:
            _keep(job, visit, step, address)
    if is_linked_only and step.state == State.LIVE and address.grade not in PAGES:
        return Step(Outcome.SKIPPED, Linked.REPEATS(), State.NEW)
    is_arrival = is_linked_only and code_of(step.reason) == Life.NEWLY_LISTED.id
    return step._replace(reason=Linked.NEWLY_LINKED()) if is_arrival else step


def _graded(job: Job, visit: Visit, step: Step, address: Address) -> Address:
    addresses, yields = job.store.addresses, job.store.yields
    if address.grade in PAGES:
        if visit.examined and visit.examined.traits:  # Its other views will show this too.
            yields.learn(visit.examined.traits.shown)
        return address
    parent = addresses.by_id(address.parent)
    grade = grade_of(yields, visit, step, parent)
    is_copy = grade == Grade.BARREN and step.outcome == Outcome.ADDED
    if is_copy and addresses.is_successor(address.url):  # Of its former self.
        grade = Grade.FRUITFUL
    if grade == Grade.BARREN and address.grade:
        return address
    count(job.store, address, grade)
    addresses.set_grade(address.id, grade)
    return address._replace(grade=grade)


def _keep(job: Job, visit: Visit, step: Step, address: Address) -> None:
    store, page, examined = job.store, visit.page, visit.examined
    links = examined.links if examined else None
    is_closed = "nofollow" in visit.robots or bool(links and links.are_closed)
    targets = [step.target] if step.target and store.addresses.is_listed(step.target) else []
    targets += links.pages if links and not is_closed and step.state != State.REDIRECT else ()
    if links and not is_closed and step.state == State.LIVE and job.site.is_key_page(page.url, ()):
        store.addresses.set_feeds(links.feeds)
    keep_links(
        job,
        address,
        targets if targets or not is_closed else None,
        is_new_page=page.announce and page.state == State.NEW,
        unless_refused=page.id if step.outcome in SENT_OUTCOMES else None,
    )


def keep_links(
    job: Job,
    address: Address,
    urls: Sequence[str] | None,
    *,
    is_new_page: bool = False,
    unless_refused: int | None = None,
) -> None:
    """`urls` is None if they may not be followed. What a page links to when it is first read is as old as the page."""
    addresses = job.store.addresses
    digest = crc32(" ".join(urls).encode()) if urls is not None else -1
    if digest == addresses.digest(address.id):
        return
    before = addresses.targets(address.id)
    dry = 0 if address.grade in (None, Grade.FRUITFUL) else address.dry + 1
    is_news = addresses.have_baseline and (is_new_page or before is not None)
    own = [url for url in urls or () if job.site.has_page(url)]
    now = addresses.link(address.id, own, before or (), dry if before is None else min(dry, DRY - 1), is_news=is_news)
    if before and unless_refused and not {*before} <= {*now}:
        addresses.keep(address.id, None, [*{*before, *now}])
        addresses.stage(unless_refused, address.id, digest, now)
    else:
        addresses.keep(address.id, digest, None if urls is None else now)
        if before and not {*before} <= {*now}:
            addresses.note_loss()
