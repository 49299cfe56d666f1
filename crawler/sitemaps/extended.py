"""Set aside the sitemaps that say more of their pages than a date. They are parsed for that only on demand."""

from indexwhen.crawler.sitemaps.compression import expand
from indexwhen.pipelines.review.examining import pack
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.extended import ExtendedSitemaps

_SIGNS = (b"hreflang", b"sitemap-image", b"sitemap-video", b"<image:", b"<video:")


def keep_extended(job: Job, url: str, body: bytes) -> None:
    data = expand(body).data
    packed = pack(data) if any(sign in data for sign in _SIGNS) else None
    ExtendedSitemaps(job.store.db).keep(url, packed)
