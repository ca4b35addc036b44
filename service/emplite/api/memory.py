"""One account of the memory that a worker holds for its clients.

Each connection and each request has a `Hold`, and resizes it as it keeps more or less. A hold that
cannot grow means a 429.
"""

from emplite.api.problems import HttpError

_SMALL_HOLD_BYTES = 65_536


class MemoryAccount:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.held = 0
        self.largest_hold = limit * 3 // 4

    @property
    def is_busy(self) -> bool:
        """Whether answers should be sent as they are made, rather than be kept until whole."""
        return self.held > self.limit // 4


class Hold:
    """One holder's entry in the account. Use it on the event loop only."""

    __slots__ = ("_account", "_size")

    def __init__(self, account: MemoryAccount) -> None:
        self._account, self._size = account, 0

    def check(self, size: int) -> int:
        """Raise unless the hold could have this size now. Returns what it would count for."""
        limit = self._account.limit
        if size > _SMALL_HOLD_BYTES:
            # Raised limits may allow a request more than the account has. It runs nearly alone.
            size = min(size, self._account.largest_hold)
            limit = limit * 7 // 8  # the rest is kept for small requests and the probes
        if size > self._size and self._account.held + size - self._size > limit:
            raise HttpError("overloaded", "the service has no memory free; try again shortly")
        return size

    def resize(self, size: int) -> None:
        """Shrinking always succeeds."""
        size = self.check(size)
        self._account.held += size - self._size
        self._size = size
