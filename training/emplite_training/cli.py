"""The `emplite-train` command's arguments. The `commands` folder does the work."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from emplite.errors import EmpLiteError
from emplite_training.adapt import command as adapt
from emplite_training.recipe_reading import BUILT_IN_RECIPES

_Option = tuple[str, dict[str, Any]]


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("emplite_training").setLevel(logging.INFO)
    try:
        resolve_name(f"emplite_training.{arguments.function}")(arguments)
    except ModuleNotFoundError as error:
        hint = "install the training extra: pip install '.[train]' in the project's folder"
        print(f"emplite-train: {error}; {hint}", file=sys.stderr)
        return 2
    except (EmpLiteError, OSError) as error:
        print(f"emplite-train: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        hint = "; the same command resumes the work" if "cache" in arguments else ""
        print(f"emplite-train: interrupted{hint}", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="emplite-train", description="Train EmpLite models.")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str, *options: _Option) -> None:
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(function=f"commands.{module}:{name}")
        for flag, settings in options:
            subparser.add_argument(flag, **settings)

    summary = "teach a bundle a house style from marked examples"
    adapt_parser = subparsers.add_parser("adapt", help=summary, description=summary)
    adapt_parser.set_defaults(function="adapt.command:run")
    adapt.add_arguments(adapt_parser)

    data = _path("--data", "folder of the data", default="data")
    bundle = _path("--output", "folder of the bundle", default="model_artifacts/emplite_model")
    results = _path("--results", "file of measured rows", default="training/results.json")
    model = _option("--model", "folder of a bundle (default: the shipped one)", type=Path)
    output = _option("output", "file to write", type=Path, metavar="OUTPUT")
    choices = f"{', '.join(BUILT_IN_RECIPES)} or a TOML file"
    recipe = _option("--recipe", f"{choices} (default: shipped)", default="shipped")
    stage = (
        data,
        _path("--cache", "folder of finished and interrupted stages", default=".cache/emplite"),
        _option(
            "--set",
            "change a setting of the recipe, such as fit.epochs=3; may be repeated",
            action="append",
            default=[],
            metavar="SETTING=VALUE",
        ),
        _option("--threads", "CPU threads (default: 1)", type=_positive, default=1),
    )
    command(
        "download",
        "download",
        "fetch the SemEval-2020 files and check their hashes",
        data,
        _option("--source", "URL of a mirror's folder"),
    )
    command(
        "train",
        "train",
        "run a recipe's stages and export the bundle",
        recipe,
        *stage,
        _option(
            "--output",
            "folder of the bundle, which is replaced (default: a new one, bundles/NAME)",
            type=Path,
        ),
    )
    command(
        "teacher",
        "train",
        "fine-tune a recipe's teachers and score them",
        recipe,
        *stage,
    )
    command(
        "label",
        "train",
        "have the teachers label a file of lines, or all of the recipe's lines",
        _option("file", "lines to label", type=Path, nargs="?", metavar="FILE"),
        output,
        _option("--held-out", "label the held-out texts instead", action="store_true"),
        _option("--format", "what data.model_labelled reads", choices=["table"]),
        recipe,
        *stage,
    )
    command(
        "evaluate",
        "evaluate",
        "score a bundle through the service's code",
        data,
        model,
        _option("--plot", "PNG file to draw the calibration in", type=Path),
    )
    command(
        "card",
        "evaluate",
        "measure a bundle again, and rewrite its scores and its model card",
        recipe,
        data,
        bundle,
    )
    command(
        "predict",
        "predict",
        "write a task file's scores in the submission format",
        _option("file", "a file in the task's format", type=Path, metavar="FILE"),
        output,
        model,
    )
    command(
        "reproduce",
        "papers",
        "measure the papers' rows",
        _option(
            "--table", "architecture, augmentation, labels, ordinal or baseline (default: all)"
        ),
        _option("--row", "a row's name (default: all)"),
        _option("--seeds", "runs for each row (default: the row's own number)", type=_positive),
        results,
        *stage,
    )
    command(
        "report",
        "papers",
        "write the docs' page and plots from the results",
        data,
        results,
        _path("--docs", "folder of the docs", default="docs"),
    )
    return parser


def _option(flag: str, explanation: str, **settings: Any) -> _Option:
    return flag, {"help": explanation, **settings}


def _path(flag: str, explanation: str, *, default: str) -> _Option:
    return _option(flag, f"{explanation} (default: {default})", type=Path, default=Path(default))


def _positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError("must be a whole number from 1")
    return int(value)
