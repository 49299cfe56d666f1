"""All that is known of one page, and the sentence that sums it up."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from urllib.parse import urlsplit

from indexwhen.cli.output import counted
from indexwhen.explain.cause_facts import ShownCause, headline, how_to_answer, incident_advice, shown
from indexwhen.explain.changes import PastChange, latest_changes
from indexwhen.explain.edit_marks import MarkedEdit, edits_of
from indexwhen.explain.engine_visits import EngineVisit, visits_to, who_came
from indexwhen.explain.signal_facts import RobotsChange, SignalChange, robots_changes, signal_changes
from indexwhen.explain.sites import Stored
from indexwhen.explain.words import clock, sentence, when
from indexwhen.pipelines.outcomes import SENT_OUTCOMES, Outcome
from indexwhen.pipelines.receivers.codes import Notice
from indexwhen.pipelines.store.chronicle import PastIncident
from indexwhen.pipelines.store.records import ALWAYS, LastDelivery, PastVerdict, Post, Queued

_HISTORY = 20
_SUGGESTIONS = _CAUSES = 5
_ROBOTS = 3
_NO_KEY = (Notice.NO_KEY.id, Notice.KEY_LOST.id)

_NOT_SENT: dict[str, str] = {
    Outcome.BASELINE: "Not sent: this was its baseline, and only changes from here on are sent.",
    Outcome.UNCHANGED: "Not sent: what a reader sees of it has not changed.",
    Outcome.TEMPLATE: "Not sent: its own content is the same, and {}.",
    Outcome.UNKNOWN: "Not sent: it could not be read, because {}. The next run tries again, so no change is lost.",
    Outcome.SKIPPED: "Not sent: it is skipped, because {}.",
}


@dataclass(frozen=True)
class Volatile:
    place: str
    extent: str


@dataclass(frozen=True)
class Story:
    url: str
    site: str
    answer: str = ""
    outcome: str | None = None  # In the last run that reached it.
    reason: str | None = None
    code: str | None = None
    revision: str | None = None
    checked: datetime | None = None
    first_seen: datetime | None = None
    incident: PastIncident | None = None  # The one that it is in, while that lasts.
    causes: list[ShownCause] = field(default_factory=list)  # Those that kept its edits from being sent.
    signals: dict[str, str] = field(default_factory=dict)
    signal_changes: list[SignalChange] = field(default_factory=list)
    robots_changes: list[RobotsChange] = field(default_factory=list)
    ignored: list[MarkedEdit] = field(default_factory=list)  # The last edits that were all excused.
    ignored_at: datetime | None = None
    volatile: list[Volatile] = field(default_factory=list)
    last_change: PastChange | None = None
    outbox: Queued | None = None
    last_sent: datetime | None = None
    reply: Post | None = None
    visits: list[EngineVisit] = field(default_factory=list)  # Since it was last sent.
    history: list[PastVerdict] = field(default_factory=list)
    similar: list[str] = field(default_factory=list)  # For a URL that is not known.


def story_of(stored: Stored, url: str) -> Story:
    journal, chronicle, fate = stored.journal, stored.chronicle, None
    delivery = journal.delivery(url)
    story = Story(
        url,
        stored.site.url,
        last_change=next(iter(latest_changes(journal, ALWAYS, 1, url)), None),
        outbox=journal.queued(url),
        last_sent=delivery.at if delivery else None,
        reply=delivery.post if delivery else None,
        visits=visits_to(stored.store.visits, url),
        history=journal.verdicts(ALWAYS, _HISTORY, url=url),
        robots_changes=robots_changes(chronicle, ALWAYS, _ROBOTS),
    )
    if page := journal.page(url):
        marks = stored.store.memory.marks(page.id, max((run.id for run in journal.runs(most=1)), default=0))
        incident, fate = chronicle.incident_of(page.id) or (None, None)
        story = replace(
            story,
            code=page.code,
            revision=page.revision,
            incident=incident if incident and not incident.ended else None,
            causes=shown(chronicle.causes_of(page.id, _CAUSES)),
            signals=stored.store.signals.of(page.id),
            signal_changes=signal_changes(chronicle.signal_changes_of(page.id, _HISTORY)),
            outcome=page.outcome,
            reason=page.reason,
            checked=page.checked,
            first_seen=page.first_seen,
            ignored=edits_of(page.ignored),
            ignored_at=page.ignored_at if page.ignored else None,
            volatile=list(dict.fromkeys(Volatile(mark.place, mark.extent) for mark in marks)),
        )
    elif not journal.knows(url) and len(name := urlsplit(url).path.rstrip("/").rpartition("/")[2]) > 2:
        story = replace(story, similar=journal.resembling([name], _SUGGESTIONS))
    if story.incident and fate == "held":
        held = f"Held: it is in an incident, in which {headline(story.incident)}. {incident_advice(story.incident)}"
        return replace(story, answer=held)
    return replace(story, answer=_answer(stored, story, delivery))


def _answer(stored: Stored, story: Story, delivery: LastDelivery | None) -> str:
    if story.outbox and story.outbox.held:
        return _why_held(story.causes)
    if story.outbox:
        return _why_queued(stored, story.outbox, story.last_sent)
    change = story.last_change
    is_quiet = story.outcome in (None, Outcome.UNCHANGED, *SENT_OUTCOMES) and not _was_excused(story)
    if change and change.fate == "discarded" and is_quiet:
        return f"Not sent: its change of {clock(change.at)} was dropped with `indexwhen discard`."
    if delivery and (is_quiet or story.checked is None or delivery.at >= story.checked):
        since = story.checked and story.checked > delivery.at
        outcome, _, reason = delivery.reason.partition(": ")
        cause = f"it changed: {reason}" if outcome == Outcome.CHANGED else reason or outcome
        sent = sentence(f"Sent {when(delivery.at)}, because {cause}")
        came = who_came(stored.store.visits, story.url, delivery.at)
        return " ".join(filter(None, (sent, came, "It has not changed since." if since else "")))
    if story.outcome == Outcome.UNCHANGED and _was_excused(story):
        rules = "; ".join(dict.fromkeys(str(edit.ignored) for edit in story.ignored))
        return _NOT_SENT[Outcome.TEMPLATE].format(rules)
    if story.outcome:
        return _NOT_SENT.get(story.outcome, "Not sent: {}.").format(story.reason)
    if story.first_seen:
        return "Not sent: it is listed, but no run has reached it yet."
    if not stored.site.has_page(story.url):
        return f"Not sent: it is outside {stored.site.url}, which is the folder that is tracked."
    return "Not sent: no sitemap listed it in the last run. Add it to one, or send it with `indexwhen submit`."


def _was_excused(story: Story) -> bool:
    """Whether the last thing that happened to the page was an edit that did not count."""
    return bool(story.ignored_at and not (story.last_sent and story.last_sent > story.ignored_at))


def _why_held(causes: list[ShownCause]) -> str:
    if cause := next((each for each in causes if each.state == "held"), None):
        pages = counted(cause.pages, "page")
        return f"Held for a person to decide, on {pages}: {cause.headline}. {how_to_answer(cause.id)}"
    return "Held for a person to decide. Send it with `indexwhen approve`, or drop it with `indexwhen discard`."


def _why_queued(stored: Stored, row: Queued, last_sent: datetime | None) -> str:
    waiting = f"Waiting in the outbox since {clock(row.queued)}"
    now = datetime.now(UTC)
    if row.error:
        later = f"after {clock(row.not_before)}" if row.not_before and row.not_before > now else "by the next run"
        return f"{sentence(f'{waiting}: {row.error}')} It is tried again {later}."
    if (until := stored.store.outbox.paused_until(now.timestamp())) > now.timestamp():
        return f"{waiting}: delivery is deferred until {clock(datetime.fromtimestamp(until, UTC))}."
    if any(code in _NO_KEY for run in stored.journal.runs(most=1) for code in run.codes.values()):
        return f"{waiting}: the last run had no key. `indexwhen init` makes one."
    spacing = ", once --resend-after has passed since it was last sent" if last_sent else ""
    return f"{waiting}: the next run sends it{spacing}."
