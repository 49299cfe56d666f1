"""What `doctor` makes of a site that has no sitemap."""

import asyncio
from contextlib import aclosing

from indexwhen.cli.output import counted
from indexwhen.crawler.fetching.browser import Browser
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.single import look
from indexwhen.crawler.middlewares.redirects import MAX_REDIRECTS
from indexwhen.crawler.scope import why_skipped
from indexwhen.crawler.sitemaps.walk import Walk
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.verdict.life import next_step
from indexwhen.setup.checks import FAILED, OK, WARNING, Check
from indexwhen.setup.sample import SIZE

_CURE = "Publish a sitemap and name it in robots.txt, or make the start page answer with links to the others."


async def check_links(job: Job, fetcher: Fetcher, walk: Walk) -> tuple[Check, list[str]]:
    """With a sample of pages. A link to a login form or a redirect is no fault, so those are not among them."""
    async with aclosing(Browser(fetcher, job.rules)) as browser:
        check, links = await _check_start(job, browser, walk)
        wanted = [url for url in links if not why_skipped(url, job.site, fetcher.config, walk.robots)]
        visits = await asyncio.gather(
            *(look(browser, url) for url in sorted(wanted, key=lambda url: "?" in url)[:SIZE])
        )
    pages = [each.page.url for each in visits if next_step(each, ()).outcome != Outcome.SKIPPED]
    return check, pages or wanted[:1]


async def _check_start(job: Job, browser: Browser, walk: Walk) -> tuple[Check, list[str]]:
    """With the start page, and the addresses that it links to."""
    url, lead = job.site.url, "There is no sitemap, so pages are found by their links"
    for _ in range(MAX_REDIRECTS):
        if walk.robots.disallows(url):
            return Check("links", FAILED, f"{lead}, but robots.txt disallows {url}", _CURE), []
        step = next_step(visit := await look(browser, url, reads_links=True), ())
        if not (step.state == State.REDIRECT and step.target and job.site.has_page(step.target)):
            break
        url = step.target
    links = visit.examined and visit.examined.links
    if step.outcome == Outcome.UNKNOWN or not links:
        return Check("links", FAILED, f"{lead}, but {url} gives none: {step.reason}.", _CURE), []
    pages = [] if links.are_closed or "nofollow" in visit.robots else list(filter(job.site.has_page, links.pages))
    if not (pages or links.feeds):
        return Check("links", WARNING, f"{lead}, but {url} has none that may be followed.", _CURE), [url]
    feeds = f" and {counted(len(links.feeds), 'feed')}" if links.feeds else ""
    return Check("links", OK, f"{lead}: {url} has {counted(len(pages), 'link')}{feeds}."), [url, *pages]
