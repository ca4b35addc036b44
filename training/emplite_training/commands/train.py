"""The commands that run a recipe's stages."""

import json
import logging
from argparse import Namespace
from collections.abc import Iterable, Iterator

from emplite_training.cache import Cache
from emplite_training.data.inventory import recipe_files
from emplite_training.data.labels import LabelledLine
from emplite_training.data.model_labelled import table_lines
from emplite_training.data.tables import read_kinded_lines
from emplite_training.data.unlabelled import token_windows
from emplite_training.device import use_threads
from emplite_training.errors import TrainingError
from emplite_training.export.bundle import export
from emplite_training.export.card import read_notes
from emplite_training.files import write_text
from emplite_training.pipeline import Pipeline
from emplite_training.recipe import load_recipe

log = logging.getLogger(__name__)


def train(arguments: Namespace) -> None:
    pipeline = _pipeline(arguments)
    # A missing file should stop the command before hours of work, not after.
    notes = read_notes(arguments.recipe, pipeline.recipe)
    recipe_files(pipeline.recipe, pipeline.data)
    scores = export(pipeline, arguments.output, notes).scores
    log.info("held-out score %.4f, dev score %.4f", scores["holdout"], scores["dev"])
    log.info("serve it with: emplite serve --model %s", arguments.output)


def teacher(arguments: Namespace) -> None:
    print(json.dumps(_teacher_pipeline(arguments).labeller.scores(), indent=1))


def label(arguments: Namespace) -> None:
    if arguments.file and arguments.held_out:
        raise TrainingError("give either a file of lines or --held-out")
    if not arguments.output.parent.is_dir():
        raise TrainingError(f"cannot write {arguments.output}: its folder does not exist")
    pipeline = _teacher_pipeline(arguments)
    kinded = _texts_to_label(arguments, pipeline)
    lines = pipeline.labeller.label([tokens for _, tokens in kinded])
    if (arguments.format or ("tokens" if arguments.file else "table")) == "tokens":
        write_text(_token_blocks(lines), arguments.output)
    else:
        kinds = (kind for kind, _ in kinded)
        write_text(table_lines(zip(kinds, lines, strict=True)), arguments.output)


def _texts_to_label(arguments: Namespace, pipeline: Pipeline) -> list[tuple[str, list[str]]]:
    """Each text's kind and tokens."""
    if arguments.file:
        lines = read_kinded_lines(arguments.file)
        return [(kind or "text", tokens) for kind, text in lines for tokens in token_windows(text)]
    if arguments.held_out:
        parts = {"short": pipeline.splits.holdout, "slide": pipeline.splits.slides_holdout}
        return [(kind, text.tokens) for kind, texts in parts.items() for text in texts]
    if not pipeline.sources:
        raise TrainingError(f"the recipe {arguments.recipe} has no lines to label; name a file")
    return [(source.kind, tokens) for source in pipeline.sources for tokens in source.texts]


def _token_blocks(lines: Iterable[LabelledLine]) -> Iterator[str]:
    """The format of `data.labelled`: a token and its probability on each line."""
    for line in lines:
        for token, share in zip(line.tokens, line.emphasis, strict=True):
            yield f"{token}\t{share:.4f}\n"
        yield "\n"


def _pipeline(arguments: Namespace) -> Pipeline:
    use_threads(arguments.threads)
    recipe = load_recipe(arguments.recipe, arguments.set)
    return Pipeline(recipe, arguments.data, Cache(arguments.cache))


def _teacher_pipeline(arguments: Namespace) -> Pipeline:
    pipeline = _pipeline(arguments)
    if not pipeline.recipe.teachers:
        raise TrainingError(f"the recipe {arguments.recipe} has no [[teachers]] table")
    return pipeline
