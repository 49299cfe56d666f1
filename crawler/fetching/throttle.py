"""Obey a site that asks for fewer requests, and give up on one that stops answering."""

import asyncio
from collections.abc import Callable
from math import inf
from time import monotonic, time

from scrapy.http import Response

from indexwhen.crawler.fetching import replies
from indexwhen.crawler.fetching.failures import Failure, FetchError, TooLate
from indexwhen.crawler.fetching.pace import Pace
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import Site

LONGEST_PAUSE = 120  # Seconds. A site that asks for more ends the crawl, and the next run waits out the rest.
LONGEST_BAN = 86_400  # Anything longer is a mistake, such as a time stamp in the place of a duration,
_MISTAKEN_BAN = 3600  # and stands for this.
_GIVE_UP_AFTER = 20  # Signs of overload in a row.


class Throttle:
    def __init__(self, site: Site, most: int, deadline: float) -> None:
        self.halted: Reason | None = None  # Why nothing more is asked of the site.
        self.not_before = 0.0
        self._site, self._pace, self._deadline = site, Pace(most), deadline
        self._overloads = 0

    def resume(self) -> None:
        """Try again after giving up, unless the site has named a time."""
        if not self.not_before:
            self.halted, self._overloads = None, 0

    async def enter(self, is_over: Callable[[], bool]) -> float:
        """Wait for a turn, and return the time at which it began."""
        began = await self._pace.enter()
        refusal = TooLate() if is_over() else self.halted and FetchError(self.halted)
        if refusal:
            self._pace.leave(-inf)  # It tells nothing of the site's speed.
            raise refusal
        return began

    async def wait_out_pause(self, url: str) -> None:
        if self._site.has_host(url):
            await asyncio.sleep(max(0, self._pace.resume_at - monotonic()))
            if self.not_before and self.halted:
                raise FetchError(self.halted)

    def answered(self, began: float | None, response: Response) -> None:
        overloaded = unavailable = False
        if response.status in (429, 503) and (began is not None or self._site.has_host(response.url)):
            wait = replies.wait_asked(response)
            overloaded, unavailable = self._obey(response, wait), wait is not None
        if began is not None:
            self._count(overloaded or unavailable)
            self._pace.leave(began, overloaded=overloaded)

    def failed(self, began: float, *, overloaded: bool) -> None:
        self._count(overloaded)
        self._pace.leave(began, overloaded=overloaded)

    def _count(self, is_overload: bool) -> None:
        self._overloads = self._overloads + 1 if is_overload else 0
        if self._overloads >= _GIVE_UP_AFTER:
            self.halted = self.halted or Failure.SITE_OVERLOADED()

    def _obey(self, response: Response, wait: float | None) -> bool:
        """Slow down as asked. False if the reply is about one page, and not about the load."""
        longest = min(LONGEST_PAUSE, max(1, self._deadline - time()))
        if replies.is_challenge(response) or (response.status == 503 and (wait is None or wait > longest)):
            return False
        if wait is not None and wait > longest:
            self.not_before = max(self.not_before, time() + (wait if wait <= LONGEST_BAN else _MISTAKEN_BAN))
            self.halted = Failure.SITE_ASKED_PAUSE(seconds=wait)
        else:
            self._pace.pause(1 if wait is None else wait)
        return True
