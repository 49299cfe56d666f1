"""Past runs, verdicts and submissions, filtered."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from indexwhen.cli.output import counted
from indexwhen.config.locations import unwrapped
from indexwhen.explain.page_lookup import places
from indexwhen.explain.sites import Stored
from indexwhen.explain.words import tally
from indexwhen.pipelines.store.rows import PastVerdict, Post, Run, Span
from indexwhen.pipelines.values.site import check_pattern, page_url


@dataclass(frozen=True)
class Log:
    """Each list has the latest first."""

    site: str
    runs: list[Run]
    verdicts: list[PastVerdict]
    submissions: list[Post]
    more: bool  # Whether the limit left some out.


class LogLine(NamedTuple):
    at: datetime
    kind: str  # run, message (of a run), verdict or submission
    outcome: str
    url: str | None
    code: str | None
    reason: str
    fate: str | None = None  # Of a change.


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
    past_runs, everything = stored.past_runs, not (outcomes or page)
    runs = past_runs.runs(span, limit + 1) if everything else []
    posts = past_runs.posts(span, limit + 1) if everything else []
    verdicts = past_runs.verdicts(span, limit + 1, outcomes, **page)
    more = max(len(runs), len(posts), len(verdicts)) > limit
    if len(runs) > limit:  # Nothing is shown without its run.
        start = runs[limit - 1].started
        verdicts, posts = [each for each in verdicts if each.at >= start], [each for each in posts if each.at >= start]
    return Log(stored.site.url, runs[:limit], verdicts[:limit], posts[:limit], more)


def lines_of(log: Log) -> list[LogLine]:
    """As the terminal and CSV list them: the latest last."""
    lines = []
    for run in reversed(log.runs):
        held = f", {run.held:,} held" if run.held else ""
        deploy = f"; deploy {run.deploy}" if run.deploy else ""
        text = f"run {run.id}: {run.result}{tally(run.counts, ', with ')}; {run.sent:,} sent{held}{deploy}"
        lines.append(LogLine(run.started, "run", run.result, None, None, text))
        for kind, messages in (("warning", run.warnings), ("problem", run.problems)):
            lines += [LogLine(run.started, "message", kind, None, run.codes.get(each), each) for each in messages]
    for each in reversed(log.verdicts):
        lines.append(LogLine(each.at, "verdict", each.outcome, each.url, each.code, each.reason, each.fate))
    for post in reversed(log.submissions):
        what = f"{counted(post.urls, 'URL')} to {post.endpoint}{'' if post.run else ', outside a run'}"
        text = f"{what}: {post.status or 'no answer'} {post.reply}".rstrip()
        lines.append(LogLine(post.at, "submission", "sent" if post.accepted else "not sent", None, None, text))
    return sorted(lines, key=lambda line: line.at)
