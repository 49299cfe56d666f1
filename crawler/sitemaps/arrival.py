"""A run's first requests: for robots.txt, and to see whether the site has moved."""

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import Failure, FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.sitemaps.codes import Listed
from indexwhen.crawler.sitemaps.robots_txt import Robots, decode
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.values.errors import IndexwhenError, UsageError
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import Site, folded, origin_of, path_of
from indexwhen.pipelines.verdict.life import PERMANENT_REDIRECTS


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
    may_have_moved = response.status != 200 or origin_of(response.url) != job.site.origin
    if may_have_moved and not job.site.former_host and await _adopt_new_origin(job, fetcher) and response.status != 200:
        return await read_robots(job, fetcher)
    unread = Listed.ROBOTS_UNREAD(url=url, why=replies.refusal(response))
    if response.status >= 500 or response.status in (408, 429) or replies.is_challenge(response):
        return Robots(known, url), unread
    if response.status in (401, 403) and known:  # It is we who are refused. Object stores also say so for no file.
        job.warn(unread)
        return Robots(known, url), None
    facts.set("robots", text := decode(response.body) if response.status == 200 else "")
    return Robots(text, response.url), None


async def _adopt_new_origin(job: Job, fetcher: Fetcher) -> bool:
    """Follow the start address to the same path on www, https or a new domain."""
    site, path = job.site, folded(path_of(job.site.url))
    try:
        response = await fetcher.fetch(site.url, allowed=lambda onward: folded(path_of(onward)) == path)
        if origin_of(response.url) == site.origin:
            return False
        is_news = not site.has_host(response.url) and response.url != job.store.facts.get("url")
        if is_news and job.store.pages.any_live() and (await fetcher.get(site.url)).status not in PERMANENT_REDIRECTS:
            raise IndexwhenError(Listed.SITE_AWAY(url=site.url, onward=response.url))  # Such as to a status page.
    except FetchError:
        return False
    job.site = Site(response.url, former_host=site.host)
    job.store.facts.set("url", response.url)
    if job.site.host.partition(":")[0] != site.host.partition(":")[0]:
        job.warn(Listed.SITE_MOVED(url=site.url, onward=response.url))
    return True
