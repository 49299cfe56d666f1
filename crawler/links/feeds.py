"""The entries of a feed that the start page names are links too."""

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import FetchError
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.links.codes import Linking
from indexwhen.crawler.sitemaps.reader import read_sitemap
from indexwhen.pipelines.links.noting import keep_links
from indexwhen.pipelines.reading.links import link_to
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.addresses import Standing


async def read_feed(job: Job, fetcher: Fetcher, url: str) -> None:
    try:
        response = await fetcher.fetch(url, allowed=job.site.has_host)
    except FetchError as error:
        return job.warn(Linking.FEED_UNREAD(url=url, why=error.reason))
    if response.status != 200 or replies.is_challenge(response):
        return job.warn(Linking.FEED_UNREAD(url=url, why=replies.refusal(response)))
    feed = read_sitemap(response.body, response.url)
    if feed.problem:
        return job.warn(Linking.FEED_UNREAD(url=url, why=feed.problem))
    links = dict.fromkeys(link_to(job.site.origin, entry.url) for entry in feed.entries)
    with job.store.db:
        return keep_links(job, job.store.addresses.get(url, Standing.SOURCE), [*filter(None, links)])
