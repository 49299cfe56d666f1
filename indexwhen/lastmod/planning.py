"""Decide what a deploy owes the engines: its own changes, and those that an earlier `submit` may have left."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from indexwhen.config.options import Config
from indexwhen.lastmod.live import LiveSite
from indexwhen.lastmod.plan import PlannedChange
from indexwhen.lastmod.record import Record
from indexwhen.lastmod.versions import page_version
from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.outcomes import Outcome
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.ledger import Ledger
from indexwhen.pipelines.store.receipts import LAST_PLAN, Receipt, Receipts
from indexwhen.state import SiteFiles

_LONGEST_OWED = 30 * DAY  # Signs of failure that last longer show only that `submit` has other state or settings.


@dataclass
class PastSubmits:
    """What `submit` has left in the state folder, where that is kept between deploys."""

    last_plan: float = 0
    receipts: dict[str, Receipt] = field(default_factory=dict)

    @classmethod
    def of(cls, config: Config) -> "PastSubmits":
        files = SiteFiles.of(config)
        files.check_reachable()
        if not files.store.exists():
            return cls()
        with files.open(dry_run=config.dry_run) as store:
            return cls(store.memory.time(LAST_PLAN), Receipts(store.db).each())

    def sent_since(self, record: Record | None) -> list[str]:
        """The pages of deploys that came after the one that is live."""
        return [url for url, each in self.receipts.items() if record and each.at > record.at]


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
    has_receipts = past.last_plan > record.at - _LONGEST_OWED
    for url, each in record.unsent.items():
        receipt = past.receipts.get(url)
        is_sent = receipt is not None and receipt.at >= each.at and receipt.is_sent
        has_failed = live.lacks_key_file and each.at > record.at - _LONGEST_OWED
        if not is_sent and (has_receipts or each.at == record.at or has_failed):
            reason = "it is from an earlier deploy, and is not known to have been sent"
            yield PlannedChange(url, each.outcome, reason, each.at, is_live=live.tokens.get(url) != each.replaced)


def merged(own: Iterable[PlannedChange], owed: Iterable[PlannedChange]) -> list[PlannedChange]:
    """A page that is owed anyway is not held, and waits for its newest version."""
    changes = {each.url: each for each in owed}
    changes |= {each.url: replace(each, held=False) if each.url in changes else each for each in own}
    return sorted(changes.values(), key=lambda each: (each.is_live, each.outcome == Outcome.REMOVED, each.url))
