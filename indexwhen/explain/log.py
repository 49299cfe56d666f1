"""Past runs, verdicts and submissions, filtered."""

from collections.abc import Collection
from dataclasses import dataclass

from indexwhen.config.locations import unwrapped
from indexwhen.explain.finding import places
from indexwhen.explain.sites import Stored
from indexwhen.pipelines.site import check_pattern, page_url
from indexwhen.pipelines.store.journal import Post, Run, Span, Verdict


@dataclass(frozen=True)
class Log:
    """Each list has the latest first."""

    site: str
    runs: list[Run]
    verdicts: list[Verdict]
    submissions: list[Post]
    more: bool  # Whether the limit left some out.


def logs_of(sites: list[Stored], span: Span, outcomes: Collection[str], page: str | None, limit: int) -> list[Log]:
    if page is None:
        return [_log(each, span, outcomes, limit) for each in sites]
    if "*" not in page:
        return [_log(each, span, outcomes, limit, url=url) for each, url in places(sites, page)]
    pattern = unwrapped(page)
    if not pattern.startswith(("/", "*")):
        pattern = page_url(pattern)
        sites = [each for each in sites if each.site.has_host(pattern)]
    return [_log(each, span, outcomes, limit, pattern=check_pattern(pattern)) for each in sites]


def _log(stored: Stored, span: Span, outcomes: Collection[str], limit: int, **page: str) -> Log:
    journal, everything = stored.journal, not (outcomes or page)
    runs = journal.runs(span, limit + 1) if everything else []
    posts = journal.posts(span, limit + 1) if everything else []
    verdicts = journal.verdicts(span, limit + 1, outcomes, **page)
    more = max(len(runs), len(posts), len(verdicts)) > limit
    if len(runs) > limit:  # Nothing is shown without its run.
        start = runs[limit - 1].started
        verdicts, posts = [each for each in verdicts if each.at >= start], [each for each in posts if each.at >= start]
    return Log(stored.site.url, runs[:limit], verdicts[:limit], posts[:limit], more)
