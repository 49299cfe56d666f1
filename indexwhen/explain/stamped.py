"""What the ledger of `stamp` knows of a page."""

from dataclasses import dataclass, replace
from datetime import datetime

from indexwhen.explain.changes import PastChange, last_change
from indexwhen.explain.sites import Stored
from indexwhen.explain.words import clock, sentence
from indexwhen.pipelines.store.ledger import Ledger
from indexwhen.pipelines.store.rows import maybe


@dataclass(frozen=True)
class Stamped:
    date: datetime | None  # As `stamp` wrote it in the sitemap.
    built: datetime | None  # The last build that had the page.
    last_change: PastChange | None

    @property
    def answer(self) -> str:
        dated = f"`stamp` dates it {clock(self.date)}" if self.date else "`stamp` gives it no date"
        if change := self.last_change:
            return sentence(f"{dated}, because it was {change.outcome} in a build: {change.reason}")
        return f"{dated}: no build has changed it since the ledger began."


def stamped_in(ledger: Stored, url: str) -> Stamped | None:
    if (page := ledger.past_runs.page(url)) is None:
        return None
    change = last_change(ledger.past_runs, url)
    return Stamped(maybe(Ledger(ledger.store.db).date_of(url)), page.checked, change and replace(change, fate="dated"))
