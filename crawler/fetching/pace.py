"""How many requests to have under way: as many as the site answers without slowing down."""

import asyncio
from collections import deque
from statistics import median
from time import monotonic

_FIRST, _SMALLEST_WINDOW = 2, 6
_TOLERANCE = 1.25  # Replies may take this many times their best before the site counts as queueing them,
_SLACK = 0.004  # plus these seconds, for the time that a reply waits in this process.


class Pace:
    """The limit doubles until replies slow down, and from then on hovers just above what the site can serve."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.limit = min(_FIRST, most)
        self.resume_at = 0.0
        self._active = 0
        self._queue: deque[asyncio.Future[None]] = deque()
        self._best = float("inf")
        self._window: list[float] = []
        self._changed_at = 0.0
        self._doubling = True

    async def enter(self) -> float:
        """Wait for a turn, and return the time at which it began."""
        if self._queue or self._active >= self.limit:
            turn = asyncio.get_running_loop().create_future()
            self._queue.append(turn)
            await turn
        else:
            self._active += 1
        while (pause := self.resume_at - monotonic()) > 0:
            await asyncio.sleep(pause)
        return monotonic()

    def leave(self, began: float, *, overloaded: bool = False) -> None:
        self._active -= 1
        if began >= self._changed_at:  # Older requests tell of an older limit.
            if overloaded:
                self._doubling = False
                self._set(self.limit // 2)
            else:
                self._window.append(monotonic() - began)
                if len(self._window) >= max(self.limit, _SMALLEST_WINDOW):
                    self._adapt(median(self._window))
        while self._queue and self._active < self.limit:
            if not (turn := self._queue.popleft()).done():
                self._active += 1
                turn.set_result(None)

    def pause(self, seconds: float) -> None:
        self.resume_at = max(self.resume_at, monotonic() + seconds)

    def _adapt(self, wait: float) -> None:
        # With one request at a time nothing of ours is queueing: these pages are just slower.
        self._best = wait if self.limit == 1 else min(self._best, wait)
        allowed = self._best * _TOLERANCE + _SLACK
        if wait > allowed:
            self._doubling = False
            self._set(min(self.limit - 1, int(self.limit * allowed / wait)))
        else:
            self._set(self.limit * 2 if self._doubling else self.limit + 1 + self.limit // 8)

    def _set(self, limit: int) -> None:
        self.limit = max(1, min(limit, self.most))
        self._window, self._changed_at = [], monotonic()
