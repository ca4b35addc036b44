"""Decide when and where a request is scored, and refuse work that would only pile up.

Small requests are scored on the event loop, where a hand-over to a thread would cost as much as
the scoring. Those that arrive in successive turns of the loop share network calls, and a lone one
waits for no timer. Large requests queue for one thread, so they hold up neither small ones nor
the probes.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from emplite.api.answers import Job
from emplite.errors import InputError

Answer = bytes | InputError

SMALL_BODY_BYTES = 2048
_BYTES_PER_TURN = 8192
_MIN_JOB_BYTES = 64
_ENOUGH_JOBS = 64


class Budget:
    """Counts the bytes held. One holder is always let in, or a large body might never be."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._held = 0

    def check(self, size: int, own: int = 0) -> None:
        if self._held > own and self._held + size > self._limit:
            raise InputError(
                f"too much work is waiting (the limit is {self._limit:,} bytes); try again shortly",
                "overloaded",
            )

    def take(self, size: int, own: int = 0) -> None:
        """`own` is what the caller holds already."""
        self.check(size, own)
        self._held += size

    def release(self, size: int) -> None:
        self._held -= size


class Scheduler:
    def __init__(
        self, answer: Callable[[Sequence[Job]], list[Answer]], max_pending_bytes: int
    ) -> None:
        self._answer = answer
        self._small, self._large = Budget(max_pending_bytes), Budget(max_pending_bytes)
        self._waiting: deque[tuple[Job, asyncio.Future[Answer]]] = deque()
        self._thread = ThreadPoolExecutor(1, "emplite-large")

    def check_room(self, body_bytes: int) -> None:
        """Refuse a large request before its body is read."""
        if body_bytes > SMALL_BODY_BYTES:
            self._large.check(body_bytes)

    async def submit(self, job: Job) -> Answer:
        loop = asyncio.get_running_loop()
        size = _size(job)
        budget = self._large if size > SMALL_BODY_BYTES else self._small
        budget.take(size)
        try:
            if budget is self._large:
                return (await loop.run_in_executor(self._thread, self._answer, [job]))[0]
            if not self._waiting:
                loop.call_soon(self._gather, 0)
            future: asyncio.Future[Answer] = loop.create_future()
            self._waiting.append((job, future))
            return await future
        finally:
            budget.release(size)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _gather(self, seen: int) -> None:
        """Let the loop turn for as long as each turn brings in more requests."""
        if seen < len(self._waiting) < _ENOUGH_JOBS:
            asyncio.get_running_loop().call_soon(self._gather, len(self._waiting))
        else:
            self._score_waiting()

    def _score_waiting(self) -> None:
        taken = []
        size = 0
        while self._waiting and size < _BYTES_PER_TURN:
            job, future = self._waiting.popleft()
            if not future.cancelled():
                taken.append((job, future))
                size += _size(job)
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._score_waiting)
        self._settle(taken)

    def _settle(self, taken: Sequence[tuple[Job, asyncio.Future[Answer]]]) -> None:
        try:
            answers = self._answer([job for job, _ in taken])
        except Exception as error:
            if len(taken) == 1:
                taken[0][1].set_exception(error)
            else:  # a fault that one request sets off must not fail its neighbours
                for entry in taken:
                    self._settle([entry])
        else:
            for (_, future), answer in zip(taken, answers, strict=True):
                future.set_result(answer)


def _size(job: Job) -> int:
    return max(len(job.body), _MIN_JOB_BYTES)
