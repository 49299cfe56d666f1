"""Decide what a deploy owes the engines: its own changes, and those that an earlier `submit` may have left."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from indexwhen.config.options import Config
from indexwhen.lastmod.deploy_note import Record
from indexwhen.lastmod.live import LiveSite
from indexwhen.lastmod.plan_file import PlannedCause, PlannedChange, to_record
from indexwhen.lastmod.versions import page_version
from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.answers import Question
from indexwhen.pipelines.store.ledger import Ledger
from indexwhen.pipelines.store.plans import LAST_PLAN
from indexwhen.pipelines.values.outcomes import Decider, Fate, Outcome
from indexwhen.state import SiteFiles

_LONGEST_OWED = 30 * DAY  # Signs of failure that last longer show only that `submit` has other state or settings.


@dataclass
class PastSubmits:
    """What `submit` and people's answers have left in the state folder, where that is kept between deploys."""

    last_plan: float = 0
    fates: dict[tuple[str, float], Fate] = field(default_factory=dict)  # These are its receipts.
    answers: list[tuple[Question, str | None]] = field(default_factory=list)

    @classmethod
    def of(cls, config: Config) -> "PastSubmits":
        files = SiteFiles.of(config)
        files.check_reachable()
        if not files.store.exists():
            return cls()
        with files.open(dry_run=config.dry_run) as store:
            return cls(store.facts.time(LAST_PLAN), store.plans.fates(), store.answers.standing())

    def sent_since(self, record: Record | None) -> list[str]:
        """The pages of deploys that came after the one that is live."""
        told = (key for key, fate in self.fates.items() if fate in (Fate.SENT, Fate.WAITING))
        return list(dict.fromkeys(url for url, at in told if record and at > record.at))

    def reach(self, record: Record) -> bool:
        return self.last_plan > record.at - _LONGEST_OWED


@dataclass
class Holds:
    """What earlier deploys held, by what has become of it since."""

    open: list[PlannedChange] = field(default_factory=list)
    approved: list[PlannedChange] = field(default_factory=list)
    causes: dict[str, PlannedCause] = field(default_factory=dict)

    @classmethod
    def of(cls, record: Record | None, past: PastSubmits, *, hold: bool) -> "Holds":
        holds = cls(causes={each.id: each for each in record.causes} if record else {})
        for each in record.held if record else ():
            fate = past.fates.get((each.url, each.at), Fate.HELD)
            if fate == Fate.HELD and hold:
                holds.open.append(each)
            elif fate in (Fate.HELD, Fate.WAITING, Fate.SENT):
                holds.approved.append(replace(each, held=False, causes=""))
        return holds

    def put_into(self, store: Store, past: PastSubmits, now: float) -> None:
        """The build is then decided as a run's pages are."""
        store.plans.add((to_record(each, self.causes, hold=True) for each in self.open), Decider.RUN, now)
        store.answers.adopt(past.answers)

    def decided(self, store: Store, own: list[PlannedChange]) -> tuple[list[PlannedChange], list[PlannedChange]]:
        """The build's own changes with those that are still held; and those that the build undoes."""
        found = {(each.change.url, each.change.planned): each for each in store.plans.each()}
        changes, undone = [], []
        for change in own:
            if (planned := found.get((change.url, None))) and change.held:
                for each in planned.causes:
                    self.causes[each.id] = PlannedCause(
                        each.id, each.headline, each.place, each.old, each.new, each.is_broad
                    )
                change = replace(
                    change, causes=" ".join(each.id for each in planned.causes), drift=planned.change.drift
                )
            changes.append(change)
        for change in self.open:
            if (planned := found.get((change.url, change.at))) and planned.fate == Fate.UNDONE:
                undone.append(replace(change, fate=Fate.UNDONE))
            elif planned:
                changes.append(change)
        return changes, undone

    def causes_of(self, changes: Iterable[PlannedChange]) -> list[PlannedCause]:
        names = {name for each in changes for name in each.causes.split()}
        return [cause for name, cause in sorted(self.causes.items()) if name in names]


def own_changes(reasons: Mapping[str, str], held: set[str], at: float) -> Iterator[PlannedChange]:
    """Each reason starts with its outcome."""
    for url, text in reasons.items():
        outcome, _, reason = text.partition(": ")
        yield PlannedChange(url, outcome, reason or "one of many changes", at, url in held)


def with_versions(change: PlannedChange, live: Store, built: Store, rules: Rules) -> PlannedChange:
    if change.is_live:
        return change
    old, new = (page_version(change.url, Ledger(store.db).live_source(change.url), rules) for store in (live, built))
    return replace(change, before=old.digest, after=new.digest, marks=new.marks_since(old))


def owed_changes(live: LiveSite, past: PastSubmits) -> Iterator[PlannedChange]:
    """With receipts, what they lack is owed. With none, each change goes with one more deploy, in case it was lost."""
    record = live.record
    if record is None:
        return
    has_receipts = past.reach(record)
    closed = {url: at for (url, at), fate in sorted(past.fates.items()) if fate not in (Fate.WAITING, Fate.HELD)}
    for url, each in record.unsent.items():
        is_sent = closed.get(url, 0) >= each.at
        has_failed = live.lacks_key_file and each.at > record.at - _LONGEST_OWED
        if not is_sent and (has_receipts or each.at == record.at or has_failed):
            reason = "it is from an earlier deploy, and is not known to have been sent"
            yield PlannedChange(url, each.outcome, reason, each.at, is_live=live.tokens.get(url) != each.replaced)


def merged(own: Iterable[PlannedChange], owed: Iterable[PlannedChange]) -> list[PlannedChange]:
    """A page that is owed anyway is not held, and waits for its newest version."""
    going = {each.url: each for each in owed}
    own = [replace(each, held=False, causes="") if each.url in going else each for each in own]
    going |= {each.url: each for each in sorted(own, key=lambda each: each.at) if not each.held}
    changes = [*going.values(), *(each for each in own if each.held)]
    return sorted(changes, key=lambda each: (each.is_live, each.outcome == Outcome.REMOVED, each.url))
