"""Say what a linked address turned out to be, and count that for its families."""

from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.links.families import DRY, Family, Grade, area_of, clan_of, families_of, parts_of, stem_of
from indexwhen.pipelines.links.traits import digests
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.addresses import Address
from indexwhen.pipelines.store.yields import Yields
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.verdict.life import Step

PAGES = (Grade.FRUITFUL, Grade.DULL)


def grade_of(yields: Yields, visit: Visit, step: Step, parent: Address | None) -> Grade:
    """What the page shows is remembered. So it is graded as a page only once, or it would repeat itself."""
    examined, url = visit.examined, visit.page.url
    if step.outcome == Outcome.UNKNOWN or step.state != State.LIVE:
        return Grade.BARREN
    if not (examined and (traits := examined.traits)):  # It was tracked before its links were.
        return Grade.FRUITFUL
    is_unique, shows_more = yields.learn(traits.whole), yields.learn(traits.own)
    yields.learn(traits.shown)
    if "?" in url and parent and visit.page.state == State.NEW and not (is_unique and shows_more):
        return Grade.BARREN
    is_fruitful = yields.learn(traits.said)
    if parent and examined.links and stem_of(url) == stem_of(parent.url):
        path, _ = parts_of(url)
        # The next page of a list is worth its entries, even where those were found in another way.
        entries = [each for each in yields.fruitful(examined.links.pages) if parts_of(each)[0] != path]
        is_fruitful |= yields.learn(digests(str(path), entries))
    return Grade.FRUITFUL if is_fruitful else Grade.DULL


def count(store: Store, address: Address, grade: Grade) -> None:
    """A page also speaks for the redirects and lists that led to it."""
    yields, parent, way = store.yields, store.addresses.by_id(address.parent), [address]
    _add(yields, address.url, pages=grade in PAGES, misses=grade not in PAGES)
    while grade in PAGES and parent and parent.grade == Grade.BARREN:
        _add(yields, parent.url, misses=-2)  # It was no miss after all, and earns its family one more try.
        store.addresses.set_grade(parent.id, Grade.PASSAGE)
        way.append(parent)
        parent = store.addresses.by_id(parent.parent)
    if grade == Grade.FRUITFUL and address.dry and parent:
        for area in map(yields.family, {area_of(each.url) for each in (*way, parent)}):
            _save(yields, area, area._replace(misses=0))
    elif address.dry >= DRY and address.grade is None:
        area = yields.family(area_of(address.url))
        yields.save(area._replace(misses=area.misses + 1))


def _add(yields: Yields, url: str, pages: int = 0, misses: int = 0) -> None:
    for family in map(yields.family, families_of(url) + clan_of(url)):
        _save(yields, family, family._replace(pages=family.pages + pages, misses=family.misses + misses))


def _save(yields: Yields, before: Family, now: Family) -> None:
    if now != before:
        yields.save(now)
    if before.room <= 0 < now.room:
        yields.reconsider(now.name)
