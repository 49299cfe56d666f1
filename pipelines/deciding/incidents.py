"""An incident: pages that the sitemap still lists, and that turn away from search engines in one and the same way."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any, NamedTuple

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.deciding.values import Incident, Trouble
from indexwhen.pipelines.reading.thresholds import INCIDENT, PAIR
from indexwhen.pipelines.values.site import path_of

GRACE = 3 * DAY  # What lasts this long is taken as meant, and what is closer in time may be one accident.


class Tally(NamedTuple):
    """The pages that have one trouble."""

    now: int = 0  # That this run found, and that nobody has answered for.
    lately: int = 0  # That recent runs found and sent, a few at a time.
    has_key_page: bool = False

    def is_accident(self, known: int) -> bool:
        """Of a site with so many live pages."""
        pages = self.now + self.lately
        is_many = pages >= INCIDENT or (pages >= PAIR and pages * 2 > known + self.lately)
        return self.now > 0 and (is_many or self.has_key_page)


def with_new(
    incidents: Iterable[Incident], tallies: Mapping[str, Tally], known: int, now: float, seed: str
) -> dict[str, Incident]:
    """The open incidents and those that start now, by kind."""
    starting = {
        kind: Incident(sha256(f"{seed} {kind} {now}".encode()).hexdigest()[:8], kind, now)
        for kind, tally in tallies.items()
        if tally.is_accident(known)
    }
    return starting | {each.kind: each for each in incidents}


def headline(kind: str, pages: int, *, is_exact: bool) -> str:
    """Such as: 45 listed pages turned noindex."""
    size = f"{'' if is_exact else 'at least '}{pages:,} listed {'page' if pages == 1 else 'pages'}"
    return f"{size} {Trouble[kind.upper()].value}"


def wording(incident: Incident) -> str:
    """With its examples: /a (it is marked noindex), /b, /c, …"""
    first, *others = (path_of(url) for url in incident.examples)
    more = ["…"] if incident.pages > len(incident.examples) else []
    examples = ", ".join([f"{first} ({incident.reason})", *others, *more])
    return f"{headline(incident.kind, incident.pages, is_exact=incident.is_exact)}: {examples}"


def news_of(before: Incident, now: Incident, *, has_expired: bool) -> dict[str, Any]:
    """What an incident did in a run, for its summary and log. It lasts until its last page is mended or answered."""
    shown, ending = now, None
    if not now.pages:
        shown, ending, message = before, "recovered", f"The incident is over. It was that {wording(before)}."
    elif has_expired:
        ending, message = "expired", f"After three days, it is taken as meant that {wording(now)}."
    else:
        message = f"{wording(now)[0].upper()}{wording(now)[1:]}."
    is_same = (now.pages, now.is_exact) == (before.pages, before.is_exact)
    state = "ended" if ending else "lasting" if is_same else "changed" if before.pages else "started"
    facts = {name: getattr(shown, name) for name in ("id", "kind", "pages", "examples")}
    return facts | {"exact": shown.is_exact, "state": state, "ending": ending, "message": message}
