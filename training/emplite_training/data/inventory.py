"""Find the data files that a recipe reads."""

from collections.abc import Sequence
from glob import glob
from pathlib import Path

from emplite.model.bundle import MODEL_FILE, TAGGER_FILE
from emplite_training.data.splits import semeval_folder
from emplite_training.errors import TrainingError
from emplite_training.recipe import Recipe


def matching_files(data: Path, patterns: Sequence[str]) -> list[Path]:
    """The files that each pattern names. One that matches none stands for itself."""
    found = (sorted(glob(pattern, root_dir=data)) or [pattern] for pattern in patterns)  # noqa: PTH207
    return [data / name for names in found for name in names]


def recipe_files(recipe: Recipe, data: Path) -> dict[str, Path]:
    """By their folder and name. It is an error if one is missing."""
    settings, semeval = recipe.data, semeval_folder(data)
    names = [*settings.labelled, *settings.slides, settings.model_labelled_holdout, settings.glove]
    names += [recipe.tagger.text, *(source.path for source in settings.unlabelled)]
    bundles = {TAGGER_FILE: recipe.tagger.bundle, MODEL_FILE: recipe.fit.start_from}
    paths = [
        semeval / "train.txt",
        semeval / "dev.txt",
        *(data / name for name in names if name),
        *matching_files(data, settings.model_labelled),
        *(data / folder / name for name, folder in bundles.items() if folder),
    ]
    for path in paths:
        if not path.is_file():
            raise TrainingError(
                f"the recipe reads {path}, which is missing; docs/training.md says where each "
                "file comes from, and what the other recipes need"
            )
    return {f"{path.parent.name}/{path.name}": path for path in paths}
