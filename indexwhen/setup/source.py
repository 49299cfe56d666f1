"""Say how a site's pages would be found."""

import asyncio
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from indexwhen.cli.output import counted
from indexwhen.config.options import Config
from indexwhen.crawler.fetching.failures import FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.jobs import Task, open_job
from indexwhen.crawler.sitemaps.walk import BY_LINKS, BY_SITEMAPS, Walk
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.values.errors import IndexwhenError
from indexwhen.state import SiteFiles

_PATIENCE = 5  # Seconds. The site need not be there yet.
_NOT_KNOWN = None, "No sitemap could be read just now: `indexwhen doctor` says how the pages will be found."


def find_source(config: Config) -> tuple[str | None, str]:
    """`sitemaps`, `links` or None, and a sentence that says so."""
    with TemporaryDirectory(prefix="indexwhen-") as scratch:
        task = Task(replace(config, expect_state=False), files=SiteFiles(Path(scratch), config.site.name))
        return with_fetcher(task, lambda fetcher: _find(task, fetcher))


async def _find(task: Task, fetcher: Fetcher) -> tuple[str | None, str]:
    summary = Summary(task.config.site.url)
    try:
        async with asyncio.timeout(_PATIENCE), open_job(task, summary) as job:
            await fetcher.get(f"{job.site.origin}/robots.txt")  # With no second try, if nothing answers.
            job.begin()
            await (walk := Walk(job, fetcher)).run()
    except (FetchError, IndexwhenError, TimeoutError):
        return _NOT_KNOWN
    if walk.is_by_links:
        return BY_LINKS, "The site has no sitemap, so its pages will be found by their links."
    if walk.own_pages:
        return BY_SITEMAPS, f"Its pages will be found in {summary.sitemaps[0]}: {counted(walk.own_pages, 'page')}."
    return _NOT_KNOWN
