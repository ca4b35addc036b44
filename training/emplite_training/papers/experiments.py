"""Run the papers' rows (recipes/experiments.toml) through the one pipeline."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from emplite_training.cache import Cache
from emplite_training.errors import TrainingError
from emplite_training.evaluation import match
from emplite_training.export.check import checked_model
from emplite_training.files import replacing
from emplite_training.papers import baselines
from emplite_training.pipeline import Pipeline
from emplite_training.recipe import Recipe
from emplite_training.recipe_reading import RECIPES, read_toml
from emplite_training.student.validation import predict

log = logging.getLogger(__name__)

Record = dict[str, Any]


@dataclass(frozen=True)
class Row:
    table: str
    name: str
    paper: float | None = None
    seeds: int = 5
    changes: dict[str, Any] = field(default_factory=dict)
    mean_of: Sequence[str] = ()
    baseline: str | None = None


class Run(NamedTuple):
    predicted: list[list[float]]
    parameters: int | None = None
    size_bytes: int | None = None


def all_rows() -> list[Row]:
    content = read_toml(RECIPES / "experiments.toml")
    rows = []
    for table, entries in content["tables"].items():
        for entry in entries:
            changes = dict(_flattened(content["presets"].get(entry.pop("preset", None), {})))
            changes |= _flattened(entry.pop("set", {}))
            seeds = {"seeds": changes.pop("seeds")} if "seeds" in changes else {}
            rows.append(Row(table, changes=changes, **seeds | entry))
    return rows


def select_rows(table: str | None, name: str | None) -> list[Row]:
    rows = all_rows()
    if table and table not in (tables := dict.fromkeys(row.table for row in rows)):
        raise TrainingError(f"there is no table {table!r}; choose from {', '.join(tables)}")
    rows = [row for row in rows if table in (None, row.table)]
    if name and name not in (names := [row.name for row in rows]):
        raise TrainingError(f"there is no row {name!r}; choose from {', '.join(map(repr, names))}")
    return [row for row in rows if name in (None, row.name)]


class Experiments:
    def __init__(
        self, base: Recipe, data: Path, cache: Cache, overrides: Mapping[str, Any] | None = None
    ) -> None:
        """`overrides` win over every row's own settings."""
        self._base, self._data, self._cache = base, data, cache
        self._overrides = dict(overrides or {})
        self.splits = Pipeline(base, data, cache).splits

    def measure(self, row: Row, seeds: int | None = None) -> Record:
        runs = [self._run(row, seed) for seed in range(1, (seeds or row.seeds) + 1)]
        gold = [text.probabilities for text in self.splits.dev]
        tables = [match.overlaps(gold, run.predicted) for run in runs]
        scores = [match.mean_match(table) for table in tables]
        log.info("%s, %s: %.4f", row.table, row.name, fmean(scores))
        return {
            "table": row.table,
            "name": row.name,
            "score": round(fmean(scores), 4),
            "runs": [round(score, 4) for score in scores],
            "paper": row.paper,
            "match": np.mean([match.match_m(t) for t in tables], axis=0).round(4).tolist(),
            "parameters": runs[0].parameters,
            "size_bytes": runs[0].size_bytes,
        }

    def _run(self, row: Row, seed: int) -> Run:
        dev = self.splits.dev
        if row.baseline == "random":
            return Run(baselines.random_scores(dev, seed))
        if row.baseline == "word means":
            return Run(baselines.word_means(dev, self.splits.train + self.splits.holdout))
        if row.baseline == "keywords":
            return Run(baselines.keywords(dev))
        if row.mean_of:
            members = [self._run(select_rows(row.table, name)[0], seed) for name in row.mean_of]
            by_text = zip(*(member.predicted for member in members), strict=True)
            parameters = sum(member.parameters or 0 for member in members)
            return Run([np.mean(scores, axis=0).tolist() for scores in by_text], parameters)

        recipe = self._base.changed(row.changes | self._overrides | {"fit.seed": seed})
        pipeline = Pipeline(recipe, self._data, self._cache)
        pipeline.splits = self.splits
        network = pipeline.network
        size = None
        if network.words and seed == 1:
            sample = pipeline.validation.encoded
            size = len(checked_model(network, pipeline.objective, pipeline.vocabulary, sample))
        parameters = sum(weight.numel() for weight in network.parameters() if weight.requires_grad)
        rows = predict(
            network, pipeline.objective, pipeline.encoder.encode([t.tokens for t in dev])
        )
        predicted = [text.item_scores(row) for text, row in zip(dev, rows, strict=True)]
        return Run(predicted, parameters, size)


def read_results(path: Path) -> list[Record]:
    try:
        return list(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else []
    except ValueError as error:
        raise TrainingError(f"{path} is damaged: {error}") from error


def save_result(record: Record, path: Path) -> None:
    """Replace that row's record, and keep the others."""
    records = {(old["table"], old["name"]): old for old in [*read_results(path), record]}
    ordered = [records.pop((row.table, row.name), None) for row in all_rows()]
    lines = ",\n".join(json.dumps(entry) for entry in [*ordered, *records.values()] if entry)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial:
        partial.write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def _flattened(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
