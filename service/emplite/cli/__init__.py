"""The `emplite` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from emplite.api.settings import Settings, flag_name, read_settings, variable_name
from emplite.cli.score import score
from emplite.errors import BundleError, InputError
from emplite.options import Format
from emplite.version import __version__

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        return int(arguments.run(arguments))
    except (InputError, BundleError) as error:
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


def _serve(arguments: argparse.Namespace) -> int:
    from emplite.api.server import serve  # `score` need not wait for the web stack to load

    serve(read_settings(vars(arguments), os.environ))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="emplite", description="Says which words of a short English text to emphasise."
    )
    parser.add_argument("--version", action="version", version=f"emplite {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    serving = commands.add_parser("serve", help="run the HTTP service", allow_abbrev=False)
    serving.set_defaults(run=_serve)
    first = ("host", "port", "workers", "model")
    for name in dict.fromkeys([*first, *Settings.model_fields]):
        field = Settings.model_fields[name]
        default = f"; default {field.default}" if field.default else ""
        explanation = f"{field.description} ({variable_name(name)}{default})"
        serving.add_argument(flag_name(name), metavar=name.split("_")[-1].upper(), help=explanation)

    scoring = commands.add_parser(
        "score",
        help="score a text, a file or standard input",
        description="Each line of a file or of standard input is a text and gives one line: a "
        "heat map on a terminal, Markdown in a pipe. Exits 1 if a line failed, 2 for a wrong call.",
        allow_abbrev=False,
    )
    scoring.set_defaults(run=score)
    source = scoring.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="default: read standard input")
    source.add_argument("--file", type=Path, metavar="PATH", help="one text on each line")
    scoring.add_argument("--top-m", type=int, metavar="N", help="select this many words")
    scoring.add_argument("--threshold", type=float, metavar="P", help="least probability to select")
    scoring.add_argument("--format", choices=get_args(Format))
    scoring.add_argument("--json", action="store_true", help="write full results as JSON Lines")
    scoring.add_argument("--encoding", help="of input with no byte order mark (default UTF-8)")
    scoring.add_argument(
        "--model",
        metavar="DIR",
        default=os.environ.get(variable_name("model")) or None,
        help="folder of a bundle to use",
    )
    return parser
