"""The few facts about a site that the server acts on. A check of named pages counts as no run here."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from indexwhen.pipelines.delivery.protocol import Receiver
from indexwhen.pipelines.store import Store, open_store
from indexwhen.pipelines.store.past_causes import PastCauses
from indexwhen.pipelines.store.past_runs import PastRuns
from indexwhen.pipelines.values.errors import StoreError


@dataclass(frozen=True)
class Standing:
    last_started: float = 0.0
    last_exit_code: int | None = None
    last_success: float | None = None
    waiting: int = 0
    waiting_since: float | None = None
    next_due: float | None = None
    held: int = 0
    held_causes: int = 0
    incidents: int = 0
    url: str | None = None  # Where the last run found the site.
    former_host: str | None = None


def read_standing(path: Path, resend_after: float, receivers: Collection[Receiver] = tuple(Receiver)) -> Standing:
    """A store that is missing or damaged reads as empty: the run that meets it says what is wrong."""
    try:
        if path.exists():
            with open_store(path) as store:
                return _standing(store, resend_after, receivers)
    except (StoreError, OSError):
        pass
    return Standing()


def _standing(store: Store, resend_after: float, receivers: Collection[Receiver]) -> Standing:
    query = "SELECT started, exit_code FROM runs WHERE finished AND NOT named ORDER BY id DESC LIMIT 1"
    started, exit_code = store.db.execute(query).fetchone() or (0.0, None)
    past_causes = PastCauses(store.db)
    backlog, success = store.outbox.backlog(), PastRuns(store.db).last_success()
    return Standing(
        last_started=started,
        last_exit_code=exit_code,
        last_success=success.timestamp() if success else None,
        waiting=backlog.waiting,
        waiting_since=backlog.oldest,
        next_due=store.outbox.next_due(resend_after, receivers),
        url=store.facts.get("url"),
        former_host=store.facts.site().former_host,
        held=backlog.held,
        held_causes=past_causes.count_held_causes(),
        incidents=len(past_causes.open_incidents()),
    )
