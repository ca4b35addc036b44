"""What each `emplite-train` command does."""

import json
import logging
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

import torch

from emplite import Emphasizer
from emplite.model.bundle import load_bundle
from emplite_training.cache import Cache, replacing
from emplite_training.data import download as downloads
from emplite_training.data.corpus import numbered_lines
from emplite_training.data.splits import load_splits
from emplite_training.data.unlabelled import read_plain_lines, token_windows
from emplite_training.errors import TrainingError
from emplite_training.evaluation import scores as evaluation
from emplite_training.evaluation.submission import submission_lines
from emplite_training.export.bundle import export
from emplite_training.papers import experiments, plots
from emplite_training.papers.report import reproduction_page
from emplite_training.pipeline import Pipeline
from emplite_training.recipe import DataSettings, load_recipe, parse_assignments, recipe_path

log = logging.getLogger(__name__)


def download(arguments: Namespace) -> None:
    downloads.download(arguments.data, arguments.source or downloads.SOURCE)


def train(arguments: Namespace) -> None:
    pipeline = _pipeline(arguments)
    notes = ""
    if name := pipeline.recipe.card_notes:
        path = recipe_path(arguments.recipe).parent / name
        notes = "\n".join(line for _, line in numbered_lines(path))
    for path in pipeline.data_files().values():  # before hours of work, not after
        if not path.is_file():
            raise TrainingError(f"the recipe reads {path}, which is missing; see docs/training.md")
    scores = export(pipeline, arguments.output, notes).scores
    log.info("held-out score %.4f, dev score %.4f", scores["holdout"], scores["dev"])
    log.info("serve it with: emplite serve --model %s", arguments.output)


def teacher(arguments: Namespace) -> None:
    print(json.dumps(_teacher_pipeline(arguments).teacher_scores(), indent=1))


def label(arguments: Namespace) -> None:
    texts = [tokens for line in read_plain_lines(arguments.file) for tokens in token_windows(line)]
    by_text = _teacher_pipeline(arguments).labeller.probabilities(texts)
    blocks = (
        "".join(f"{token}\t{score:.4f}\n" for token, score in zip(*pair, strict=True)) + "\n"
        for pair in zip(texts, by_text, strict=True)
    )
    _write(blocks, arguments.output)


def evaluate(arguments: Namespace) -> None:
    emphasizer = Emphasizer(arguments.model)
    trained_with = emphasizer.bundle.manifest.training.get("recipe", {}).get("data", {})
    settings = DataSettings(
        holdout_share=trained_with.get("holdout_share", DataSettings().holdout_share),
        slides=[n for n in trained_with.get("slides", []) if (arguments.data / n).is_file()],
    )
    splits = load_splits(arguments.data, settings)
    print(json.dumps(evaluation.evaluate(emphasizer, splits), indent=1))
    if arguments.plot:
        predicted = [evaluation.item_probabilities(emphasizer, text.items) for text in splits.dev]
        plots.plot_calibration(splits.dev, predicted, arguments.plot)


def predict(arguments: Namespace) -> None:
    _write(submission_lines(Emphasizer(arguments.model), arguments.file), arguments.output)


def reproduce(arguments: Namespace) -> None:
    rows = experiments.select_rows(arguments.table, arguments.row)
    torch.set_num_threads(arguments.threads)
    overrides = parse_assignments(arguments.set)
    base = load_recipe("paper", arguments.set)
    runner = experiments.Experiments(base, arguments.data, Cache(arguments.cache), overrides)
    for stage in ("student", "pipeline"):  # a line for each row is enough
        logging.getLogger(f"emplite_training.{stage}").setLevel(logging.WARNING)
    for row in rows:
        experiments.save_result(runner.measure(row, arguments.seeds), arguments.results)


def report(arguments: Namespace) -> None:
    records = experiments.read_results(arguments.results)
    if not records:
        raise TrainingError(f"{arguments.results} has no results; run `emplite-train reproduce`")
    images = arguments.docs / "images"
    images.mkdir(parents=True, exist_ok=True)
    _write([reproduction_page(records)], arguments.docs / "reproduction.md")
    splits = load_splits(arguments.data, DataSettings())
    plots.plot_tags(splits.train + splits.holdout, images / "pos-tags.png")
    plots.plot_score_against_size(load_bundle(), records, images / "score-against-size.png")


def _pipeline(arguments: Namespace) -> Pipeline:
    torch.set_num_threads(arguments.threads)
    recipe = load_recipe(arguments.recipe, arguments.set)
    return Pipeline(recipe, arguments.data, Cache(arguments.cache))


def _teacher_pipeline(arguments: Namespace) -> Pipeline:
    pipeline = _pipeline(arguments)
    if not pipeline.recipe.teachers:
        raise TrainingError(f"the recipe {arguments.recipe} has no [[teachers]] table")
    return pipeline


def _write(pieces: Iterable[str], path: Path) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(pieces)
    log.info("wrote %s", path)
