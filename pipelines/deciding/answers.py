"""A person's answer to a cause, an incident or a list of pages."""

from collections.abc import Sequence
from time import time

from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.deciding.incidents import wording
from indexwhen.pipelines.moves.site import answer_move, open_question
from indexwhen.pipelines.running.audit_log import AuditLog
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.answers import EVERYTHING, INCIDENT, Question, Shown
from indexwhen.pipelines.store.noise import Noise
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.outcomes import Decider, Event
from indexwhen.pipelines.values.site import matches

NOISY = 3  # So many sends of a page, or edits of one spot on it,
NOISY_WITHIN = 30 * DAY  # in this time, are worth a person's look.

_LISTED = 20


def questions(store: Store) -> list[Question]:
    """All that `--cause` may name: incidents, then held causes, then ignored ones."""
    holding = [each for each in store.incidents.open() if store.incidents.count_held(each.id)]
    incidents = [Question(each.id, INCIDENT, wording(each), each.pages, is_broad=True) for each in holding]
    return incidents + store.answers.open_causes()


def no_such_cause(name: str, current: Sequence[Question]) -> UsageError:
    lines = [f"\n  {each.id}  {each.state}, {each.pages:,} of the pages: {each.headline}" for each in current[:_LISTED]]
    others = f"The current ones are:{''.join(lines)}" if lines else "Nothing is held or ignored now."
    return UsageError(f"No cause has the id {name!r}, or it has been answered. {others}")


def answer(
    store: Store,
    log: AuditLog,
    event: Event,
    by: Decider,
    *,
    question: Question | None = None,
    patterns: Sequence[str] = (),
    always: bool = False,
    shown: Shown = EVERYTHING,
) -> list[str]:
    """Approve or discard, as `event` says, and return the URLs. It delivers nothing.

    Without a `question`, it is all that is held. `patterns` narrow either.
    """
    if question and always:
        _check_can_stand(question, event)
    move = open_question(store)
    if move and not patterns and (question is None or question.id == move.id):
        return answer_move(store, log, event, by, time())  # What else is held is then a question of its own.
    urls = [url for url in store.answers.urls_of(question, shown) if not patterns or matches(url, patterns)]
    is_general = event == Event.DISCARDED and patterns and not question
    failing = [url for url in store.answers.failing_urls() if matches(url, patterns)] if is_general else []
    if urls or failing or always:  # The log comes first, so that nothing is sent unlogged.
        log.write(event, urls=urls + failing, by=by, **({"cause": question.id, "always": always} if question else {}))
    if event == Event.APPROVED:
        store.answers.approve(urls, question, by, time(), shown)
    else:
        store.answers.discard(urls, failing, question, by, time(), shown)
    if question and always:
        store.answers.remember(question.id, event.value, time())
    return list(dict.fromkeys(urls + failing))


def _check_can_stand(question: Question, event: Event) -> None:
    if question.state == INCIDENT:
        raise UsageError("An answer to an incident is not remembered, since the next one may be an accident.")
    if question.is_broad and event == Event.DISCARDED:
        raise UsageError(
            f'"{question.headline}" covers edits that are unlike each other, so discarding it for good would lose real '
            "ones. Discard it this once, or leave its place out with `ignore`."
        )


def ignore_place(store: Store, log: AuditLog, by: Decider, spot: str, headline: str) -> list[str]:
    """From now on, on each page where it has kept moving. Gives their URLs. What already waits is still sent."""
    noise = Noise(store.db)
    urls = noise.moved_on(spot, time() - NOISY_WITHIN, NOISY)
    log.write(Event.DISCARDED, urls=[], by=by, cause=spot, always=True, ignored_on=urls)
    noise.ignore(spot, urls, headline, time())
    return urls


def withdraw(store: Store, log: AuditLog, cause: str) -> bool:
    """Whether there was such an answer."""
    if is_known := any(each.id == cause for each in store.answers.remembered()):
        log.write(Event.WITHDRAWN, cause=cause)
        store.answers.forget(cause)
    return is_known
