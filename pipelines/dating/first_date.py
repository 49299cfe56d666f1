"""A page's first date, which must be a fact."""

from collections.abc import Collection, Sequence

from indexwhen.pipelines.dating.moments import DAY, MINUTE, is_possible
from indexwhen.pipelines.dating.shared_dates import Waves

_JUST_NOW = 15 * MINUTE  # A date this close to our look is the clock of the build or of the server.


class Facts:
    def __init__(self, claims: Collection[Collection[int]], lastmods: Sequence[int | None]) -> None:
        """What each page says of itself, and what the sitemap says of each page."""
        one_a_day = (moment for page in claims for moment in {each // DAY: each for each in page}.values())
        self._claimed = Waves(one_a_day, sum(map(bool, claims)))
        self._listed = Waves(lastmods, len(lastmods))

    def date(self, claims: Collection[int], lastmod: int | None, seen: float) -> int | None:
        """The latest of the dates that the page and the sitemap give for it. None counts as part of a wave."""
        dates = [each for each in claims if each not in self._claimed]
        dates += [lastmod] if lastmod is not None and lastmod not in self._listed else []
        return max((each for each in dates if is_possible(each, seen - _JUST_NOW)), default=None)

    def new_post(self, claims: Collection[int], lastmod: int | None, seen: float) -> int | None:
        """A page that has just appeared is dated by its own word. The sitemap's can only make that later."""
        own = [each for each in claims if each not in self._claimed and is_possible(each, seen)]
        return max(*own, self.date((), lastmod, seen) or 0) if own else None
