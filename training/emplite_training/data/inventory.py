"""Find the data files that a recipe reads."""

from pathlib import Path

from emplite.model.bundle import MODEL_FILE
from emplite_training.data.marked import marked_files
from emplite_training.data.splits import semeval_folder
from emplite_training.errors import TrainingError
from emplite_training.files import bundle_folder, matching_files
from emplite_training.recipe import Recipe


def recipe_files(recipe: Recipe, data: Path) -> dict[str, Path]:
    """By their folder and name. It is an error if one is missing."""
    settings, semeval = recipe.data, semeval_folder(data)
    names = [*settings.labelled, *settings.slides, settings.model_labelled_holdout, settings.glove]
    names += [recipe.tagger.text, *(source.path for source in settings.unlabelled)]
    bundles = [name for name in (recipe.tagger.bundle, recipe.fit.start_from) if name]
    paths = [
        semeval / "train.txt",
        semeval / "dev.txt",
        *(data / name for name in names if name),
        *marked_files(data, settings.marked),
        *matching_files(data, settings.model_labelled),
        *(bundle_folder(data, name) / MODEL_FILE for name in bundles),
    ]
    for path in paths:
        if not path.is_file():
            raise TrainingError(
                f"the recipe reads {path}, which is missing; docs/training.md says where each "
                "file comes from, and what the other recipes need"
            )
    return {f"{path.parent.name}/{path.name}": path for path in paths}
