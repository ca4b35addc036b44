"""Command-line flags, derived from the Pydantic models that declare the options."""

import argparse
import os
import re
from collections.abc import Iterable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

from pydantic import BaseModel

from emplite.options import SelectionOptions

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
"""What a command's module adds its parser to."""


def add_flags(
    parser: argparse._ActionsContainer,
    model: type[BaseModel],
    names: Iterable[str] | None = None,
    **metavars: str | tuple[str, ...],
) -> None:
    """Add a flag for each field in `names`, or for all. A flag that is left out gives None."""
    for name in model.model_fields if names is None else names:
        field = model.model_fields[name]
        settings = _settings(field.annotation)
        if name in metavars:
            settings["metavar"] = metavars[name]
        description = re.sub(
            r"`(\w+)`",
            lambda match: _flag(match[1]) if match[1] in model.model_fields else match[1],
            (field.description or "").replace("%", "%%"),
        )
        if settings.get("action") == "append":
            description += " Can be repeated."
        parser.add_argument(_flag(name), default=None, help=description, **settings)


def given_values(arguments: argparse.Namespace, model: type[BaseModel]) -> dict[str, Any]:
    """The values of the model's flags that were given, by field name."""
    values = {name: getattr(arguments, name, None) for name in model.model_fields}
    return {name: value for name, value in values.items() if value is not None}


def add_selection_flags(parser: argparse.ArgumentParser) -> None:
    """Add the selection options, and `--model`."""
    group = parser.add_argument_group("selection")
    terms = dict.fromkeys(("always", "never", "keep_together"), "WORDS")
    add_flags(group, SelectionOptions, None, threshold="P", density="SHARE", **terms)
    default = os.environ.get("EMPLITE_MODEL", "").split(os.pathsep)[0] or None
    group.add_argument("--model", metavar="DIR", default=default, help="The folder of a bundle.")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _settings(annotation: Any) -> dict[str, Any]:
    """What argparse needs to read a value of this type. The model checks the rest."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        return _settings(next(part for part in parts if part is not NoneType))
    if origin is Literal:
        return {"choices": parts}
    if origin is tuple:
        count = {"action": "append"} if parts[-1] is ... else {"nargs": len(parts)}
        return _settings(parts[0]) | count
    if annotation is bool:
        return {"action": "store_true"}
    return {"type": annotation, "metavar": "N"} if annotation in (int, float) else {}
