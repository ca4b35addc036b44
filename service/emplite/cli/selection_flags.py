"""Moving to flags.py."""

import argparse
from typing import Any

from emplite.cli.flags import Commands, add_selection_flags, given_values
from emplite.options import SelectionOptions

__all__ = ["Commands", "add_selection_flags", "selection_options"]


def selection_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return given_values(arguments, SelectionOptions)
