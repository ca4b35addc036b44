"""A timer that is cheap to move, for a connection that moves it with every request."""

import asyncio
from collections.abc import Callable


class Deadline:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = self._due_at = 0.0
        self.action: Callable[[], None] | None = None
        """What to do when it passes. None lifts the deadline."""

    def set(self, seconds: float, action: Callable[[], None]) -> None:
        self._due_at, self.action = self._loop.time() + seconds, action
        if not self._timer or self._due_at < self._timer_at:
            self._start_timer()

    def close(self) -> None:
        self.action = None
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _start_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_at = self._loop.call_at(self._due_at, self._check), self._due_at

    def _check(self) -> None:
        self._timer = None
        if self.action and self._due_at > self._timer_at:
            self._start_timer()
        elif self.action:
            self.action()
