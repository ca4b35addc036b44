"""Decide when and where work is done, so that a request's wait goes by its own size."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from starlette.requests import ClientDisconnect

from emplite.api.answers import Job
from emplite.api.exchange import Exchange
from emplite.api.problems import HttpError

SMALL_JOB_BYTES = 2048
_BYTES_PER_TURN = 8192
_ENOUGH_JOBS = 64

_Waiting = tuple[Job, Callable[[], bool], asyncio.Future[bytes]]


class Backlog:
    """Limits the bytes of requests that wait, and so the wait. One request is always let in."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._waiting = 0

    def check(self, size: int) -> None:
        if self._waiting and self._waiting + size > self._limit:
            raise HttpError(
                "overloaded",
                f"too much work is waiting (the limit is {self._limit:,} bytes); try again shortly",
            )

    def add(self, size: int) -> None:
        self.check(size)
        self._waiting += size

    def remove(self, size: int) -> None:
        self._waiting -= size


class SmallJobs:
    """Scores on the event loop, where handing over to a thread would cost as much as scoring.

    Jobs that arrive in successive turns of the loop share model runs. A lone one does not wait.
    """

    def __init__(self, answer: Callable[[Sequence[Job]], list[bytes | Exception]]) -> None:
        self._answer = answer
        self._waiting: deque[_Waiting] = deque()

    def submit(self, job: Job, client_left: Callable[[], bool]) -> asyncio.Future[bytes]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._gather, 0)
        future: asyncio.Future[bytes] = loop.create_future()
        self._waiting.append((job, client_left, future))
        return future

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
            job, client_left, future = self._waiting.popleft()
            if future.cancelled():
                continue
            if client_left():
                future.set_exception(ClientDisconnect())
            else:
                taken.append((job, future))
                size += job.size
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._score_waiting)
        self._settle(taken)

    def _settle(self, taken: Sequence[tuple[Job, asyncio.Future[bytes]]]) -> None:
        try:
            answers = self._answer([job for job, _ in taken])
        except Exception as error:
            if len(taken) == 1:
                taken[0][1].set_exception(error)
            else:  # a fault that one request sets off must not fail the others
                for entry in taken:
                    self._settle([entry])
        else:
            for (_, future), answer in zip(taken, answers, strict=True):
                if isinstance(answer, Exception):
                    future.set_exception(answer)
                else:
                    future.set_result(answer)


class Work(Protocol):
    """A large job, cut into short steps."""

    done: bool
    memory_needed: int
    """The most bytes that the steps to come will hold, with the piece that one of them returns."""

    def step(self) -> bytes:
        """Do a little more, and return the next piece of the answer, which may be empty."""


class LargeJobs:
    """Runs steps on one thread, so that they hold up neither small jobs nor the probes.

    First steps and later steps stand in two lines, which the thread serves in turn. So a job of
    one step does not wait for the long jobs, and those still move on.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "emplite-large")
        self._first_steps, self._later_steps = asyncio.Lock(), asyncio.Lock()

    async def run(
        self, work: Work, exchange: Exchange
    ) -> tuple[list[bytes], AsyncIterator[bytes] | None]:
        """The whole answer if memory is plentiful; else its beginning, and the rest on demand."""
        pieces: list[bytes] = []
        size, line = 0, self._first_steps
        exchange.hold.resize(work.memory_needed)
        while True:
            piece = await self._step(work, exchange, line)
            exchange.hold.resize(size + (len(piece) if work.done else work.memory_needed))
            size, line = size + len(piece), self._later_steps
            if piece:
                pieces.append(piece)
            if work.done:
                return pieces, None
            if pieces and exchange.memory.is_busy:
                return pieces, self._rest(work, exchange)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    async def _rest(self, work: Work, exchange: Exchange) -> AsyncIterator[bytes]:
        exchange.hold.resize(work.memory_needed)  # the beginning has been sent
        while not work.done:
            yield await self._step(work, exchange, self._later_steps)

    async def _step(self, work: Work, exchange: Exchange, line: asyncio.Lock) -> bytes:
        async with line:
            if exchange.client_left():
                raise ClientDisconnect
            return await asyncio.get_running_loop().run_in_executor(self._thread, work.step)
