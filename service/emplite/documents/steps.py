"""Long work is a generator: it yields wherever it can pause, and returns its result."""

from collections.abc import Callable, Generator
from time import perf_counter
from typing import TypeVar

_Step = TypeVar("_Step")
_Result = TypeVar("_Result")


def relay(
    steps: Generator[_Step, None, _Result], progress: Callable[[_Step], float], every: float = 0
) -> Generator[float, None, _Result]:
    """Take the steps, and yield the progress at most once in `every` seconds of work."""
    pause_at = perf_counter() + every
    while True:
        try:
            step = next(steps)
        except StopIteration as finished:
            result: _Result = finished.value
            return result
        if perf_counter() >= pause_at:
            yield progress(step)
            pause_at = perf_counter() + every


def run_to_end(
    steps: Generator[_Step, None, _Result], watch: Callable[[_Step], object] = lambda _: None
) -> _Result:
    """Take all the steps, and give the result."""
    while True:
        try:
            watch(next(steps))
        except StopIteration as finished:
            result: _Result = finished.value
            return result
