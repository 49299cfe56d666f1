"""Decide by cause which of a run's changes go out, which are ignored and which wait for a person."""

from hashlib import sha256

from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import SENT_OUTCOMES, Outcome, State
from indexwhen.pipelines.reasons import Code
from indexwhen.pipelines.verdict.wording import Cause

SHARED = 10  # In a wave, the same edit on this many pages is part of it, and not each page's own.

_STATES = {"status": (State.GONE, State.REDIRECT), "robots": (State.NOINDEX,), "canonical": (State.CANONICAL,)}
_READ = ("title", "description")  # The verdict weighs these as it does the text.
_UNREAD = ("hreflang", "structured_data")


class Decision(Code):
    DISCARDED_ALWAYS = "its cause was discarded for good"
    APPROVED_ALWAYS = "that was approved for good"
    NOT_IN_SEND_ON = "`send_on` leaves that out"
    SIGNAL_CHANGED = 'its {name} went from "{old}" to "{new}"'


def _broad(headline: str) -> Cause:
    return Cause(sha256(headline.encode()).hexdigest()[:8], headline, "", "", "", is_broad=True)


def apply_send_on(job: Job) -> None:
    store, send_on = job.store, job.policy.send_on
    if states := [state for name, states in _STATES.items() if name not in send_on for state in states]:
        store.candidates.excuse_turns(states, Decision.NOT_IN_SEND_ON())
    if places := [name for name in _READ if name not in send_on]:
        store.causes.ignore(places, Decision.NOT_IN_SEND_ON())
    for page, name, old, new in store.signals.staged([name for name in _UNREAD if name in send_on]):
        words = name.replace("_", " ")
        cause = Cause(sha256(name.encode()).hexdigest()[:8], f"the {words} changed", name, old, new)
        store.candidates.count_as_changed(page, Decision.SIGNAL_CHANGED(name=words, old=old[:80], new=new[:80]), cause)


def apply_answers(job: Job) -> None:
    causes = job.store.causes
    causes.attribute(_broad("the page is new, or is back"), Outcome.ADDED)
    causes.attribute(_broad("the page was removed"), Outcome.REMOVED)
    causes.attribute(_broad("the page changed"), Outcome.CHANGED)
    causes.ignore((), Decision.DISCARDED_ALWAYS())
    causes.send_approved(Decision.APPROVED_ALWAYS())


def hold_waves(job: Job) -> None:
    """A page is held only if all its causes are, so that an edit of its own goes out whatever surrounds it."""
    causes, policy = job.store.causes, job.policy
    changes = causes.count_open()
    if not policy.hold or changes < min(policy.least, policy.most):
        return
    known = job.store.pages.count_live()
    if policy.is_wave(changes, known):
        found = causes.found(min(SHARED, policy.most + 1, policy.least))
        causes.hold([each.id for each in found if not each.is_broad or policy.is_wave(each.pages, known)])
        if policy.is_wave(causes.count_open(), known):
            rest = _broad("many pages changed at once, in unlike ways")
            causes.attribute(rest, *SENT_OUTCOMES, alone=True)
            causes.hold([rest.id])
