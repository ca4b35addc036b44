"""The commands that reproduce the papers' tables."""

import logging
from argparse import Namespace

from emplite.model.bundle import load_bundle
from emplite_training.cache import Cache
from emplite_training.data.splits import load_splits
from emplite_training.device import use_threads
from emplite_training.errors import TrainingError
from emplite_training.files import write_text
from emplite_training.papers import experiments, plots
from emplite_training.papers.report import reproduction_page
from emplite_training.recipe import DataSettings
from emplite_training.recipe_reading import load_recipe, parse_assignments


def reproduce(arguments: Namespace) -> None:
    rows = experiments.select_rows(arguments.table, arguments.row)
    use_threads(arguments.threads)
    overrides = parse_assignments(arguments.set)
    base = load_recipe("paper", arguments.set)
    runner = experiments.Experiments(base, arguments.data, Cache(arguments.cache), overrides)
    logging.getLogger("emplite_training.student").setLevel(logging.WARNING)  # a line a row will do
    for row in rows:
        experiments.save_result(runner.measure(row, arguments.seeds), arguments.results)


def report(arguments: Namespace) -> None:
    records = experiments.read_results(arguments.results)
    if not records:
        raise TrainingError(f"{arguments.results} has no results; run `emplite-train reproduce`")
    images = arguments.docs / "images"
    images.mkdir(parents=True, exist_ok=True)
    write_text([reproduction_page(records)], arguments.docs / "reproduction.md")
    splits = load_splits(arguments.data, DataSettings())
    plots.plot_tags(splits.train + splits.holdout, images / "pos-tags.png")
    plots.plot_score_against_size(load_bundle(), records, images / "score-against-size.png")
