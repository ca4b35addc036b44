"""The commands that run a recipe's stages."""

import json
import logging
from argparse import Namespace
from collections import defaultdict
from pathlib import Path

from emplite.model.bundle import MANIFEST_FILE
from emplite_training.cache import Cache
from emplite_training.data.inventory import recipe_files
from emplite_training.data.model_labelled import table_lines
from emplite_training.data.tables import read_kinded_lines
from emplite_training.data.unlabelled import Source, token_windows
from emplite_training.device import use_threads
from emplite_training.errors import TrainingError
from emplite_training.export.bundle import export
from emplite_training.export.card import read_notes
from emplite_training.files import write_text
from emplite_training.pipeline import Pipeline
from emplite_training.recipe_reading import load_recipe

log = logging.getLogger(__name__)


def train(arguments: Namespace) -> None:
    pipeline = _pipeline(arguments)
    output = arguments.output or Path("bundles", pipeline.recipe.name)
    if not arguments.output and (output / MANIFEST_FILE).exists():
        raise TrainingError(f"{output} holds a bundle; to replace it, give --output {output}")
    # A missing file should stop the command before hours of work, not after.
    notes = read_notes(arguments.recipe, pipeline.recipe)
    recipe_files(pipeline.recipe, pipeline.data)
    scores = export(pipeline, output, notes).scores
    log.info("held-out score %.4f, dev score %.4f", scores["holdout"], scores["dev"])
    log.info("serve it with: emplite serve --model %s", output)


def teacher(arguments: Namespace) -> None:
    print(json.dumps(_teacher_pipeline(arguments).labeller.scores(), indent=1))


def label(arguments: Namespace) -> None:
    if arguments.file and arguments.held_out:
        raise TrainingError("give either a file of lines or --held-out")
    if not arguments.output.parent.is_dir():
        raise TrainingError(f"cannot write {arguments.output}: its folder does not exist")
    pipeline = _teacher_pipeline(arguments)
    labelled = (
        (source.kind, line)
        for source in _sources_to_label(arguments, pipeline)
        for line in pipeline.labeller.label(source.texts, source.editor_share)
    )
    write_text(table_lines(labelled), arguments.output)


def _sources_to_label(arguments: Namespace, pipeline: Pipeline) -> list[Source]:
    if arguments.file:
        by_kind: dict[str, list[list[str]]] = defaultdict(list)
        for kind, text in read_kinded_lines(arguments.file):
            by_kind[kind or "text"] += token_windows(text)
        share = float(bool(pipeline.splits.marked))
        return [Source(kind, texts, editor_share=share) for kind, texts in by_kind.items()]
    if arguments.held_out:
        parts = {"short": pipeline.splits.holdout, "slide": pipeline.splits.slides_holdout}
        return [Source(kind, [text.tokens for text in texts]) for kind, texts in parts.items()]
    if not pipeline.sources:
        raise TrainingError(f"the recipe {arguments.recipe} has no lines to label; name a file")
    return pipeline.sources


def _pipeline(arguments: Namespace) -> Pipeline:
    use_threads(arguments.threads)
    recipe = load_recipe(arguments.recipe, arguments.set)
    return Pipeline(recipe, arguments.data, Cache(arguments.cache))


def _teacher_pipeline(arguments: Namespace) -> Pipeline:
    pipeline = _pipeline(arguments)
    if not pipeline.recipe.teachers:
        raise TrainingError(f"the recipe {arguments.recipe} has no [[teachers]] table")
    return pipeline
