"""The one place that decides. It is pure: findings, what stands open, and the settings in; fates out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256

from indexwhen.pipelines.deciding.incidents import GRACE
from indexwhen.pipelines.deciding.values import (
    REMOVAL,
    Decision,
    Finding,
    Member,
    Mention,
    Policy,
    Stance,
    Standing,
    Unsent,
)
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, UNREAD_SIGNALS, Decider, Event, Fate, Outcome, State
from indexwhen.pipelines.values.reasons import Code

SHARED = 10  # In a wave, the same edit on this many pages is part of it, and not each page's own.

_SIGNAL_OF = {State.GONE: "status", State.REDIRECT: "status", State.NOINDEX: "robots", State.CANONICAL: "canonical"}
_READ_SIGNALS = ("title", "description")  # The verdict weighs these as it does the text.
_EXCUSED = (Outcome.TEMPLATE, Outcome.VOLATILE)

Passes = Callable[[], Iterator[tuple[Decision, list[Mention]]]]


class Ruling(Code):
    DISCARDED_ALWAYS = "its cause was discarded for good"
    APPROVED_ALWAYS = "{headline}, and that was approved for good"
    NOT_IN_SEND_ON = "`send_on` leaves that out"
    INCIDENT = "which may be an accident"
    BEHIND_INCIDENT = "pages lead to it by what may be an accident"
    BACK = "it is back, after engines were told that it had gone"
    UNDONE = "it went back to what engines were last told"


def _broad(headline: str) -> Mention:
    return Mention(sha256(headline.encode()).hexdigest()[:8], is_broad=True, headline=headline)


_CAUSE_OF = {
    Outcome.ADDED: _broad("the page is new, has moved here, or is back"),
    Outcome.REMOVED: _broad("the page was removed")._replace(place=REMOVAL),
    Outcome.CHANGED: _broad("the page changed"),
}
_UNLIKE = _broad("many pages changed at once, in unlike ways")


def decide(findings: Iterable[Finding], standing: Standing, policy: Policy) -> Iterator[Decision]:
    """`findings` are gone through more than once, so that none need be kept in memory."""

    def each_alone() -> Iterator[tuple[Decision, list[Mention]]]:
        """With the causes for which it could be held."""
        for finding in findings:
            decision = _alone(finding, standing, policy)
            is_open = policy.hold and decision.fate == Fate.WAITING and not decision.is_settled
            yield decision, _counting(finding, decision) if is_open else []

    held = _held_causes(Counter(each for _, causes in each_alone() for each in causes), standing, policy, each_alone)
    for decision, causes in each_alone():
        # A page is held only if all its causes are, so that an edit of its own goes out whatever surrounds it.
        if causes and all(each.id in held for each in causes):
            yield decision._replace(fate=Fate.HELD)
        elif causes and _UNLIKE.id in held:
            yield decision._replace(fate=Fate.HELD, cause=_UNLIKE, is_only_cause=True)
        else:
            yield decision


def _held_causes(pages: Counter[Mention], standing: Standing, policy: Policy, each_alone: Passes) -> set[str]:
    """A cause that is held stays so as it reaches more pages. Unlike edits must make a wave by themselves."""
    removals = sum(count for each, count in pages.items() if each.place == REMOVAL)
    sizes = {each: removals if each.place == REMOVAL else count for each, count in pages.items()}
    shared = {each: count for each, count in sizes.items() if count >= min(SHARED, policy.most + 1, policy.least)}
    held = {each.id for each in pages if each.id in standing.held and (each in shared or not each.is_broad)}

    def is_wave_left() -> bool:
        left = sum(any(each.id not in held for each in causes) for _, causes in each_alone())
        return policy.is_wave(left, standing.known)

    if policy.is_wave(pages.total(), standing.known) and is_wave_left():
        held |= {
            each.id for each, count in shared.items() if not each.is_broad or policy.is_wave(count, standing.known)
        }
        if standing.answers.get(_UNLIKE.id) != Event.APPROVED and is_wave_left():
            held.add(_UNLIKE.id)
    return held


def _counting(finding: Finding, decision: Decision) -> list[Mention]:
    own = [each._replace(headline="") for each in finding.causes if each.counts and each.id not in decision.excused]
    return own or [decision.cause] if decision.cause else own


def _alone(finding: Finding, standing: Standing, policy: Policy) -> Decision:
    """What becomes of a page, were it the only one that changed."""
    decision = _by_settings(finding, standing, policy)
    if policy.watches:
        decision = _by_incidents(finding, decision, standing, policy)
    if finding.is_witness and (decision.member is None or decision.member.is_answered) and not decision.is_settled:
        return Decision(finding.page, None)
    if policy.watches and (undone := _undone(finding, decision)):
        outcome = Outcome.UNCHANGED if finding.state == State.LIVE else Outcome.SKIPPED
        return Decision(finding.page, outcome, reason=Ruling.UNDONE(), accept=True, undone=undone)
    if decision.outcome not in SENT_OUTCOMES:
        return decision._replace(fate=Fate.IGNORED if decision.outcome in _EXCUSED and finding.causes else None)
    if not any(each.counts and each.id not in decision.excused for each in finding.causes):
        decision = decision._replace(cause=_CAUSE_OF[decision.outcome])
    is_approved = any(standing.answers.get(each.id) == Event.APPROVED for each in _counting(finding, decision))
    is_on_its_way = any(each.fate == Fate.WAITING for each in finding.unsent)
    return decision._replace(fate=Fate.WAITING, is_settled=decision.is_settled or is_approved or is_on_its_way)


def _by_settings(finding: Finding, standing: Standing, policy: Policy) -> Decision:
    """`send_on`, and the answers that were given for good."""
    decision, outcome = Decision(finding.page, finding.outcome), finding.outcome
    signal = _SIGNAL_OF.get(finding.was if outcome == Outcome.ADDED else finding.state)
    if outcome in (Outcome.ADDED, Outcome.REMOVED) and signal and signal not in policy.send_on:
        outcome = Outcome.BASELINE if outcome == Outcome.ADDED else Outcome.SKIPPED
        return decision._replace(outcome=outcome, remark=Ruling.NOT_IN_SEND_ON())
    counting = [each for each in finding.causes if each.counts]
    unwanted = [each.id for each in counting if each.place in _READ_SIGNALS and each.place not in policy.send_on]
    discarded = [each.id for each in counting if standing.answers.get(each.id) == Event.DISCARDED]
    decision = decision._replace(excused=(*unwanted, *discarded))
    if outcome == Outcome.CHANGED and counting and all(each.id in decision.excused for each in counting):
        reason = Ruling.NOT_IN_SEND_ON() if unwanted else Ruling.DISCARDED_ALWAYS()
        decision = decision._replace(outcome=Outcome.TEMPLATE, reason=reason)
    approved = next((each for each in finding.causes if standing.answers.get(each.id) == Event.APPROVED), None)
    if approved and decision.outcome in _EXCUSED:
        reason = Ruling.APPROVED_ALWAYS(headline=approved.headline)
        return decision._replace(outcome=Outcome.CHANGED, reason=reason, accept=True, is_settled=True)
    return decision


def _by_incidents(finding: Finding, decision: Decision, standing: Standing, policy: Policy) -> Decision:
    member, is_change = finding.member, decision.outcome in SENT_OUTCOMES
    incident = standing.incidents.get(finding.trouble or "")
    is_other_trouble = finding.trouble and finding.had and finding.trouble != finding.had
    if member and member.stance == Stance.DROPPED and not member.is_accepted and is_other_trouble:
        member = None  # The answer covered the trouble that was shown.
    if member and finding.trouble and member.is_answered and not member.is_accepted:
        return _as_answered(finding, decision, member)
    if incident and (finding.is_fresh or member) and decision.remark is None:
        if standing.now - incident.started >= GRACE and standing.is_whole:
            return _as_meant(finding, decision._replace(by=Decider.TIME), incident.id)
        if not policy.hold and decision.outcome == Outcome.REMOVED:
            return _as_meant(finding, decision, incident.id)
        decision = decision._replace(member=Member(incident.id, Stance.HELD if policy.hold else Stance.WATCHED))
        return _unknown(decision)._replace(remark=Ruling.INCIDENT()) if is_change else decision
    if member and member.stance == Stance.HELD and policy.hold and finding.trouble and is_change:
        return _unknown(decision)._replace(member=member, remark=Ruling.INCIDENT())  # Broken in another way.
    if member and _is_still_out(finding, member):
        return decision._replace(member=member)
    if member and member.stance == Stance.SENT and decision.outcome in (Outcome.UNCHANGED, *_EXCUSED):
        return decision._replace(outcome=Outcome.ADDED, reason=Ruling.BACK(), is_settled=True)
    leading = standing.incidents.get(finding.behind or "")
    if leading and policy.hold and decision.outcome == Outcome.ADDED and standing.now - leading.started < GRACE:
        return _unknown(decision)._replace(reason=Ruling.BEHIND_INCIDENT())
    return decision._replace(is_settled=decision.is_settled or bool(member and member.is_answered))


def _is_still_out(finding: Finding, member: Member) -> bool:
    if member.is_accepted:
        return finding.is_listed and finding.outcome not in SENT_OUTCOMES
    return finding.is_listed and (
        finding.outcome == Outcome.UNKNOWN or (bool(finding.trouble) and finding.outcome != Outcome.REMOVED)
    )


def _unknown(decision: Decision) -> Decision:
    """What is stored of the page stays, so that a later run finds any edit."""
    return decision._replace(outcome=Outcome.UNKNOWN, accept=False)


def _as_meant(finding: Finding, decision: Decision, incident: str) -> Decision:
    is_edit = decision.outcome == Outcome.CHANGED
    accept = is_edit or finding.state != State.LIVE
    outcome = Outcome.CHANGED if is_edit else Outcome.REMOVED
    return decision._replace(
        outcome=outcome, accept=accept, member=Member(incident, Stance.SENT, accept), is_settled=True
    )


def _as_answered(finding: Finding, decision: Decision, member: Member) -> Decision:
    """A person has sent or dropped the trouble. It becomes the page's state, where the page shows one."""
    if decision.outcome not in SENT_OUTCOMES and finding.state == State.LIVE:
        return decision._replace(member=member)
    outcome = Outcome.BASELINE if finding.state == State.LIVE else Outcome.SKIPPED
    return decision._replace(outcome=outcome, accept=True, member=member._replace(is_accepted=True))


def _undone(finding: Finding, decision: Decision) -> tuple[Unsent, ...]:
    """The latest changes that no receiver has heard of, if this one takes the page back to before them."""
    if decision.member or decision.outcome not in (*SENT_OUTCOMES, Outcome.TEMPLATE):
        return ()
    if any(each.counts and each.place in UNREAD_SIGNALS for each in finding.causes):
        return ()
    drift = finding.drift
    for count, earlier in enumerate(finding.unsent, 1):
        if earlier.is_firm:
            break
        drift += earlier.drift
        is_reversed = not drift and all(each.drift for each in finding.unsent[:count]) and finding.drift
        if is_reversed or (
            earlier.fingerprint == finding.fingerprint and (finding.member is None or finding.fingerprint)
        ):
            return finding.unsent[:count]
    return ()
