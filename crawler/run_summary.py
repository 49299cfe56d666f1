"""Count a run's outcomes, and say what a person should know of them."""

from collections import Counter
from importlib.util import find_spec

from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.values.outcomes import Outcome
from indexwhen.pipelines.values.reasons import Code


class Remark(Code):
    NOTHING_TRACKED = "No pages are tracked: all {pages:,} listed URLs are skipped, such as {url} ({reason})."
    DEAD_URLS = "Dead URLs in the sitemap: {pages:,}. `indexwhen log {filters}` names them."
    SHARED_CANONICAL = "Most pages name {url} as their canonical, which must be a slip; it was ignored."
    ODD_CANONICAL = "A canonical that is no http(s) address was ignored: {url}"
    UNMATCHED_SELECTOR = "The selector {selector!r} matched nothing on the pages that were read."
    PDF_BY_BYTES = "{url} was compared by its bytes, which a rebuild can change. The `pdf` extra compares its text."
    CANNOT_VOUCH = "The run cannot vouch for {unknown:,} of {pages:,} pages, such as {url}: {reason}.{more}"


def report_findings(job: Job, browser_lack: str | None) -> None:
    seen = job.seen
    counts = job.store.pages.tally()
    job.summary.counts = dict(counts)
    _report_unknown(job, counts, browser_lack)
    _report_pdfs(job)
    if job.store.this_run.is_partial:
        return
    _report_skipped(job, counts)
    for target in sorted(seen.ignored_canonicals):
        job.warn(Remark.SHARED_CANONICAL(url=target))
    if seen.odd_canonical:
        job.warn(Remark.ODD_CANONICAL(url=seen.odd_canonical))
    for selector in sorted(seen.unmatched - seen.matched):
        job.warn(Remark.UNMATCHED_SELECTOR(selector=selector))


def _report_skipped(job: Job, counts: Counter[Outcome]) -> None:
    pages, summary = job.store.pages, job.summary
    if counts[Outcome.SKIPPED] == counts.total() and counts and not (summary.problems or summary.incidents):
        url, reason = pages.reasons(Outcome.SKIPPED, 1)[0]
        job.fail(Remark.NOTHING_TRACKED(pages=counts.total(), url=url, reason=reason))
    elif (counts[Outcome.SKIPPED] or counts[Outcome.REMOVED]) and (dead := pages.count_dead()):
        filters = " ".join(f"--outcome {each}" for each in (Outcome.SKIPPED, Outcome.REMOVED) if counts[each])
        job.warn(Remark.DEAD_URLS(pages=dead, filters=filters))


def _report_pdfs(job: Job) -> None:
    edited = (url for url, reason in job.summary.changed.items() if reason.startswith(Outcome.CHANGED))
    pdf = next((url for url in edited if url.partition("?")[0].lower().endswith(".pdf")), None)
    if pdf and not find_spec("pypdf"):
        job.warn(Remark.PDF_BY_BYTES(url=pdf))


def _report_unknown(job: Job, counts: Counter[Outcome], browser_lack: str | None) -> None:
    """An incident speaks for its own pages. But a run that could read few of them has failed as well."""
    in_incidents, unreadable = job.store.incidents.count_unknown() if counts[Outcome.UNKNOWN] else (0, 0)
    others = counts[Outcome.UNKNOWN] - in_incidents
    asked = counts.total() - counts[Outcome.SKIPPED] - counts[Outcome.POSTPONED]
    has_failed = (others + unreadable) * 2 > asked
    if not (others or has_failed):
        return
    examples = job.store.pages.reasons(Outcome.UNKNOWN, 200)
    reason = Counter(reason for _, reason in examples).most_common(1)[0][0]
    url = next(url for url, each in examples if each == reason)
    lacks = browser_lack and browser_lack not in reason
    more = f" Some are empty without JavaScript, and {browser_lack}." if lacks else ""
    message = Remark.CANNOT_VOUCH(unknown=counts[Outcome.UNKNOWN], pages=asked, url=url, reason=reason, more=more)
    (job.fail if has_failed else job.warn)(message)
