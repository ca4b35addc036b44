"""One budget of memory admits all work: each connection and request has a reservation in it."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from emplite.api.errors import ApiError

_SMALL_BYTES = 524_288


class Budget:
    def __init__(self, limit: int) -> None:
        self.largest = limit * 5 // 8  # so that a small document fits beside any large one
        self.reserved = self._documents_running = 0
        self._limit, self._sizes = limit, dict[Hashable, int]()

    def check(self, holder: Hashable, size: int) -> None:
        if not self._fits(holder, size):
            raise ApiError(429, "overloaded", "too much work is waiting", {"Retry-After": "1"})

    def reserve(self, holder: Hashable, size: int) -> None:
        if growth := min(size, self.largest) - self._sizes.setdefault(holder, 0):
            self.check(holder, size)
            self._sizes[holder] += growth
            self.reserved += growth

    def release(self, holder: Hashable) -> None:
        self.reserved -= self._sizes.pop(holder, 0)

    @asynccontextmanager
    async def for_document(self, holder: Hashable, size: int) -> AsyncIterator[None]:
        """A file needs far more memory once it runs. It waits for that while other files run."""
        while self._documents_running and not self._fits(holder, size):
            await asyncio.sleep(0.02)
        self.reserve(holder, size)
        self._documents_running += 1
        try:
            yield
        finally:
            self._documents_running -= 1

    def _fits(self, holder: Hashable, size: int) -> bool:
        """The last sixteenth is kept for connections and short texts."""
        growth = min(size, self.largest) - self._sizes.get(holder, 0)
        limit = self._limit if size <= _SMALL_BYTES else self._limit * 15 // 16
        return growth <= 0 or self.reserved + growth <= limit
