"""How many requests to have under way: as many as the site answers without slowing down."""

import asyncio
from collections import deque
from math import inf, sqrt
from time import monotonic

_FIRST, _SMALLEST_WINDOW = 2, 8
_TOLERANCE = 1.2  # Replies may take this many times their best before the site counts as queueing them,
_SLACK = 0.001  # plus these seconds, for the time that a reply waits in this process.
_QUICK = 0.005  # Seconds. Below this the wait is all our own, and no visitor would notice it anyway.
_REST = 3  # Seconds after a sign of overload in which the limit does not rise.


class Limit:
    """It doubles until replies slow down, and from then on hovers just above what the site can serve."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.value = min(_FIRST, most)
        self._best = inf
        self._window: list[float] = []
        self._changed_at = self._overloaded_at = -inf
        self._doubling = True

    def observe(self, began: float, ended: float, *, overloaded: bool = False) -> None:
        if began < self._changed_at:  # Older requests tell of an older limit.
            return
        self._window.append(ended - began)
        if overloaded:
            self._doubling, self._overloaded_at = False, ended
            value = self.value // 2
        elif len(self._window) >= max(self.value, _SMALLEST_WINDOW):
            value = self._next(*_median_bounds(self._window))
        else:
            return
        most = self.value if ended < self._overloaded_at + _REST else self.most
        self.value, self._window, self._changed_at = max(1, min(value, most)), [], ended

    def _next(self, at_least: float, at_most: float) -> int:
        allowed = max(self._best * _TOLERANCE + _SLACK, _QUICK)
        are_quicker = 2 * at_most < self._best < inf
        self._best = min(self._best, at_most)
        if are_quicker:  # Even this wait may hide a queue.
            return self.value // 2
        if at_least <= allowed:
            return self.value * 2 if self._doubling else self.value + 1 + self.value // 5
        # With one request at a time nothing of ours is queueing: these pages are just slower, so start afresh.
        self._doubling = self.value == 1
        if self._doubling:
            self._best = inf
        return self.value // 2  # Far enough to empty the queue, so that the best wait is measured again.


def _median_bounds(waits: list[float]) -> tuple[float, float]:
    """Where the site's median wait probably lies. Pages differ, and a lucky few must not set the standard."""
    ordered = sorted(waits)
    rank = int(len(ordered) / 2 - 0.75 * sqrt(len(ordered)))
    return ordered[rank], ordered[-1 - rank]


class Pace:
    """Gives requests their turns, in order."""

    def __init__(self, most: int) -> None:
        self.limit = Limit(most)
        self.resume_at = 0.0
        self._active = 0
        self._queue: deque[asyncio.Future[None]] = deque()

    async def enter(self) -> float:
        """Wait for a turn, and return the time at which it began."""
        turn = asyncio.get_running_loop().create_future()
        self._queue.append(turn)
        self._give_turns()
        try:
            await turn
            while (pause := self.resume_at - monotonic()) > 0:
                await asyncio.sleep(pause)
        except asyncio.CancelledError:
            self._active -= not turn.cancelled()
            self._give_turns()
            raise
        return monotonic()

    def leave(self, began: float, *, overloaded: bool = False) -> None:
        self._active -= 1
        self.limit.observe(began, monotonic(), overloaded=overloaded)
        self._give_turns()

    def pause(self, seconds: float) -> None:
        self.resume_at = max(self.resume_at, monotonic() + seconds)

    def _give_turns(self) -> None:
        while self._queue and self._active < self.limit.value:
            if not (turn := self._queue.popleft()).done():
                self._active += 1
                turn.set_result(None)
