"""Count a run's outcomes, and say what a person should know of them."""

from collections import Counter
from importlib.util import find_spec

from indexwhen.pipelines.compare import ComparePipeline
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import Outcome


def report_findings(job: Job, compare: ComparePipeline, browser_lack: str | None) -> None:
    pages = job.store.pages
    counts = pages.tally()
    job.summary.counts = dict(counts)
    _report_unknown(job, counts, browser_lack)
    if counts[Outcome.SKIPPED] == counts.total() and counts and not job.summary.problems:
        url, reason = pages.reasons(Outcome.SKIPPED, 1)[0]
        job.fail(f"No pages are tracked: all {counts.total():,} listed URLs are skipped, such as {url} ({reason}).")
    elif (counts[Outcome.SKIPPED] or counts[Outcome.REMOVED]) and (dead := pages.count_dead()):
        filters = " ".join(f"--outcome {each}" for each in (Outcome.SKIPPED, Outcome.REMOVED) if counts[each])
        job.warn(f"Dead URLs in the sitemap: {dead:,}. `indexwhen log {filters}` names them.")
    _report_pdfs(job)
    for slip in sorted(compare.ignored_canonicals):
        job.warn(f"Most pages name {slip} as their canonical, which must be a slip; it was ignored.")
    if compare.odd_canonical:
        job.warn(f"A canonical that is no http(s) address was ignored: {compare.odd_canonical}")
    for selector in sorted(compare.unmatched - compare.matched):
        job.warn(f"The selector {selector!r} matched nothing on the pages that were read.")


def _report_pdfs(job: Job) -> None:
    edited = (url for url, reason in job.summary.changed.items() if reason.startswith(Outcome.CHANGED))
    pdf = next((url for url in edited if url.partition("?")[0].lower().endswith(".pdf")), None)
    if pdf and not find_spec("pypdf"):
        job.warn(f"{pdf} was compared by its bytes, which a rebuild can change. The `pdf` extra compares its text.")


def _report_unknown(job: Job, counts: Counter[Outcome], browser_lack: str | None) -> None:
    unknown = counts[Outcome.UNKNOWN]
    if not unknown:
        return
    examples = job.store.pages.reasons(Outcome.UNKNOWN, 200)
    reason = Counter(reason for _, reason in examples).most_common(1)[0][0]
    url = next(url for url, each in examples if each == reason)
    asked = counts.total() - counts[Outcome.SKIPPED] - counts[Outcome.POSTPONED]
    message = f"The run cannot vouch for {unknown:,} of {asked:,} pages, such as {url}: {reason}."
    if browser_lack and browser_lack not in reason:
        message += f" Some are empty without JavaScript, and {browser_lack}."
    (job.fail if unknown * 2 > asked else job.warn)(message)
