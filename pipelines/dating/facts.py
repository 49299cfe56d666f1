"""A page's first date, which must be a fact."""

from collections.abc import Collection, Sequence

from indexwhen.pipelines.dating.moments import DAY, MINUTE, is_possible
from indexwhen.pipelines.dating.waves import Waves

_JUST_NOW = 15 * MINUTE  # A date this close to our look is the clock of the build or of the server.


class Facts:
    def __init__(self, claims: Collection[Collection[int]], lastmods: Sequence[int | None]) -> None:
        """What each page says of itself, and what the sitemap says of each page."""
        one_a_day = (moment for page in claims for moment in {each // DAY: each for each in page}.values())
        self._claimed = Waves(one_a_day, sum(map(bool, claims)))
        self._listed = Waves(lastmods, len(lastmods))

    def date(self, claims: Collection[int], lastmod: int | None, seen: float) -> int | None:
        """The latest date that the page gives for itself, or else the sitemap's. Neither counts as part of a wave."""
        own = [each for each in claims if is_possible(each, seen - _JUST_NOW) and each not in self._claimed]
        if own:
            return max(own)
        is_credible = lastmod is not None and is_possible(lastmod, seen - _JUST_NOW) and lastmod not in self._listed
        return lastmod if is_credible else None
