"""Measure a bundle, and write its scores and its model card."""

from pathlib import Path

import jinja2

from emplite import Emphasizer
from emplite.model.bundle import Manifest
from emplite_training.evaluation.marks import scores_by_kind
from emplite_training.evaluation.scores import evaluate, evaluation_data
from emplite_training.export.folder import CARD_FILE, write_manifest
from emplite_training.files import numbered_lines, replacing
from emplite_training.recipe import Recipe
from emplite_training.recipe_reading import recipe_path, stored_recipe

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("emplite_training.export", "."),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {"score": "{:.3f}".format, "share": "{:.2f}".format, "count": "{:,}".format}


def read_notes(recipe_name: str, recipe: Recipe) -> str:
    """The recipe's own part of the card, from the folder of the recipe's file."""
    if not recipe.card_notes:
        return ""
    path = recipe_path(recipe_name).parent / recipe.card_notes
    return "\n".join(line for _, line in numbered_lines(path))


def describe_bundle(folder: Path, data: Path, notes: str) -> Manifest:
    """In `notes`, a line that starts with "? " is replaced by the model's markup of its text."""
    emphasizer = Emphasizer(folder)
    manifest = emphasizer.bundle.manifest
    recipe = stored_recipe(manifest, folder)
    splits, teacher_labels = evaluation_data(manifest, data)
    manifest.scores |= evaluate(emphasizer, splits, teacher_labels)
    card = _TEMPLATES.get_template("card.md.jinja").render(
        name=manifest.name,
        scores=manifest.scores,
        kinds=scores_by_kind(splits.marked_holdout, emphasizer.emphasize),
        texts=manifest.training["texts"],
        recipe=recipe,
        bundle=emphasizer.bundle,
        notes="\n".join(_with_example(line, emphasizer) for line in notes.splitlines()),
    )
    with replacing(folder / CARD_FILE) as partial:
        partial.write_text(card, encoding="utf-8")
    write_manifest(manifest, folder)
    return manifest


def _with_example(line: str, emphasizer: Emphasizer) -> str:
    if not line.startswith("? "):
        return line
    return f"  > {emphasizer.emphasize(line[2:], format='markdown').formatted}"
