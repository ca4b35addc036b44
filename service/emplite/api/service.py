"""What the routes of one app share: its models, memory budget, scheduler and metrics."""

from collections.abc import Generator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from threading import Lock
from typing import Any

import orjson

from emplite import BundleError, Emphasizer, InputError, Result
from emplite.api.budget import Budget
from emplite.api.errors import ApiError, problem_response
from emplite.api.metrics import Metrics
from emplite.api.scheduler import Item, Scheduler
from emplite.api.settings import Settings
from emplite.options import Query

_CHARS_PER_STEP = 4096


class Model(Emphasizer):
    def __init__(self, folder: Path | None, metrics: Metrics) -> None:
        super().__init__(folder)
        self._observe = metrics.observe_scoring

    def answer(self, items: Sequence[Item]) -> list[bytes]:
        results = iter(self.run([item for item in items if isinstance(item, Query)], self._observe))
        return [
            _to_json(next(results), item.options)
            if isinstance(item, Query)
            else b'{"error":%b}' % bytes(problem_response(item).body)
            for item in items
        ]

    def steps(self, items: Sequence[Item], max_bytes: int) -> Generator[None, None, list[bytes]]:
        answers: list[bytes] = []
        starts = accumulate((len(getattr(item, "text", "")) for item in items), initial=0)
        for _, step in groupby(items, lambda _: next(starts) // _CHARS_PER_STEP):
            answers += self.answer(list(step))
            if sum(map(len, answers)) > max_bytes:  # only long markers make this much
                raise ApiError(422, "batch_too_large", f"the answer is over {max_bytes:,} bytes")
            yield
        return answers


def _to_json(result: Result, options: Any) -> bytes:
    names = options.fields and (*options.fields, "warnings", "model")
    return orjson.dumps({name: vars(result)[name] for name in names}) if names else result.to_json()


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.budget = settings, Budget(settings.max_memory_bytes)
        self.scheduler, self.metrics, self._loading = Scheduler(), Metrics(), Lock()
        self.models: dict[str, Model] = {}

    def load(self) -> None:
        with self._loading:
            if not self.models:
                models = [Model(folder, self.metrics) for folder in self.settings.model or [None]]
                if len({model.bundle.manifest.name for model in models}) < len(models):
                    raise BundleError("two models have one name; change `name` in a manifest.json")
                self.metrics.set_models([model.bundle for model in models])
                self.models = {model.bundle.manifest.name: model for model in models}

    def model(self, name: str | None) -> Model:
        if name is not None and name not in self.models:
            raise InputError(f"`model`: must be one of {', '.join(self.models)}")
        return self.models[name or next(iter(self.models))]
