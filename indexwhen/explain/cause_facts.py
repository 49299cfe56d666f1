"""Causes and incidents, as people are shown them."""

from dataclasses import dataclass
from datetime import datetime

from indexwhen.explain.changes import last_change
from indexwhen.explain.edit_marks import Piece, word_diff
from indexwhen.pipelines.deciding import incidents
from indexwhen.pipelines.deciding.values import Trouble
from indexwhen.pipelines.store.past_causes import CauseRow, PastIncident
from indexwhen.pipelines.store.past_runs import PastRuns
from indexwhen.pipelines.store.rows import moment
from indexwhen.pipelines.values.site import path_of

ENDINGS = {
    "recovered": "Its pages came back, or left the sitemap",
    "approved": "It was approved as meant, so its pages were released to be sent",
    "discarded": "It was discarded, so its pages were not sent",
    "expired": "After three days it was taken as meant, so its pages were released to be sent",
}


@dataclass(frozen=True)
class ShownCause:
    id: str
    state: str  # held, ignored or discarded
    headline: str
    pages: int
    place: str
    example: str
    diff: list[Piece]
    excuse: str | None
    evidence: str
    is_broad: bool
    first_seen: datetime
    seen: datetime
    answer: str | None  # If it is remembered.


def shown(past_runs: PastRuns, rows: list[CauseRow]) -> list[ShownCause]:
    return [
        ShownCause(
            *row[:4],
            row.place,
            row.url,
            word_diff(row.old, row.new) if row.place else _last_edit(past_runs, row.url),
            row.excuse if row.excuse != row.headline else None,
            row.evidence,
            bool(row.is_broad),
            moment(row.first_seen),
            moment(row.seen),
            row.answer,
        )
        for row in rows
    ]


def _last_edit(past_runs: PastRuns, url: str) -> list[Piece]:
    """A cause of unlike edits has no place or words of its own, but its example has."""
    change = last_change(past_runs, url)
    return change.edits[0].diff if change and change.edits else []


def headline(incident: PastIncident) -> str:
    """Once it is over, it is as large as it got."""
    pages = incident.most_pages if incident.ended else incident.pages
    return incidents.headline(incident.kind, pages, is_exact=incident.is_exact)


def with_examples(incident: PastIncident) -> str:
    paths = [path_of(url) for url in incident.examples]
    named = ", ".join([f"{paths[0]} ({incident.reason})", *paths[1:]])
    return f"{headline(incident)}{', such as' if incident.pages > len(paths) else ':'} {named}"


def how_to_answer(name: str) -> str:
    return f"`indexwhen approve --cause {name}` sends them, and `indexwhen discard --cause {name}` drops them."


def incident_advice(incident: PastIncident) -> str:
    if not incident.held:
        return "Nothing is held for it."
    if incident.kind == Trouble.MOVED.id:
        return f"Nothing is checked or sent meanwhile. Mend the redirect; or, if the site has moved, `indexwhen approve --cause {incident.id}`."
    return f"Engines have not been told. Mend the site; or, if it is meant, `indexwhen approve --cause {incident.id}`."
