"""All that is known of one page."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from urllib.parse import unquote, urlsplit

from indexwhen.explain.cause_facts import ShownCause, shown
from indexwhen.explain.changes import PastChange, last_change
from indexwhen.explain.edit_marks import MarkedEdit, edits_of
from indexwhen.explain.engine_visits import EngineVisit, visits_to
from indexwhen.explain.page_lookup import find_page
from indexwhen.explain.signal_facts import RobotsChange, SignalChange, robots_changes, signal_changes
from indexwhen.explain.sites import Stored
from indexwhen.explain.stamped import Stamped, stamped_in
from indexwhen.explain.story_answer import answer_for
from indexwhen.explain.words import in_zone
from indexwhen.pipelines.store.past_causes import PastIncident
from indexwhen.pipelines.store.rows import ALWAYS, PastVerdict, Post, Queued
from indexwhen.pipelines.verdict.signals import values_of

_HISTORY = 20
_SUGGESTIONS = _CAUSES = 5
_ROBOTS = 3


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
    deploy: str | None = None  # Of its last change.
    stamped: Stamped | None = None
    history: list[PastVerdict] = field(default_factory=list)
    similar: list[str] = field(default_factory=list)  # For a URL that is not known.


def find_story(sites: list[Stored], ledgers: list[Stored], typed: str) -> Story:
    """From the site's store, and from the ledger of `stamp`. Either may be all there is."""
    stored, url = find_page([*sites, *ledgers], typed)
    stamped = next(filter(None, (stamped_in(each, url) for each in ledgers)), None)
    if stored in sites:
        return replace(story_of(stored, url), stamped=stamped)
    if stamped:
        deploy = stamped.last_change.deploy if stamped.last_change else None
        answer = f"{stamped.answer} No run or `submit` with this state folder has sent it."
        return Story(url, stored.site.url, answer, deploy=deploy, stamped=stamped)
    return Story(url, stored.site.url, "No build that `stamp` read had this page.")


def story_of(stored: Stored, url: str, zone: tzinfo = UTC) -> Story:
    past_runs, past_causes, fate = stored.past_runs, stored.past_causes, None
    delivery, change = past_runs.delivery(url), last_change(past_runs, url)
    story = Story(
        url,
        stored.site.url,
        last_change=change,
        deploy=change.deploy if change else None,
        outbox=past_runs.queued(url),
        last_sent=delivery.at if delivery else None,
        reply=delivery.post if delivery else None,
        visits=visits_to(stored.store.visits, url),
        history=past_runs.verdicts(ALWAYS, _HISTORY, url=url),
        robots_changes=robots_changes(past_causes, ALWAYS, _ROBOTS),
    )
    if page := past_runs.page(url):
        marks = stored.store.facts.marks(page.id, max((run.id for run in past_runs.runs(most=1)), default=0))
        incident, fate = past_causes.incident_of(page.id) or (None, None)
        story = replace(
            story,
            code=page.code,
            revision=page.revision,
            incident=incident if incident and not incident.ended else None,
            causes=shown(past_runs, past_causes.causes_of(page.id, _CAUSES)),
            signals=values_of(stored.store.signals.of(page.id)),
            signal_changes=signal_changes(past_causes.signal_changes_of(page.id, _HISTORY)),
            outcome=page.outcome,
            reason=page.reason,
            checked=page.checked,
            first_seen=page.first_seen,
            ignored=edits_of(page.ignored),
            ignored_at=page.ignored_at if page.ignored else None,
            volatile=list(dict.fromkeys(Volatile(mark.place, mark.extent) for mark in marks)),
        )
    elif not past_runs.knows(url) and len(name := urlsplit(url).path.rstrip("/").rpartition("/")[2]) > 2:
        story = replace(story, similar=[*past_runs.resembling([unquote(name)], _SUGGESTIONS)])
    story, delivery = in_zone((story, delivery), zone)
    return replace(story, answer=answer_for(stored, story, delivery, fate))
