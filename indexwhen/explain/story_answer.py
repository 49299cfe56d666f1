"""The sentence that sums up a page's story: sent, not sent, waiting or held, and why."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from indexwhen.cli.output import counted
from indexwhen.explain.cause_facts import ShownCause, headline, how_to_answer, incident_advice
from indexwhen.explain.engine_visits import who_came
from indexwhen.explain.sites import Stored
from indexwhen.explain.words import clock, sentence, when
from indexwhen.pipelines.delivery.codes import Notice
from indexwhen.pipelines.delivery.protocol import Receiver
from indexwhen.pipelines.store.rows import LastDelivery, Queued
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Decider, Fate, Outcome

if TYPE_CHECKING:
    from indexwhen.explain.story import Story

_NO_KEY = (Notice.NO_KEY.id, Notice.KEY_LOST.id)
_DROPPED: dict[str, str] = defaultdict(
    lambda: "with `indexwhen discard`", {Decider.CONSOLE: "in the console", Decider.PIPELINE: "by an item pipeline"}
)

_NOT_SENT: dict[str, str] = {
    Outcome.BASELINE: "Not sent: this was its baseline, and only changes from here on are sent.",
    Outcome.UNCHANGED: "Not sent: what a reader sees of it has not changed.",
    Outcome.TEMPLATE: "Not sent: its own content is the same, and {}.",
    Outcome.UNKNOWN: "Not sent: it could not be read, because {}. The next run tries again, so no change is lost.",
    Outcome.SKIPPED: "Not sent: it is skipped, because {}.",
}


def answer_for(stored: Stored, story: "Story", delivery: LastDelivery | None, fate: str | None) -> str:
    """`fate` is the page's in its incident."""
    if story.incident and fate == "held":
        return f"Held: it is in an incident, in which {headline(story.incident)}. {incident_advice(story.incident)}"
    if story.outbox and fate in ("watched", "dropped"):
        return "Waiting: its change is sent once the page answers as it should."
    if story.outbox and story.outbox.held:
        return _why_held(story.causes)
    if story.outbox:
        return _why_queued(stored, story.outbox, story.last_sent)
    change = story.last_change
    is_quiet = story.outcome in (None, Outcome.UNCHANGED, *SENT_OUTCOMES) and not _was_excused(story)
    is_last = change and not (delivery and delivery.at >= change.at)
    if change and is_last and change.fate == Fate.DISCARDED and is_quiet:
        return f"Not sent: its change of {clock(change.at)} was dropped {_DROPPED[change.fated_by or Decider.COMMAND]}."
    if change and is_last and change.fate == Fate.UNDONE and is_quiet:
        return f"Not sent: its change of {clock(change.at)} was undone, since the page went back before that was sent."
    if delivery and (is_quiet or story.checked is None or delivery.at >= story.checked):
        since = story.checked and story.checked > delivery.at
        cause = f"it changed: {delivery.reason}" if delivery.outcome == Outcome.CHANGED else delivery.reason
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
    return "Not sent: no sitemap listed it in the last run, and no link that is followed led to it. Add it to one, or send it with `indexwhen submit`."


def _was_excused(story: "Story") -> bool:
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
    if (until := stored.store.outbox.queues[Receiver.INDEXNOW].paused_until(now.timestamp())) > now.timestamp():
        return f"{waiting}: delivery is deferred until {clock(datetime.fromtimestamp(until, row.queued.tzinfo))}."
    if any(code in _NO_KEY for run in stored.past_runs.runs(most=1) for code in run.codes.values()):
        return f"{waiting}: the last run had no key. `indexwhen init` makes one."
    spacing = ", once --resend-after has passed since it was last sent" if last_sent else ""
    return f"{waiting}: the next run sends it{spacing}."
