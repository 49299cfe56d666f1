"""Set a visit aside for the verdict."""

from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.candidates import Candidate
from indexwhen.pipelines.store.pages import Version
from indexwhen.pipelines.values.outcomes import State
from indexwhen.pipelines.verdict.evidence import digest
from indexwhen.pipelines.verdict.life import PERMANENT_REDIRECTS, Step


def version_of(visit: Visit) -> Version:
    assert visit.examined
    return Version(
        visit.examined.fingerprint, visit.examined.quick, visit.examined.checksum, visit.etag, visit.modified
    )


def stage(job: Job, visit: Visit, step: Step) -> None:
    page, examined = visit.page, visit.examined
    version = version_of(visit) if step.state == State.LIVE and examined else Version(None, None, None, None, None)
    likeness = examined.likeness if examined and step.state != State.REDIRECT else None
    if visit.location and visit.status not in PERMANENT_REDIRECTS:  # Such as every page, to a login form.
        likeness = digest(visit.location.partition("?")[0])
    candidate = Candidate(page.id, page.url, *step, version.fingerprint, likeness)
    job.store.candidates.put(candidate, version, examined.source if examined else b"", visit.status)
    if job.sample.profile:
        job.store.candidates.prepare(page.id, examined.comparison if examined else b"")
