"""Read a recipe from a TOML file, with changes from the command line, or from a bundle."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from emplite.model.bundle import MANIFEST_FILE, Manifest
from emplite_training.errors import TrainingError
from emplite_training.files import numbered_lines
from emplite_training.recipe import Recipe, validated_recipe

RECIPES = Path(str(files("emplite_training") / "recipes"))
BUILT_IN_RECIPES = ("shipped", "mend", "full", "distilled", "paper")


def recipe_path(name: str) -> Path:
    """A built-in recipe by name, or else the user's file."""
    return RECIPES / f"{name}.toml" if name in BUILT_IN_RECIPES else Path(name)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(line for _, line in numbered_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise TrainingError(f"{path}: {error}") from error


def load_recipe(name: str, assignments: Sequence[str] = ()) -> Recipe:
    path = recipe_path(name)
    return validated_recipe(read_toml(path), parse_assignments(assignments), str(path))


def stored_recipe(manifest: Manifest, folder: Path) -> Recipe:
    """The recipe that made the bundle in `folder`."""
    if "recipe" not in manifest.training:
        raise TrainingError(f"{folder / MANIFEST_FILE} does not say how its model was trained")
    return validated_recipe(manifest.training["recipe"], {}, str(folder / MANIFEST_FILE))


def parse_assignments(assignments: Sequence[str]) -> dict[str, Any]:
    """Values are TOML, as in `fit.epochs=3`, or a bare string; an empty one unsets the setting."""
    changes = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise TrainingError(f"expected SETTING=VALUE, such as fit.epochs=3, not {assignment!r}")
        try:
            changes[key.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            changes[key.strip()] = value or None
    return changes
