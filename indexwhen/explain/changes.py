"""A change to a page, and what became of it."""

from dataclasses import dataclass
from datetime import datetime

from indexwhen.explain.edit_marks import MarkedEdit, edits_of
from indexwhen.pipelines.store.past_runs import PastRuns
from indexwhen.pipelines.store.rows import ALWAYS, PastVerdict, Span

_EDITS = 5
_WITHHELD = 3


@dataclass(frozen=True)
class PastChange:
    url: str
    at: datetime
    outcome: str
    reason: str
    code: str | None
    deploy: str | None
    fate: str | None  # None in the ledger of `stamp`.
    fated_at: datetime | None
    fated_by: str | None
    edits: list[MarkedEdit]
    ignored: list[MarkedEdit]


def last_change(past_runs: PastRuns, url: str) -> PastChange | None:
    return next((_change(*row) for row in past_runs.changes(ALWAYS, 1, url)), None)


def latest_changes(
    past_runs: PastRuns, span: Span, most: int, depth: int = 0, *, is_past: bool = False
) -> list[PastChange]:
    """A wave that is held or discarded gets only a few examples, so that it buries nothing."""
    rows = past_runs.changes(span, most, withheld=False, depth=depth, is_past=is_past)
    rows += past_runs.changes(span, min(most - len(rows), _WITHHELD), withheld=True, depth=depth, is_past=is_past)
    return [_change(*row, _EDITS) for row in sorted(rows, key=lambda row: row[0].at, reverse=True)]


def _change(verdict: PastVerdict, stored: str | None, most: int | None = None) -> PastChange:
    edits = edits_of(stored, most)
    own, ignored = [each for each in edits if not each.ignored], [each for each in edits if each.ignored]
    return PastChange(**vars(verdict), edits=own, ignored=ignored)
