"""Dates that so many pages share that they date the build, and not the pages."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from indexwhen.pipelines.dating.moments import DAY, HOUR, MINUTE

# A post rightly shares its date with the home page and with the lists that it is on, so a handful is no wave,
# unless it is most of the site.
_SHARE, _LEAST = 0.2, 10
_LEAST_OF_MOST = 3
_BURST = 50  # Pages in one minute, however large the site.


class Wave(NamedTuple):
    start: int
    span: int  # A day or a minute.
    pages: int


class Waves:
    def __init__(self, moments: Iterable[int | None], pages: int) -> None:
        """`pages` counts the undated ones too."""
        known = [moment for moment in moments if moment is not None]
        days = Counter(moment // DAY for moment in known)
        self._days = {
            day: count
            for day, count in days.items()
            if (count >= _LEAST and count >= pages * _SHARE) or (count >= _LEAST_OF_MOST and count * 2 > pages)
        }
        # A whole hour is a date without a time, in some zone.
        minutes = Counter(moment // MINUTE for moment in known if moment % HOUR and moment // DAY not in self._days)
        self._minutes = {minute: count for minute, count in minutes.items() if count >= _BURST}

    def __contains__(self, moment: int) -> bool:
        return moment // DAY in self._days or moment // MINUTE in self._minutes

    def size(self, moment: int) -> int:
        """The pages in this date's wave, if it is in one."""
        return self._days.get(moment // DAY) or self._minutes.get(moment // MINUTE, 0)

    def each(self) -> list[Wave]:
        """The latest first."""
        found = ((DAY, self._days), (MINUTE, self._minutes))
        waves = (Wave(start * span, span, pages) for span, counts in found for start, pages in counts.items())
        return sorted(waves, reverse=True)
