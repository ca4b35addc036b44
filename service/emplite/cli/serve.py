"""`emplite serve`: run the HTTP service."""

import os
from argparse import Namespace

from emplite.api.settings import Settings, flag_name, read_settings, variable_name
from emplite.cli.selection_flags import Commands


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="run the HTTP service", allow_abbrev=False)
    parser.set_defaults(run=_serve)
    first = ("host", "port", "workers", "model", "api_key", "cors_origins")
    for name in dict.fromkeys([*first, *Settings.model_fields]):
        field = Settings.model_fields[name]
        default = f"; default {field.default}" if field.default else ""
        explanation = f"{field.description} ({variable_name(name)}{default})"
        parser.add_argument(flag_name(name), metavar=name.split("_")[-1].upper(), help=explanation)


def _serve(arguments: Namespace) -> int:
    from emplite.api.server import serve  # the other commands need not wait for the web stack

    return serve(read_settings(vars(arguments), os.environ))
