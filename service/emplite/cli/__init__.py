"""The `emplite` command."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence

from emplite.errors import EmpLiteError
from emplite.version import __version__


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = _parser().parse_args(argv)
        if (stdout := sys.__stdout__) and stdout is sys.stdout and stdout.write_through:
            # With PYTHONUNBUFFERED, a write to a full disk would stop short and not raise.
            sys.stdout = os.fdopen(1, "w", 1, stdout.encoding, closefd=False)
        return int(arguments.run(arguments))
    except EmpLiteError as error:
        print(f"emplite: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        # Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader has what it wanted
            return 0
        print(f"emplite: {error.strerror or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def _parser() -> argparse.ArgumentParser:
    from emplite.cli import mark, score, serve, upgrade  # slow, so it may be interrupted

    parser = argparse.ArgumentParser(
        prog="emplite", description="Says which words of a short English text to emphasise."
    )
    parser.add_argument("--version", action="version", version=f"emplite {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (serve, score, mark, upgrade):
        command.add_command(commands)
    return parser
