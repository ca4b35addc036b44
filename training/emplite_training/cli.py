"""The `emplite-train` command."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from emplite.errors import EmpLiteError


def _positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError("must be a whole number from 1")
    return int(value)


def _path(default: str, explanation: str) -> dict[str, Any]:
    return {"type": Path, "default": Path(default), "help": f"{explanation} (default: {default})"}


_OPTIONS: dict[str, dict[str, Any]] = {
    "file": {"type": Path, "metavar": "FILE"},
    "output": {"type": Path, "metavar": "OUTPUT"},
    "--data": _path("data", "folder of the data"),
    "--output": _path("model_artifacts/emplite_model", "folder to write the bundle to"),
    "--cache": _path(".cache/emplite", "folder of finished and interrupted stages"),
    "--results": _path("training/results.json", "file of measured rows"),
    "--docs": _path("docs", "folder of the docs"),
    "--recipe": {"default": "distilled", "help": "distilled (default), paper, or a TOML file"},
    "--set": {
        "action": "append",
        "default": [],
        "metavar": "SETTING=VALUE",
        "help": "change a setting of the recipe, such as fit.epochs=3; may be repeated",
    },
    "--threads": {"type": _positive, "default": 1, "help": "CPU threads (default: 1)"},
    "--model": {"type": Path, "help": "folder of a bundle (default: the shipped one)"},
    "--plot": {"type": Path, "help": "PNG file to draw the calibration in"},
    "--source": {"help": "URL of a mirror's folder"},
    "--table": {"help": "architecture, augmentation, labels, ordinal or baseline (default: all)"},
    "--row": {"help": "a row's name (default: all)"},
    "--seeds": {"type": _positive, "help": "runs for each row (default: the row's own number)"},
}
_STAGE = ("--data", "--cache", "--set", "--threads")
_COMMANDS = {
    "download": ("fetch the SemEval-2020 files and check their hashes", "--data", "--source"),
    "train": ("run a recipe's stages and export the bundle", "--recipe", *_STAGE, "--output"),
    "teacher": ("fine-tune a recipe's teachers and score them", "--recipe", *_STAGE),
    "label": ("have the teachers label a file of lines", "file", "output", "--recipe", *_STAGE),
    "evaluate": ("score a bundle through the service's code", "--data", "--model", "--plot"),
    "predict": ("write a task file's scores in the submission format", "file", "output", "--model"),
    "reproduce": ("measure the papers' rows", "--table", "--row", "--seeds", "--results", *_STAGE),
    "report": ("write the docs' page and plots from the results", "--data", "--results", "--docs"),
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="emplite-train", description="Train EmpLite models.")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for command, (explanation, *options) in _COMMANDS.items():
        subparser = subparsers.add_parser(command, help=explanation, description=explanation)
        for option in options:
            subparser.add_argument(option, **_OPTIONS[option])
    arguments = parser.parse_args(argv)

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("emplite_training").setLevel(logging.INFO)
    try:
        from emplite_training import commands
    except ModuleNotFoundError as error:
        hint = "install the training extra: pip install '.[train]' in the project's folder"
        print(f"emplite-train: {error}; {hint}", file=sys.stderr)
        return 2
    try:
        getattr(commands, arguments.command)(arguments)
    except (EmpLiteError, OSError) as error:
        print(f"emplite-train: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("emplite-train: interrupted; the same command resumes the work", file=sys.stderr)
        return 130
    return 0
