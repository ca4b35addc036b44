"""The flags that decide what is selected, alike for every command that scores text."""

import argparse
import os
from typing import Any, TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
"""What a command's module adds its parser to."""


def add_selection_flags(parser: argparse.ArgumentParser) -> None:
    """Add the selection options, and `--model`."""
    flags = parser.add_argument_group("selection")
    flags.add_argument("--top-m", type=int, metavar="N", help="select this many words")
    flags.add_argument("--threshold", type=float, metavar="P", help="least probability to select")
    flags.add_argument(
        "--model",
        metavar="DIR",
        default=os.environ.get("EMPLITE_MODEL") or None,
        help="folder of a bundle to use",
    )


def selection_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags' values, by the names that the library gives them."""
    return {"top_m": arguments.top_m, "threshold": arguments.threshold}
