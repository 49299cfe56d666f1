"""The words that the log, the store and the docs share."""

from enum import StrEnum


class Outcome(StrEnum):
    """How one URL ended one run."""

    BASELINE = "baseline"
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"
    UNCHANGED = "unchanged"
    TEMPLATE = "template"
    VOLATILE = "volatile"
    DELISTED = "delisted"
    SKIPPED = "skipped"
    UNKNOWN = "unknown"
    POSTPONED = "postponed"


SENT_OUTCOMES = (Outcome.ADDED, Outcome.CHANGED, Outcome.REMOVED)
SUBMITTED = "submitted"  # In place of an outcome, for a URL that a person sends by hand.

# What a page tells search engines, besides its text.
SIGNALS = ("status", "robots", "canonical", "title", "description", "hreflang", "structured_data")
UNREAD_SIGNALS = ("hreflang", "structured_data")  # Neither the verdict nor the fingerprint weighs these.


class State(StrEnum):
    """What a URL was when it last gave a clear answer."""

    NEW = "new"
    LIVE = "live"
    GONE = "gone"
    REDIRECT = "redirect"
    NOINDEX = "noindex"
    CANONICAL = "canonical"


class Fate(StrEnum):
    """What became of a change."""

    WAITING = "waiting"
    HELD = "held"
    SENT = "sent"
    DISCARDED = "discarded"
    IGNORED = "ignored"
    REPLACED = "replaced"  # By a later change of its page.
    UNDONE = "undone"  # The page went back first.


class Decider(StrEnum):
    """What gave a change its fate."""

    RUN = "run"
    COMMAND = "command"
    CONSOLE = "console"
    PIPELINE = "pipeline"
    TIME = "time"


class Event(StrEnum):
    """The names of the audit log's lines."""

    RUN_STARTED = "run_started"
    VERDICT = "verdict"
    SITE_WIDE = "site_wide"
    HELD = "held"
    APPROVED = "approved"
    DISCARDED = "discarded"
    WITHDRAWN = "withdrawn"
    MOVED = "moved"
    INCIDENT = "incident"
    DROPPED = "dropped"
    QUEUED = "queued"
    SUBMISSION = "submission"
    ON_CHANGE = "on_change"
    RESUBMITTED = "resubmitted"
    WARNING = "warning"
    PROBLEM = "problem"
    RUN_FINISHED = "run_finished"
    TRIGGERED = "triggered"
