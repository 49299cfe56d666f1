"""What a run notices of the site as a whole while its pages pass."""

from dataclasses import dataclass, field

from indexwhen.pipelines.items import Page, Visit
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome

_MOST_REVALIDATED = 3


@dataclass
class Observations:
    ignored_canonicals: set[str] = field(default_factory=set)
    odd_canonical: str | None = None
    caught_lying: str | None = None  # A page that changed while its validators did not.
    revalidated: list[Page] = field(default_factory=list)  # A few that changed along with theirs.
    unmatched: set[str] = field(default_factory=set)  # The user's selectors that matched nothing on some page,
    matched: set[str] = field(default_factory=set)  # and those that matched on some, or may have.
    staged: int = 0
    set_aside: int = 0  # Pages that name another as canonical.
    followed: int = 0  # Pages that lead to another, which was listed in their place.
    led_elsewhere: bool = False  # A known page redirects to its own path on another origin.
    has_asked_start: bool = False  # Whether the site has moved.

    def note(self, visit: Visit, outcome: Outcome, rules: Rules) -> bool:
        """Whether the page's bytes differ from the last run's."""
        page, examined = visit.page, visit.examined
        if rules.selectors and (examined or outcome == Outcome.UNCHANGED):
            selectors, unmatched = rules.for_page(page.url), examined.unmatched if examined else ()
            self.unmatched.update(unmatched)
            self.matched.update({selectors.content or "", *selectors.ignore} - {*unmatched})
        if examined is None:
            return False
        if examined.canonical and not examined.canonical.lower().startswith(("http://", "https://")):
            self.odd_canonical = examined.canonical
        differs = page.checksum not in (None, examined.checksum)
        # A header alone can remove a page.
        if (differs or outcome == Outcome.REMOVED) and (page.etag or page.modified) and outcome != Outcome.UNKNOWN:
            self._check_validators(visit, matters=outcome in SENT_OUTCOMES)
        return differs

    def _check_validators(self, visit: Visit, *, matters: bool) -> None:
        """For a reply that differs. A weak ETag or a date may stay while a nonce moves; a strong ETag may not."""
        page = visit.page
        same_etag = page.etag is not None and visit.etag == page.etag
        same_date = page.modified is not None and visit.modified == page.modified
        if matters and (same_etag or same_date):
            self.caught_lying = page.url
        elif matters and not page.conditional and len(self.revalidated) < _MOST_REVALIDATED:
            self.revalidated.append(page)
        elif same_etag and not (page.etag or "").startswith("W/"):
            self.caught_lying = page.url
