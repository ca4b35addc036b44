"""`emplite score`: one line out for each line in, as the lines arrive."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import orjson
from tqdm import tqdm

from emplite.cli.files import say
from emplite.cli.flags import Commands, add_flags, add_selection_flags, given_values
from emplite.emphasizer import Emphasizer
from emplite.errors import InputError
from emplite.formats.terminal import heat_map
from emplite.options import MAX_TEXT_CHARS, Options, parse_options
from emplite.results import Result
from emplite.text.decoding import codec_for
from emplite.text.lines import read_line_blocks

Block = list[str | InputError]

_LINES_AT_ONCE = 256
_DOCUMENT_SUFFIXES = frozenset({".srt", ".vtt", ".ass", ".ssa", ".pptx"})


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "score",
        help="score a text, a file or standard input",
        description="Each line of a file or of standard input is a text and gives one line: a "
        "heat map on a terminal, Markdown in a pipe. Exits 1 if a line failed, 2 for a wrong call.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=score)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="Default: read standard input.")
    source.add_argument("--file", type=Path, metavar="PATH", help="One text on each line.")
    add_flags(
        parser.add_mutually_exclusive_group(),
        Options,
        ["format", "markers"],
        markers=("OPEN", "CLOSE"),
    )
    add_flags(parser, Options, ["escape"])
    parser.add_argument("--json", action="store_true", help="Write full results as JSON Lines.")
    parser.add_argument("--encoding", help="Of input with no byte order mark. Default: UTF-8.")
    add_selection_flags(parser)


def score(arguments: Namespace) -> int:
    """Return 1 if any line failed. Raise InputError for a wrong call."""
    if sys.stdout is None:
        raise InputError("standard output is closed")
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    options = given_values(arguments, Options)
    has_markup = arguments.format or arguments.markers
    if not (has_markup or arguments.json or coloured):
        options["format"], has_markup = "markdown", True
    parse_options(options)
    show = _as_json if arguments.json else _as_markup if has_markup else heat_map

    with ExitStack() as stack:
        blocks = _input_blocks(arguments, stack)
        emphasizer = Emphasizer(arguments.model)
        # Results that scroll by on the same terminal are progress enough.
        watched = sys.stderr is not None and sys.stderr.isatty()
        quiet = arguments.text is not None or sys.stdout.isatty() or not watched
        progress = stack.enter_context(tqdm(unit=" lines", unit_scale=True, disable=quiet))
        report = _Report(show, arguments.json)
        try:
            for block in _bounded(blocks):
                texts = [line for line in block if isinstance(line, str)]
                results = iter(emphasizer.emphasize_batch(texts, **options))
                report.write([next(results) if isinstance(line, str) else line for line in block])
                progress.update(len(block))
        except InputError as error:  # the input as a whole cannot be read
            say(f"{error}{_document_hint(arguments.file)}")
            return 1
    if hint := _document_hint(arguments.file):
        say(f"each line was scored as plain text{hint}")
    return int(report.failed)


class _Report:
    def __init__(self, show: Callable[[Result], str], as_json: bool) -> None:
        self._show, self._as_json = show, as_json
        self._number = 0
        self._warned: set[str] = set()
        self.failed = False

    def write(self, outcomes: Iterable[Result | InputError]) -> None:
        lines = [self._line(outcome) + "\n" for outcome in outcomes]
        sys.stdout.buffer.write("".join(lines).encode())
        sys.stdout.buffer.flush()

    def _line(self, outcome: Result | InputError) -> str:
        self._number += 1
        if isinstance(outcome, InputError):
            self.failed = True
            self._note(str(outcome))
            error = {"code": outcome.code, "detail": str(outcome), "line": self._number}
            return orjson.dumps({"error": error}).decode() if self._as_json else ""
        for warning in outcome.warnings:
            if not self._as_json and warning.code not in self._warned:
                self._warned.add(warning.code)
                self._note(f"{warning.message} (Said once; --json marks every such line.)")
        return self._show(outcome)

    def _note(self, message: str) -> None:
        say(f"line {self._number}: {message}")


def _document_hint(path: Path | None) -> str:
    if path is None or path.suffix.lower() not in _DOCUMENT_SUFFIXES:
        return ""
    return f"; `emplite mark` marks a {path.suffix} file and keeps its structure"


def _input_blocks(arguments: Namespace, stack: ExitStack) -> Iterable[Block]:
    if arguments.text is not None:
        return [[arguments.text]]
    codec = arguments.encoding and codec_for(arguments.encoding)
    if arguments.encoding and not codec:
        raise InputError(f"unknown encoding {arguments.encoding!r}")
    from_file = arguments.file and str(arguments.file) != "-"
    if not from_file and sys.stdin is None:
        raise InputError("standard input is closed; give a text, or --file")
    try:
        stream = stack.enter_context(arguments.file.open("rb")) if from_file else sys.stdin.buffer
    except OSError as error:
        raise InputError(f"cannot read {arguments.file}: {error.strerror}") from error
    assert isinstance(stream, io.BufferedIOBase)
    return read_line_blocks(stream, codec, MAX_TEXT_CHARS)


def _bounded(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        for start in range(0, len(block), _LINES_AT_ONCE):
            yield block[start : start + _LINES_AT_ONCE]


def _as_json(result: Result) -> str:
    return result.to_json().decode()


def _as_markup(result: Result) -> str:
    return result.formatted or ""
