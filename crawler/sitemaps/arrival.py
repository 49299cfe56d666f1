"""A run's first requests: for robots.txt, and to see whether the site has moved."""

from contextlib import suppress

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import Failure, FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.sitemaps.codes import Listed
from indexwhen.crawler.sitemaps.robots_txt import Robots, decode
from indexwhen.pipelines.moves.site import SiteHeld, ask_whether_moved, carry_over, note_mended
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.facts import MOVING_TO
from indexwhen.pipelines.values.errors import IndexwhenError, UsageError
from indexwhen.pipelines.values.outcomes import Decider
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import Site, folded, origin_of, path_of
from indexwhen.pipelines.verdict.life import PERMANENT_REDIRECTS, REDIRECTS

_TRIED = 5  # Pages that must bear out a move to https or `www.`.


async def read_robots(job: Job, fetcher: Fetcher) -> tuple[Robots, Reason | None]:
    """The site's rules; or the last known ones, with the failure that keeps today's from us."""
    facts, url = job.store.facts, f"{job.site.origin}/robots.txt"
    known = facts.get("robots") or ""
    try:
        response = await fetcher.fetch(
            url, allowed=lambda onward: path_of(onward) == "/robots.txt" or job.site.has_host(onward)
        )
    except FetchError as error:
        if error.unreachable:
            is_typo = error.reason.code is Failure.UNKNOWN_HOST and not job.store.pages.any_live()
            kind = UsageError if is_typo else IndexwhenError
            raise kind(Listed.SITE_UNREACHABLE(origin=job.site.origin, why=error.reason)) from None
        return Robots(known, url), Listed.ROBOTS_UNREAD(url=url, why=error.reason)
    may_have_moved = response.status != 200 or origin_of(response.url) != job.site.origin or facts.get(MOVING_TO)
    if may_have_moved and not job.seen.has_asked_start and await follow_move(job, fetcher) and response.status != 200:
        return await read_robots(job, fetcher)
    unread = Listed.ROBOTS_UNREAD(url=url, why=replies.refusal(response))
    if response.status >= 500 or response.status in (408, 429) or replies.is_challenge(response):
        return Robots(known, url), unread
    if response.status in (401, 403) and known:  # It is we who are refused. Object stores also say so for no file.
        job.warn(unread)
        return Robots(known, url), None
    facts.set("robots", text := decode(response.body) if response.status == 200 else "")
    return Robots(text, response.url), None


async def follow_move(job: Job, fetcher: Fetcher) -> bool:
    """Whether the start address leads to the same path on another origin, which is then crawled in its place."""
    site, path, store = job.site, folded(path_of(job.site.url)), job.store
    job.seen.has_asked_start = True
    try:
        first = response = await fetcher.page(site.url)
        if first.status in REDIRECTS:
            response = await fetcher.fetch(site.url, allowed=lambda onward: folded(path_of(onward)) == path)
    except FetchError:
        _stay_held(job)
        return False
    if (new := Site(response.url)).origin == site.origin:
        (note_mended if response.status < 500 else _stay_held)(job)
        return False
    is_permanent, known = first.status in PERMANENT_REDIRECTS, store.site_move.live_pages_on(site.origin, _TRIED)
    if new.host != site.host and store.pages.any_live() and new.url != store.facts.get("url"):
        if not is_permanent:
            raise IndexwhenError(Listed.SITE_AWAY(url=site.url, onward=new.url))  # Such as to a status page.
        if job.account:
            ask_whether_moved(job, new.url)
            raise SiteHeld
    note_mended(job)
    if job.account and known and new.host == site.host and await _keep_their_paths(fetcher, known, new.origin):
        carry_over(store, job.log, site, new, Decider.RUN, job.started)
    job.site = Site(new.url, former_host=site.former_host if new.host == site.host else site.host)
    store.facts.set("url", new.url)
    if new.host.partition(":")[0] != site.host.partition(":")[0]:
        job.warn(Listed.SITE_MOVED(url=site.url, onward=new.url))
    return True


def _stay_held(job: Job) -> None:
    """A site that gives no clear answer is not mended."""
    if onward := job.store.facts.get(MOVING_TO):
        ask_whether_moved(job, onward)
        raise SiteHeld


async def _keep_their_paths(fetcher: Fetcher, pages: list[str], origin: str) -> bool:
    """Whether most of these pages redirect for good to their own path on that origin."""
    kept = 0
    for url in pages:
        with suppress(FetchError):
            response = await fetcher.get(url)
            onward = replies.location(response) if response.status in PERMANENT_REDIRECTS else None
            kept += bool(
                onward and folded(path_of(onward)) == folded(path_of(url)) and Site(origin + "/").has_host(onward)
            )
    return kept * 2 > len(pages)
