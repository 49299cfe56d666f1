"""A change to a page, and what became of it."""

from dataclasses import dataclass
from datetime import datetime

from indexwhen.explain.diff import Edit, edits_of
from indexwhen.pipelines.store.journal import Journal, Span


@dataclass(frozen=True)
class Change:
    url: str
    at: datetime
    outcome: str
    reason: str
    fate: str  # sent, waiting, held or discarded
    edits: list[Edit]
    ignored: list[Edit]


def latest_changes(journal: Journal, span: Span, most: int, url: str = "") -> list[Change]:
    changes = []
    for verdict, stored in journal.changes(span, most, url):
        edits = edits_of(stored)
        own, ignored = [each for each in edits if not each.ignored], [each for each in edits if each.ignored]
        fate = _fate(journal, verdict.url, verdict.at)
        changes.append(Change(verdict.url, verdict.at, verdict.outcome, verdict.reason, fate, own, ignored))
    return changes


def _fate(journal: Journal, url: str, at: datetime) -> str:
    """A URL leaves the outbox only by being sent or discarded."""
    if (delivery := journal.delivery(url)) and delivery.at >= at:
        return "sent"
    if queued := journal.queued(url):
        return "held" if queued.held else "waiting"
    return "discarded"
