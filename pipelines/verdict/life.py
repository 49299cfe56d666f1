"""A page's life: what one visit means, given what was known."""

from collections.abc import Collection
from typing import NamedTuple

from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.addresses import target
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.values.reasons import Code, Reason
from indexwhen.pipelines.values.site import normal_url, origin_of, path_of

REDIRECTS = (301, 302, 303, 307, 308)
PERMANENT_REDIRECTS = (301, 308)


class Life(Code):
    """What one look at a page shows."""

    FIRST_SIGHT = "first sight of a page that may have been there before"
    NOT_MODIFIED = "the server says so (304)"
    READS_THE_SAME = "it reads the same"
    DIFFERS = "its fingerprint differs"
    DELISTED = "it left the sitemap but is still there"
    NEWLY_LISTED = "it is new in the sitemap"
    NO_LONGER_GONE = "it was gone, and now answers"
    NO_LONGER_REDIRECT = "it no longer redirects"
    NO_LONGER_NOINDEX = "it is no longer noindex"
    NO_LONGER_CANONICAL = "it no longer names another page as canonical"
    GONE = "it answers {status}"
    SAYS_NOT_FOUND = "it answers 200 but says that it was not found"
    REDIRECT = "it redirects to {target}"
    NOINDEX = "it is marked noindex"
    CANONICAL = "it names another page as canonical: {target}"
    SERVER_ERROR = "it answered {status}"
    ODD_STATUS = "it answered {status}, which says nothing of the page"
    REDIRECTS_TO_ITSELF = "it redirects to itself"
    WALL = "it reads like a bot wall or a maintenance page"
    EMPTY_SHELL = "it has nothing to read, even in a browser"
    SCRIPT_FAILED = "{request}"


class Step(NamedTuple):
    outcome: Outcome
    reason: Reason | str
    state: State
    target: str | None = None


def next_step(visit: Visit, ignored_canonicals: Collection[str]) -> Step:
    """`changed`, `added` and `removed` are provisional: the verdict at the end of the crawl may overrule them."""
    page = visit.page
    if problem := _why_unknown(visit):
        return Step(Outcome.UNKNOWN, problem, page.state, page.target)
    state, reason, leads_to = _observe(visit, ignored_canonicals)
    if reason:
        return Step(Outcome.REMOVED if page.state == State.LIVE else Outcome.SKIPPED, reason, state, leads_to)
    if not page.listed:
        return Step(Outcome.DELISTED, Life.DELISTED(), state, leads_to)
    if page.state != State.LIVE:
        if page.state == State.NEW and not page.announce:
            return Step(Outcome.BASELINE, Life.FIRST_SIGHT(), state, leads_to)
        return Step(Outcome.ADDED, _ARRIVALS[page.state](), state, leads_to)
    if visit.examined is None or visit.examined.fingerprint == page.fingerprint:
        return Step(Outcome.UNCHANGED, _NOT_MODIFIED if visit.status == 304 else _READS_THE_SAME, state, leads_to)
    return Step(Outcome.CHANGED, Life.DIFFERS(), state, leads_to)


_NOT_MODIFIED, _READS_THE_SAME = Life.NOT_MODIFIED(), Life.READS_THE_SAME()
_ARRIVALS = {
    State.NEW: Life.NEWLY_LISTED,
    State.GONE: Life.NO_LONGER_GONE,
    State.REDIRECT: Life.NO_LONGER_REDIRECT,
    State.NOINDEX: Life.NO_LONGER_NOINDEX,
    State.CANONICAL: Life.NO_LONGER_CANONICAL,
}


def _why_unknown(visit: Visit) -> Reason | str | None:
    examined = visit.examined
    if visit.failure:
        return visit.failure
    if visit.status in (404, 410):
        return None
    if visit.status in REDIRECTS and visit.location:
        return Life.REDIRECTS_TO_ITSELF() if _bounces(visit, visit.location) else None
    if visit.status == 304 and visit.page.conditional:
        return None
    if examined is None:
        return (Life.SERVER_ERROR if visit.status >= 500 else Life.ODD_STATUS)(status=visit.status)
    # A wall is judged before its noindex. A known page that still reads the same is no wall, whatever its words.
    if examined.like_wall and examined.fingerprint != visit.page.fingerprint:
        return Life.WALL()
    if visit.noindex or examined.noindex or _refresh_target(visit):
        return None
    if examined.like_shell:
        return Life.EMPTY_SHELL()
    if visit.missing and examined.fingerprint != visit.page.fingerprint and not examined.like_404:
        return Life.SCRIPT_FAILED(request=next(iter(visit.missing.values())))
    return examined.problem


def _bounces(visit: Visit, location: str) -> bool:
    """Back to its own address while it is listed; or, for a known page, for now and with only another query."""
    page = visit.page
    if page.state == State.LIVE and visit.status not in PERMANENT_REDIRECTS:
        return location.partition("?")[0] == page.url.partition("?")[0]
    return location == page.url and page.listed


def _observe(visit: Visit, ignored_canonicals: Collection[str]) -> tuple[State, Reason | None, str | None]:
    """The page's state, why it is not live, and where it leads."""
    page, examined = visit.page, visit.examined
    if visit.status in (404, 410):
        return State.GONE, Life.GONE(status=visit.status), None
    if leads_to := visit.location if visit.status in REDIRECTS else _refresh_target(visit):
        if page.state == State.REDIRECT and page.target and _only_stamped_anew(page.target, leads_to):
            leads_to = page.target
        return State.REDIRECT, Life.REDIRECT(target=leads_to), leads_to
    if visit.noindex or (examined and examined.noindex):
        return State.NOINDEX, Life.NOINDEX(), None
    if examined is None or (examined.quick == page.quick and not visit.canonical):
        return State.LIVE, None, page.target
    if examined.like_404 and examined.fingerprint != page.fingerprint:
        return State.GONE, Life.SAYS_NOT_FOUND(), None
    canonical = examined.canonical or visit.canonical
    other = other_canonical(page, canonical)
    if other and other not in ignored_canonicals and not (page.state == State.LIVE and other == page.target):
        return State.CANONICAL, Life.CANONICAL(target=canonical), other
    return State.LIVE, None, other


def _only_stamped_anew(old: str, new: str) -> bool:
    """A redirect that hands out a session id would otherwise make a new page on every run."""
    return old != new and old.partition("?")[0] == new.partition("?")[0] and target(old, old) == target(old, new)


def _refresh_target(visit: Visit) -> str | None:
    url = normal_url(visit.examined.refresh) if visit.examined and visit.examined.refresh else None
    return url if url != visit.page.url else None


def other_canonical(page: Page, canonical: str | None) -> str | None:
    """The other page that is named; or the other origin, if the path is the page's own."""
    url = normal_url(canonical) if canonical else None
    if url is None or url == page.url or target(page.url, url) == target(page.url, page.url):
        return None
    return origin_of(url) if target(url, path_of(url)) == target(page.url, page.url) else url
