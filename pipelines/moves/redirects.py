"""What a former address answers, as one word."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from indexwhen.pipelines.values.reasons import Code
from indexwhen.pipelines.values.site import Site
from indexwhen.pipelines.verdict.life import PERMANENT_REDIRECTS, REDIRECTS

Ask = Callable[[str], Awaitable[tuple[int, str | None]]]  # An address's status, or 0 for none; and where it leads.

_MOST_HOPS = 10  # Googlebot follows no more.


class Answer(Code):
    GOOD = "a good redirect"
    CHAIN = "a chain of redirects"
    TEMPORARY = "a temporary redirect"
    LOOP = "a loop of redirects"
    HOME = "a redirect to the home page"
    NOTHING = "nothing"
    PAGE = "a page again"
    UNKNOWN = "no clear answer"


ARRIVING = (Answer.GOOD, Answer.CHAIN, Answer.TEMPORARY)
BROKEN = (Answer.LOOP, Answer.HOME, Answer.NOTHING)


class Trace(NamedTuple):
    answer: Answer
    status: int | None = None  # The last on the way.
    leads_to: str | None = None

    def __str__(self) -> str:
        return f"{self.answer.value} ({self.status})" if self.answer == Answer.NOTHING else self.answer.value


async def trace(address: str, site: Site, ask: Ask) -> Trace:
    """Redirects are followed within the site. Another site is taken to have the page."""
    passed, url, is_permanent = [address], address, True
    status, onward = await ask(url)
    while status in REDIRECTS and onward:
        if onward in passed or len(passed) > _MOST_HOPS:
            return Trace(Answer.LOOP, status, onward)
        passed.append(url := onward)
        is_permanent &= status in PERMANENT_REDIRECTS
        status, onward = await ask(url) if site.has_host(url) else (200, None)
    leads_to = url if len(passed) > 1 else None
    if status in (404, 410):
        return Trace(Answer.NOTHING, status, leads_to)
    if status != 200 or leads_to is None:
        return Trace(Answer.PAGE if status == 200 else Answer.UNKNOWN, status or None, leads_to)
    if site.is_key_page(url.partition("?")[0], ()) and not site.is_key_page(address.partition("?")[0], ()):
        return Trace(Answer.HOME, status, url)
    answer = Answer.TEMPORARY if not is_permanent else Answer.CHAIN if len(passed) > 2 else Answer.GOOD
    return Trace(answer, status, url)
