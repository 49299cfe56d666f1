"""Queue pages by hand, and deliver the outbox."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from w3lib.encoding import html_to_unicode

from indexwhen.config.loading import load
from indexwhen.config.locations import address_on, unwrapped
from indexwhen.config.options import Config
from indexwhen.crawler.jobs import Task, send_outbox
from indexwhen.explain.page_lookup import stored_spelling
from indexwhen.explain.sites import Stored, open_sites
from indexwhen.lastmod.crawling import checked, crawl, scratch, task_for
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store.past_runs import PastRuns
from indexwhen.pipelines.store.plans import LAST_PLAN
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.outcomes import Event
from indexwhen.pipelines.values.site import MAX_URL_LENGTH, Site, origin_of, page_url
from indexwhen.setup.page_lists import pages_in
from indexwhen.state import SiteFiles

REASON = "it was submitted by hand"

_MOST_INPUT = 100 * 2**20


@dataclass
class Batch:
    config: Config
    files: SiteFiles
    stored: Stored | None = None
    urls: list[str] = field(default_factory=list)

    @property
    def site(self) -> Site:
        return self.stored.site if self.stored else self.config.site


def named_pages(typed: Sequence[str]) -> tuple[str, ...]:
    """With those of standard input in place of `-`."""
    data = sys.stdin.buffer.read(_MOST_INPUT + 1) if "-" in typed and sys.stdin else b""
    if len(data) > _MOST_INPUT:
        raise UsageError(f"Standard input is over {_MOST_INPUT // 2**20} MB: send the pages in parts.")
    return (*(each for each in typed if each != "-"), *pages_in(html_to_unicode("charset=utf-8", data)[1]))


def batches_of(pages: Sequence[str], given: Mapping[str, Any]) -> list[Batch]:
    """Each site's URLs; without `pages`, all of one site's. A page that is refused stops them all."""
    shared, configured = load(given)
    with open_sites(shared, configured, required=False) as stored:
        batches = [
            Batch(config, files := SiteFiles.of(config), next((each for each in stored if each.files == files), None))
            for config in configured
        ]
        if not given["url"]:
            batches += [Batch(_settings(given, each.site.url), each.files, each) for each in stored if not each.config]
        if pages and not batches:
            config = _settings(given, origin_of(page_url(unwrapped(pages[0]))))
            batches = [Batch(config, SiteFiles.of(config))]
        if not pages:
            _take_all(batches)
        for typed in pages:
            batch, url = _place(batches, typed)
            batch.urls.append(url)
    return [batch for batch in batches if batch.urls]


def _settings(given: Mapping[str, Any], url: str) -> Config:
    return load({**given, "url": url})[1][0]


def _take_all(batches: list[Batch]) -> None:
    if len(batches) > 1:
        raise UsageError(f"Choose the site with --url: {_names(batches)}")
    if batches and (stored := batches[0].stored):
        batches[0].urls += stored.past_runs.listed(live=True)
        if not batches[0].urls and stored.store.facts.get(LAST_PLAN):  # Its deploys send plans, and it has no runs.
            batches[0].urls += _live_pages(batches[0].config)
    if not (batches and batches[0].urls):
        raise UsageError("No pages are known yet: `indexwhen run` finds them, and then --all can send them.")


def _live_pages(config: Config) -> list[str]:
    with scratch() as files:
        checked(crawl(task_for(config, files)), "The site's pages could not be listed.")
        with files.open() as store:
            return [*PastRuns(store.db).listed(live=True)]


def _place(batches: list[Batch], typed: str) -> tuple[Batch, str]:
    places = [(batch, url) for batch in batches if batch.site.has_page(url := address_on(batch.site, typed))]
    if not places:
        raise UsageError(f"{typed} is on none of these sites: {_names(batches)}. Name a further site with --url.")
    # /docs/a is in the site /docs/, before it is /blog/docs/a.
    places = [
        place for place in places if typed.startswith("/") and place[0].site.has_page(place[0].site.origin + typed)
    ] or places
    if len({url for _, url in places}) > 1:
        raise UsageError(f"{typed} could be on several sites: give its whole URL, or --url.")
    batch, url = max(places, key=lambda place: len(place[0].site.folder))
    if len(url) > MAX_URL_LENGTH or "*" in typed:
        raise UsageError(f"{typed[:100]} is not one page: give an address of at most {MAX_URL_LENGTH:,} characters.")
    # A whole URL goes as it was given: after a move, the old spelling may be just what is meant.
    return batch, (batch.stored and "://" not in typed and stored_spelling(batch.stored, url)) or url


def _names(batches: list[Batch]) -> str:
    return ", ".join(batch.site.url for batch in batches)


def send(batch: Batch) -> tuple[list[str], Summary]:
    """The URLs that were queued, and how the delivery went. It waits for any run on the site."""
    urls = list(dict.fromkeys(batch.urls))

    def queue(job: Job) -> None:
        job.store.answers.submit(urls, REASON, job.clock())
        job.log.write(Event.QUEUED, urls=urls, reason=REASON)

    summary = send_outbox(Task(batch.config, files=batch.files), queue=queue)
    if set(urls).difference(summary.sent) and not (summary.dry_run or summary.warnings or summary.problems):
        summary.warnings.append(
            "A URL is not sent twice within --resend-after. The first run after that sends the rest."
        )
    return urls, summary
