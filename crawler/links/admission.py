"""Which of the linked addresses that wait are asked for."""

from collections import Counter
from collections.abc import Callable

from indexwhen.pipelines.links.families import DRY, Family, area_of, families_of, is_loop, kin_of
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.addresses import Address, Standing

_LOOPS = "loops"


class Admission:
    """One batch. It takes no more of a family than may all prove barren: the rest wait to see what those yield."""

    def __init__(self, store: Store, is_closed: Callable[[str], bool]) -> None:
        self.addresses, self.yields, self.is_closed = store.addresses, store.yields, is_closed
        self._taken = Counter[str]()

    def admits(self, address: Address) -> bool:
        standing, family = self._standing(address)
        if standing != Standing.WAITING:
            self.addresses.set_standing(address.id, standing, family)
        return standing == Standing.FOLLOWED

    def _standing(self, address: Address) -> tuple[Standing, str | None]:
        url = address.url
        if address.parent is None or self.addresses.page_of(url):
            return Standing.FOLLOWED, None
        if self.is_closed(url):
            return Standing.CLOSED, None
        if is_loop(url):
            return Standing.LEFT_OUT, _LOOPS
        names = families_of(url) + [area_of(url)] * (address.dry >= DRY)
        families = list(map(self.yields.family, names))
        if families[0].misses > 0 and not families[0].pages:
            families[:0] = map(self.yields.family, kin_of(url))
        if spent := next((each for each in families if each.room <= 0), None):
            if address.family or not self._samples(spent):
                return Standing.LEFT_OUT, spent.name
        elif any(each.room <= self._taken[each.name] for each in families):
            return Standing.WAITING, None
        self._taken.update(each.name for each in families)
        return Standing.FOLLOWED, None

    def _samples(self, family: Family) -> bool:
        self.yields.save(family := family._replace(passed=family.passed + 1))
        return family.is_sampled
