"""The unit of the verdict: edits that share a place in the template and a shape, across pages and runs."""

from dataclasses import dataclass

from indexwhen.pipelines.reasons import Reason


@dataclass(frozen=True)
class Cause:
    """One cause, as one page shows it."""

    id: str  # Eight hexadecimal digits, the same on every page and in every run.
    headline: str  # In a reader's terms, and true of all its pages: "the byline's date format changed".
    place: str
    old: str
    new: str
    excuse: Reason | None = None  # Why it does not count.
    evidence: str = ""  # What the site showed for that: "it changed alike on 212 of 230 pages".
    is_broad: bool = False  # Unlike edits that share only their place, or money. No standing answer may drop them.
