"""`emplite mark`: a whole file in, the same file out with emphasis."""

import os
import shutil
import sys
from argparse import Namespace
from pathlib import Path
from typing import get_args
from uuid import uuid4

from pydantic import ValidationError
from tqdm import tqdm

from emplite.cli.flags import Commands, add_selection_flags, given_values
from emplite.documents import (
    DOCUMENT_TYPES,
    CaptionType,
    DocumentLimits,
    DocumentOptions,
    DocumentType,
    mark_document,
    parse_document_options,
    run_to_end,
)
from emplite.documents.steps import relay
from emplite.emphasizer import Emphasizer
from emplite.errors import InputError
from emplite.options import Format, SelectionOptions

_OWN_OPTIONS = ("column", "color", "cue_words", "encoding", "format", "markers")
_PROGRESS_BAR = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "mark",
        help="add emphasis to subtitles, a transcript, a deck, Markdown, HTML or CSV",
        description="Write the file again with bold added, and nothing else changed. A Whisper "
        "transcript becomes captions. Exits 1 if the file is refused, 2 for a wrong call.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=mark)
    parser.add_argument("input", metavar="FILE", help="the file to read, or - for standard input")
    parser.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="default: standard output"
    )
    parser.add_argument("--type", choices=DOCUMENT_TYPES, help="default: from the extension")
    parser.add_argument("--encoding", help="of text with no byte order mark (default UTF-8)")
    parser.add_argument("--color", metavar="HEX", help="add a colour, such as '#FFD166'")
    parser.add_argument(
        "--markers", nargs=2, metavar=("OPEN", "CLOSE"), help="in place of a text format's bold"
    )
    transcripts = parser.add_argument_group("transcripts")
    transcripts.add_argument(
        "--to", choices=get_args(CaptionType), help="default: from the output's extension, or srt"
    )
    transcripts.add_argument(
        "--cue-words", type=int, metavar="N", help="short cues of N words, as for vertical video"
    )
    tables = parser.add_argument_group("CSV")
    tables.add_argument(
        "--column", action="append", metavar="HEADER", help="the column to mark; can be repeated"
    )
    tables.add_argument("--format", choices=get_args(Format), help="default: markdown")
    add_selection_flags(parser)
    limits = parser.add_argument_group("limits")
    for name, field in DocumentLimits.model_fields.items():
        variable = f"EMPLITE_{name.upper()}"
        limits.add_argument(
            f"--{name.replace('_', '-')}",
            default=os.environ.get(variable) or field.default,
            metavar="N",
            help=f"{field.description} ({variable}; default {field.default})",
        )


def mark(arguments: Namespace) -> int:
    """Return 1 if the file is refused. Raise InputError for a wrong call."""
    options, limits = _options(arguments), _limits(arguments)
    content = _read(arguments.input, limits.max_bytes(options.type) + 1)
    _check_output(arguments.input, arguments.output, options)
    steps = mark_document(content, options, Emphasizer(arguments.model).scorer, limits)
    name = "standard input" if arguments.input == "-" else arguments.input
    try:
        with tqdm(total=1, bar_format=_PROGRESS_BAR, delay=0.5, leave=False, disable=None) as bar:
            marked = run_to_end(relay(steps, lambda share: bar.update(share - bar.n) or share))
    except InputError as error:
        if error.code == "invalid_request":
            raise
        print(f"emplite: {name}: {error}", file=sys.stderr)
        return 1
    _write(arguments.output, marked.content)
    for warning in marked.warnings:
        print(f"emplite: {name}: {warning.message}", file=sys.stderr)
    return 0


def _options(arguments: Namespace) -> DocumentOptions:
    kind, named = arguments.type or _type_of(arguments.input), _type_of(arguments.output)
    if not kind:
        raise InputError(
            "cannot tell the file's type from its name; give --type, one of "
            + ", ".join(DOCUMENT_TYPES)
        )
    to = arguments.to or (named if kind == "whisper" and named in get_args(CaptionType) else None)
    values = {name: getattr(arguments, name) for name in _OWN_OPTIONS}
    options = parse_document_options(
        given_values(arguments, SelectionOptions) | values | {"type": kind, "to": to}
    )
    written = (to or "srt") if kind == "whisper" else kind
    if named and named != written:
        raise InputError(f"the output will be {written}, but its name says {named}")
    return options


def _type_of(name: str) -> DocumentType | None:
    extension = Path(name).suffix.lower()
    return next(
        (kind for kind, info in DOCUMENT_TYPES.items() if extension in info.extensions), None
    )


def _limits(arguments: Namespace) -> DocumentLimits:
    try:
        return DocumentLimits.model_validate(vars(arguments))
    except ValidationError as error:
        flag = str(error.errors()[0]["loc"][0]).replace("_", "-")
        raise InputError(f"--{flag} must be a whole number over 0") from None


def _read(name: str, most_bytes: int) -> bytes:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
            return stream.read(most_bytes)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def _check_output(source: str, name: str, options: DocumentOptions) -> None:
    if name == "-":
        if options.type == "pptx" and sys.stdout.isatty():
            raise InputError("a deck cannot be shown on a terminal; give -o FILE")
    elif source != "-" and Path(name).exists() and Path(name).samefile(source):
        raise InputError("the output is the input file, which is never changed; give another name")


def _write(name: str, content: bytes) -> None:
    if name == "-":
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
        return
    try:
        if Path(name).exists() and not Path(name).is_file():  # such as /dev/stdout or a pipe
            Path(name).write_bytes(content)
        else:
            _replace(Path(name).resolve(), content)
    except OSError as error:
        raise InputError(f"cannot write {name}: {error.strerror}") from None


def _replace(path: Path, content: bytes) -> None:
    """Write all of the file or none of it."""
    partial = path.with_name(f".emplite-{uuid4().hex}")
    try:
        partial.write_bytes(content)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
