"""The `emplite` command."""

import argparse
import os
import sys
from collections.abc import Sequence

from emplite.cli import mark, score, serve, upgrade
from emplite.errors import EmpLiteError
from emplite.version import __version__

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        return int(arguments.run(arguments))
    except EmpLiteError as error:
        print(f"emplite: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(f"emplite: {error.strerror or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="emplite", description="Says which words of a short English text to emphasise."
    )
    parser.add_argument("--version", action="version", version=f"emplite {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (serve, score, mark, upgrade):
        command.add_command(commands)
    return parser
