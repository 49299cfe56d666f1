"""A change to a page, and what became of it."""

from dataclasses import dataclass
from datetime import datetime

from indexwhen.explain.edit_marks import MarkedEdit, edits_of
from indexwhen.pipelines.store.journal import Journal
from indexwhen.pipelines.store.records import Span


@dataclass(frozen=True)
class PastChange:
    url: str
    at: datetime
    outcome: str
    reason: str
    code: str | None
    deploy: str | None
    fate: str  # sent, waiting, held or discarded
    edits: list[MarkedEdit]
    ignored: list[MarkedEdit]


def latest_changes(
    journal: Journal, span: Span, most: int, url: str = "", *, withheld: bool | None = None
) -> list[PastChange]:
    changes = []
    for verdict, stored in journal.changes(span, most, url, withheld=withheld):
        edits = edits_of(stored)
        own, ignored = [each for each in edits if not each.ignored], [each for each in edits if each.ignored]
        fate = _fate(journal, verdict.url, verdict.at)
        changes.append(PastChange(**vars(verdict), fate=fate, edits=own, ignored=ignored))
    return changes


def _fate(journal: Journal, url: str, at: datetime) -> str:
    """A URL leaves the outbox only by being sent or discarded."""
    if (delivery := journal.delivery(url)) and delivery.at >= at:
        return "sent"
    if queued := journal.queued(url):
        return "held" if queued.held else "waiting"
    return "discarded"
