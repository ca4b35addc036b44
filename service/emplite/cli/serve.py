"""`emplite serve`: run the HTTP service."""

import os
import signal
from argparse import ArgumentParser, Namespace

from pydantic import ValidationError

from emplite.cli.flags import Commands, given_values
from emplite.errors import EmpLiteError


def add_command(commands: Commands) -> None:
    # With no prefix all flags pass through, and the other commands need not import the web stack.
    parser = commands.add_parser(
        "serve", help="run the HTTP service", add_help=False, prefix_chars="\0"
    )
    parser.add_argument("flags", nargs="*")
    parser.set_defaults(run=_serve)


def _serve(arguments: Namespace) -> int:
    # Until the server takes the signal over. `sys.exit` would be lost inside a `__del__`.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    from emplite.api.server import serve
    from emplite.api.settings import Settings

    parser = ArgumentParser("emplite serve", allow_abbrev=False)
    first = ("host", "port", "workers", "model", "api_key", "cors_origins")
    for name in dict.fromkeys([*first, *Settings.model_fields]):
        field = Settings.model_fields[name]
        default = f"; default {field.default}" if field.default else ""
        parser.add_argument(
            _flag(name),
            action="append" if name == "model" else "store",
            metavar=name.split("_")[-1].upper(),
            help=f"{field.description} (EMPLITE_{name.upper()}{default})",
        )
    try:
        settings = Settings(**given_values(parser.parse_args(arguments.flags), Settings))
    except ValidationError as error:
        problem = error.errors()[0]
        name, cause = str(problem["loc"][0]), problem["msg"].removeprefix("Value error, ")
        raise EmpLiteError(f"{_flag(name)} (EMPLITE_{name.upper()}): {cause}") from None
    return serve(settings)


def _flag(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"
