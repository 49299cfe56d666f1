"""On a site with a sitemap, note the addresses that a page has come to link to and that the sitemap lacks."""

from collections.abc import Sequence

from indexwhen.pipelines.reading.page import read_only_links
from indexwhen.pipelines.review.examining import unpack
from indexwhen.pipelines.running.job import Job


def note_unlisted(job: Job, page: int, url: str, links: Sequence[str], *, is_new_page: bool = False) -> None:
    """No links are kept for such a site. The accepted source tells which are new, on the few pages where that matters."""
    store = job.store
    if unknown := store.unlisted.unknown([each for each in links if job.site.has_page(each)]):
        source = store.pages.source(page)
        old = set(read_only_links(url, unpack(source)) if source else () if is_new_page else unknown)
        store.unlisted.add(((each, each not in old) for each in unknown), url, job.started)
