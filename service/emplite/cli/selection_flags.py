"""The flags that decide what is selected, alike for every command that scores text."""

import argparse
import os
from typing import Any, TypeAlias, get_args

from emplite.keywords import SelectionOptions
from emplite.options import Kind, Unit

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
"""What a command's module adds its parser to."""

_TERM_FLAGS = {
    "--always": "select these wherever they stand",
    "--never": "never select these",
    "--keep-together": "select these whole or not at all",
}


def add_selection_flags(parser: argparse.ArgumentParser) -> None:
    """Add the selection options, and `--model`."""
    flags = parser.add_argument_group("selection")
    flags.add_argument(
        "--unit",
        choices=get_args(Unit),
        help="what is selected (default: phrase, but word with --top-m or --threshold)",
    )
    flags.add_argument("--top-m", type=int, metavar="N", help="select this many words or phrases")
    flags.add_argument("--threshold", type=float, metavar="P", help="least probability to select")
    flags.add_argument(
        "--density", type=float, metavar="SHARE", help="select about this share of the words"
    )
    for flag, effect in _TERM_FLAGS.items():
        flags.add_argument(flag, action="append", metavar="WORDS", help=f"{effect}; repeatable")
    flags.add_argument(
        "--prefer", action="append", choices=get_args(Kind), help="select these first; repeatable"
    )
    flags.add_argument(
        "--model",
        metavar="DIR",
        default=os.environ.get("EMPLITE_MODEL") or None,
        help="folder of a bundle to use",
    )


def selection_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags' values, by the names that the library gives them."""
    return {name: getattr(arguments, name) for name in SelectionOptions.__annotations__}
