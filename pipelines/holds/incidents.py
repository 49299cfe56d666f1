"""An incident: pages that the sitemap still lists, and that turn away from search engines in one and the same way."""

from hashlib import sha256
from itertools import islice
from typing import Any

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.reading.thresholds import INCIDENT
from indexwhen.pipelines.reasons import Code
from indexwhen.pipelines.site import path_of
from indexwhen.pipelines.store.incidents import Incident

GRACE = 3 * DAY  # What lasts this long is taken as meant.

_EXAMPLES = 3


class Trouble(Code):
    """The kinds of incident, as what their pages do."""

    NOINDEX = "turned noindex"
    GONE = "turned 404 or 410"
    REDIRECT = "turned into a redirect"
    CANONICAL = "named another address as canonical"
    FAILING = "began to answer with a server error"
    DISALLOWED = "became disallowed by robots.txt"
    NOTICE = "turned blank, or into one and the same notice"


class Waiting(Code):
    INCIDENT = "which may be an accident"
    BEHIND_INCIDENT = "pages lead to it by what may be an accident"
    BACK = "it is back, after engines were told that it had gone"


def wording(incident: Incident) -> str:
    """Such as: 45 listed pages turned noindex: /a (it is marked noindex), /b and /c."""
    first, *others = (path_of(url) for url in incident.examples)
    pages = f"{incident.pages:,} listed {'page' if incident.pages == 1 else 'pages'}"
    more = ["…"] if incident.pages > len(incident.examples) else []
    return (
        f"{pages} {Trouble[incident.kind.upper()].value}: {', '.join([f'{first} ({incident.reason})', *others, *more])}"
    )


class IncidentWatch:
    """`judge` comes before the run's commit, and `record` is part of it."""

    def __init__(self, job: Job) -> None:
        self.job, self.store = job, job.store.incidents
        self.incidents = {each.kind: each for each in self.store.open()}
        self._over: set[str] = set()  # The few pages that are left of these are dealt with as any others are.

    def starting(self) -> list[Trouble]:
        """The troubles that this run has seen, and that make a new incident."""
        self.job.store.pages.flush()
        self.store.gather(self.job.started - GRACE)
        return [each for each in Trouble if each.id not in self.incidents and self._is_incident(each)]

    def _is_incident(self, trouble: Trouble) -> bool:
        pages = [*islice(self.store.troubled(trouble.id), INCIDENT)]
        return len(pages) == INCIDENT or any(map(self.job.is_key_page, pages))

    def judge(self) -> None:
        job = self.job
        for trouble in self.starting():
            name = sha256(f"{job.site.url} {trouble.id} {job.run} {job.started}".encode()).hexdigest()[:8]
            self.incidents[trouble.id] = Incident(name, trouble.id, job.started)
        self._over = {kind for kind in self.incidents if not self._is_incident(Trouble[kind.upper()])}
        for incident in (each for each in self.incidents.values() if each.kind not in self._over):
            self.store.assign(incident, *self._fates(incident))
        self.store.apply(Waiting.INCIDENT(), Waiting.BEHIND_INCIDENT(), Waiting.BACK())

    def _fates(self, incident: Incident) -> tuple[str, str]:
        if not self.job.policy.hold:
            return "sent", "watched"
        return ("sent", "sent") if self._is_taken_as_meant(incident) else ("held", "held")

    def is_due(self) -> bool:
        """Whether an incident is old enough for a whole run to end it."""
        return any(self.job.started - each.started >= GRACE for each in self.incidents.values())

    def _is_taken_as_meant(self, incident: Incident) -> bool:
        return self.job.started - incident.started >= GRACE and not self.job.store.turn.is_partial

    def record(self) -> list[dict[str, Any]]:
        """What each incident did in this run."""
        return [self._record(each) for each in self.incidents.values()]

    def _record(self, before: Incident) -> dict[str, Any]:
        now = self.store.as_it_stands(before._replace(started=min(before.started, self.job.started)), _EXAMPLES)
        if not now.pages or now.kind in self._over:
            self.store.end(before, "recovered")
            return _news(before, "ended", f"The incident is over, in which {wording(before)}.", "recovered")
        self.store.save(now)
        if self._is_taken_as_meant(now):
            self.store.end(now, "expired")
            return _news(now, "ended", f"After three days, it is taken as meant that {wording(now)}.", "expired")
        state = "lasting" if now.pages == before.pages else "changed" if before.pages else "started"
        return _news(now, state, f"{wording(now)}.")


def _news(incident: Incident, state: str, message: str, ending: str | None = None) -> dict[str, Any]:
    facts = {name: getattr(incident, name) for name in ("id", "kind", "pages", "examples")}
    return facts | {"state": state, "ending": ending, "message": message}
