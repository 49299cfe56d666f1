"""Set a visit aside for the verdict."""

from pipelines.items import Visit
from pipelines.job import Job
from pipelines.outcomes import State
from pipelines.store.candidates import Candidate
from pipelines.store.pages import Version
from pipelines.verdict.life import PERMANENT_REDIRECTS, Step
from pipelines.verdict.profile import digest


def version_of(visit: Visit) -> Version:
    assert visit.sight
    return Version(visit.sight.fingerprint, visit.sight.quick, visit.sight.checksum, visit.etag, visit.modified)


def stage(job: Job, visit: Visit, step: Step) -> None:
    page, sight = visit.page, visit.sight
    version = version_of(visit) if step.state == State.LIVE else Version(None, None, None, None, None)
    likeness = sight.likeness if sight and step.state != State.REDIRECT else None
    if visit.location and visit.status not in PERMANENT_REDIRECTS:  # Such as every page, to a login form.
        likeness = digest(visit.location.partition("?")[0])
    candidate = Candidate(page.id, page.url, *step, version.fingerprint, likeness)
    job.store.candidates.put(candidate, version, sight.source if sight else b"")
