"""When and where work is done, so that a request's wait goes by its own size."""

import asyncio
from collections import deque
from collections.abc import Callable, Generator, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from emplite.errors import InputError
from emplite.options import Query

_T = TypeVar("_T")
Item = Query | InputError  # a text to score, or the error that stands in its place
Answer = Callable[[Sequence[Item]], list[bytes]]
_Waiting = tuple[Sequence[Item], int, asyncio.Future[list[bytes]]]

SMALL_REQUEST_BYTES = 2048
_REQUESTS_TO_GATHER = 64
_BYTES_PER_RUN = 8192
_SMALLEST_CLASS_BYTES = 16_384


class Scheduler:
    """Its queues are by event loop, because a test client starts a loop for each request."""

    def __init__(self) -> None:
        self._gathering: dict[Hashable, deque[_Waiting]] = {}
        self._queues = WeakValueDictionary[Hashable, asyncio.Lock]()
        self._thread = ThreadPoolExecutor(1, "emplite")

    async def score_together(self, answer: Answer, items: Sequence[Item], size: int) -> list[bytes]:
        """For short texts: they share model runs, on the loop, where no thread has to wake."""
        loop = asyncio.get_running_loop()
        if (loop, answer) not in self._gathering:
            self._gathering[loop, answer] = deque()
            loop.call_soon(self._gather, loop, answer, 0)
        future: asyncio.Future[list[bytes]] = loop.create_future()
        self._gathering[loop, answer].append((items, size, future))
        return await future

    def queue(self, kind: str, size: int) -> asyncio.Lock:
        """Long jobs of about one size finish in order; none waits for one eight times as large."""
        size_class = ((size // _SMALLEST_CLASS_BYTES).bit_length() + 2) // 3
        key = asyncio.get_running_loop(), kind, size_class
        return self._queues.setdefault(key, asyncio.Lock())

    async def run_steps(self, steps: Generator[object, None, _T]) -> _T:
        """The jobs that head their queues share one thread, step by step."""
        results: list[_T] = []

        def step() -> None:
            try:
                next(steps)
            except StopIteration as finished:
                results.append(finished.value)

        while not results:
            await asyncio.get_running_loop().run_in_executor(self._thread, step)
        return results[0]

    def _gather(self, loop: asyncio.AbstractEventLoop, answer: Answer, seen: int) -> None:
        """Wait while each pass of the loop brings in more requests. A lone one does not wait."""
        waiting, taken, size = self._gathering[loop, answer], [], 0
        if not seen < len(waiting) < _REQUESTS_TO_GATHER:
            while waiting and size < _BYTES_PER_RUN:
                taken.append(waiting.popleft())
                size += taken[-1][1]
            _settle(answer, [request for request in taken if not request[2].cancelled()])
        if waiting:
            loop.call_soon(self._gather, loop, answer, len(waiting))
        else:
            del self._gathering[loop, answer]


def _settle(answer: Answer, requests: Sequence[_Waiting]) -> None:
    try:
        answers = iter(answer([item for items, _, _ in requests for item in items]))
        for items, _, future in requests:
            future.set_result([next(answers) for _ in items])
    except Exception as error:
        for request in requests:  # a fault that one request sets off must not fail the others
            if len(requests) > 1:
                _settle(answer, [request])
            else:
                request[2].set_exception(error)
