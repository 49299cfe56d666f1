"""Say what a linked address turned out to be, and count that for its families."""

from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.links.families import DRY, Family, Grade, area_of, families_of, stem_of
from indexwhen.pipelines.links.traits import digests
from indexwhen.pipelines.store.addresses import Address
from indexwhen.pipelines.store.yields import Yields
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.verdict.life import Step

PAGES = (Grade.FRUITFUL, Grade.DULL)


def grade_of(yields: Yields, visit: Visit, step: Step, parent: Address | None) -> Grade:
    """What the page shows is remembered. So it is graded as a page only once, or it would repeat itself."""
    examined, url = visit.examined, visit.page.url
    if step.outcome == Outcome.UNKNOWN or step.state != State.LIVE:
        return Grade.POINTER if step.target else Grade.BARREN
    if not (examined and (traits := examined.traits)):  # It was tracked before its links were.
        return Grade.FRUITFUL
    is_unique, shows_more = yields.learn(traits.whole), yields.learn(traits.own)
    yields.learn(traits.shown)
    if "?" in url and parent and visit.page.state == State.NEW and not (is_unique and shows_more):
        return Grade.BARREN
    is_fruitful = yields.learn(traits.said)
    if parent and examined.links and (stem := stem_of(url)) == stem_of(parent.url):
        # The next page of a list is worth its entries, even where those were found in another way.
        is_fruitful |= yields.learn(digests(stem, yields.fruitful(examined.links.pages)))
    return Grade.FRUITFUL if is_fruitful else Grade.DULL


def count(yields: Yields, address: Address, grade: Grade, parent: Address | None) -> None:
    """A page also speaks for the redirect or the list that led to it."""
    if grade in PAGES:
        credited = [address.url, *([parent.url] if parent and parent.grade == Grade.POINTER else [])]
        for family in map(yields.family, (name for url in credited for name in families_of(url))):
            _save(yields, family, family._replace(pages=family.pages + 1))
    elif address.grade is None:
        for family in map(yields.family, families_of(address.url)):
            yields.save(family._replace(misses=family.misses + 1))
    if grade == Grade.FRUITFUL and address.dry and parent:
        for area in map(yields.family, {area_of(address.url), area_of(parent.url)}):
            _save(yields, area, area._replace(misses=0))
    elif address.dry >= DRY and address.grade is None:
        area = yields.family(area_of(address.url))
        yields.save(area._replace(misses=area.misses + 1))


def _save(yields: Yields, before: Family, now: Family) -> None:
    if now != before:
        yields.save(now)
    if before.room <= 0 < now.room:
        yields.reconsider(now.name)
