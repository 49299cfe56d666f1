"""The files of a listing that could not be read, and what may be inferred without them.

When a file first fails, nothing is inferred about any page that the listing lacks. Once it has failed twice in a row,
only its own pages are in doubt. A file that is plainly missing, and on which no page depends, casts no doubt at all.
"""

from collections.abc import Iterator
from typing import NamedTuple

from indexwhen.crawler.sitemaps.codes import Listed
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.sitemap_readings import SitemapReading, SitemapReadings
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import folded


class Gap(NamedTuple):
    url: str
    reason: Reason
    is_missing: bool
    is_lasting: bool


class Gaps:
    def __init__(self, job: Job, readings: SitemapReadings) -> None:
        self.job, self.readings = job, readings
        self.found: list[Gap] = []

    def add(self, url: str, reason: Reason, *, is_missing: bool = False) -> None:
        reading = self.readings.get(folded(url))
        self.found.append(Gap(url, reason, is_missing, reading.failed))
        self.readings.save(reading._replace(failed=True))

    def weigh(self, listing: int, read: set[int]) -> bool:
        """Report each gap. True if the pages that the listing lacks, and that are in no doubt, have left it."""
        kept, shows_departures = set(read), True
        for gap in self.found:
            behind = list(self._behind(folded(gap.url), set()))
            kept.update(each.id for each in behind)
            in_doubt = [each for each in behind if self.readings.has_unlisted_pages(each.id, listing)]
            if gap.is_missing and not in_doubt and (gap.is_lasting or behind[0].contents):
                self.job.warn(Listed.SITEMAP_MISSING(url=gap.url, why=gap.reason.data["why"]))
                continue
            self.report(gap.reason)
            shows_departures &= gap.is_lasting
            for reading in in_doubt:
                self.readings.set_pages_aside(reading.id, listing)
        if shows_departures:
            self.readings.forget_all_but(kept)
        return shows_departures

    def report(self, reason: Reason) -> None:
        self.job.summary.complete = False
        self.job.fail(reason)

    def _behind(self, url: str, seen: set[str]) -> Iterator[SitemapReading]:
        """The file's last reading, and those of all that it named."""
        if url not in seen and (reading := self.readings.find(url)):
            seen.add(url)
            yield reading
            for child in reading.contents.children if reading.contents else ():
                yield from self._behind(folded(child), seen)
