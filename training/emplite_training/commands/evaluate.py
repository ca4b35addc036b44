"""The commands that measure a finished bundle."""

import json
import logging
from argparse import Namespace

from emplite import Emphasizer
from emplite.model.bundle import read_manifest
from emplite_training.evaluation import scores
from emplite_training.evaluation.marks import mark_calibration
from emplite_training.evaluation.plots import plot_calibration
from emplite_training.export.card import describe_bundle, read_notes
from emplite_training.export.folder import CARD_FILE
from emplite_training.recipe_reading import stored_recipe

log = logging.getLogger(__name__)


def evaluate(arguments: Namespace) -> None:
    emphasizer = Emphasizer(arguments.model)
    data = scores.evaluation_data(emphasizer.bundle.manifest, arguments.data)
    print(json.dumps(scores.evaluate(emphasizer, *data), indent=1))
    if arguments.plot:
        dev = scores.dev_calibration(emphasizer, data.splits.dev)
        marked = mark_calibration(data.splits.marked_holdout, emphasizer.emphasize)
        plot_calibration(dev, marked, arguments.plot)


def card(arguments: Namespace) -> None:
    recipe = stored_recipe(read_manifest(arguments.output), arguments.output)
    notes = read_notes(arguments.recipe, recipe)
    describe_bundle(arguments.output, arguments.data, notes)
    log.info("wrote %s", arguments.output / CARD_FILE)
