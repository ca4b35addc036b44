"""What the routes of one app share: its models, memory budget, scheduler and metrics."""

import asyncio
from collections.abc import AsyncIterator, Generator, Sequence
from contextlib import asynccontextmanager
from threading import Lock
from typing import Any

import orjson

from emplite.api.errors import ApiError, problem_response
from emplite.api.metrics import Metrics
from emplite.api.scheduler import Item, Scheduler
from emplite.api.settings import Settings
from emplite.emphasizer import Emphasizer
from emplite.errors import BundleError, InputError
from emplite.options import Query
from emplite.results import Result

_CHARS_PER_STEP = 4096
_SMALL_RESERVATION = 524_288
_MEMORY_PER_TEXT_BYTE = 256  # the answer for one-letter words, all selected, needs the most


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.scheduler, self.metrics = settings, Scheduler(), Metrics()
        self.budget = Budget(settings)
        self.models: dict[str, Model] = {}
        self._loading = Lock()

    def load(self) -> None:
        """Load the models, unless that has been done."""
        with self._loading:
            if not self.models:
                loaded = [
                    Model(Emphasizer(each), self.metrics) for each in self.settings.model or [None]
                ]
                models = {model.bundle.manifest.name: model for model in loaded}
                if len(models) < len(loaded):
                    raise BundleError("two models have one name; change `name` in a manifest.json")
                self.metrics.describe([model.bundle for model in loaded])
                self.models = models

    def model(self, name: str | None) -> "Model":
        if name is not None and name not in self.models:
            raise InputError(f"`model`: must be one of {', '.join(self.models)}")
        return self.models[name or next(iter(self.models))]


class Model:
    """Answers in JSON. It is synchronous, so that the loop or the thread can run it."""

    def __init__(self, emphasizer: Emphasizer, metrics: Metrics) -> None:
        self._emphasizer, self._observe = emphasizer, metrics.observe_scoring
        self.bundle, self.scorer = emphasizer.bundle, emphasizer.scorer

    def answer(self, items: Sequence[Item]) -> list[bytes]:
        queries = [item for item in items if isinstance(item, Query)]
        results = iter(self._emphasizer.run(queries, self._observe))
        return [
            _to_json(next(results), item.options)
            if isinstance(item, Query)
            else b'{"error":%b}' % problem_response(item).body
            for item in items
        ]

    def answer_in_steps(
        self, items: Sequence[Item], limit: int
    ) -> Generator[None, None, list[bytes]]:
        answers: list[bytes] = []
        chars = 0
        for stop, item in enumerate(items, 1):
            chars += len(item.text) if isinstance(item, Query) else 0
            if chars >= _CHARS_PER_STEP and stop < len(items):
                answers, chars = answers + self.answer(items[len(answers) : stop]), 0
                if sum(map(len, answers)) > limit:  # only long markers make this much
                    detail = f"the answer would be over {limit:,} bytes; send fewer texts"
                    raise ApiError(422, "batch_too_large", detail)
                yield
        return answers + self.answer(items[len(answers) :])


def _to_json(result: Result, options: Any) -> bytes:
    if not options.fields:
        return result.to_json()
    return orjson.dumps(
        {name: vars(result)[name] for name in (*options.fields, "warnings", "model")}
    )


class Budget:
    """One budget of memory admits all work. Use it on the event loop only."""

    def __init__(self, settings: Settings) -> None:
        self.limit, self.reserved, self.documents_running = settings.max_memory_bytes, 0, 0
        self.largest = self.limit * 5 // 8  # so that a small document fits beside any large one
        self.per_text_byte = max(_MEMORY_PER_TEXT_BYTE, self.limit // settings.max_pending_bytes)


class Reservation:
    """The share of the budget that one connection or request has."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self.size = budget, 0

    def fits(self, size: int) -> bool:
        """The last sixteenth is kept for connections and short texts."""
        budget = self._budget
        growth = min(size, budget.largest) - self.size
        limit = budget.limit if size <= _SMALL_RESERVATION else budget.limit * 15 // 16
        return growth <= 0 or budget.reserved + growth <= limit

    def check(self, size: int) -> None:
        if not self.fits(size):
            raise ApiError(429, "overloaded", "too much work is waiting; try again shortly")

    def resize(self, size: int) -> None:
        self.check(size)
        size = min(size, self._budget.largest)
        self._budget.reserved += size - self.size
        self.size = size

    @asynccontextmanager
    async def for_document(self, size: int) -> AsyncIterator[None]:
        """A file needs far more memory once it runs. It waits for that while other files run."""
        while self._budget.documents_running and not self.fits(size):
            await asyncio.sleep(0.02)
        self.resize(size)
        self._budget.documents_running += 1
        try:
            yield
        finally:
            self._budget.documents_running -= 1
