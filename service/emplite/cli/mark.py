"""`emplite mark`: whole files in, the same files out with emphasis."""

import os
import re
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from pydantic import ValidationError
from tqdm import tqdm

from emplite.cli import files, review
from emplite.cli.files import STANDARD, say
from emplite.cli.flags import Commands, add_flags, add_selection_flags, given_values
from emplite.cli.plan import Job, plan
from emplite.documents import (
    DocumentLimits,
    DocumentOptions,
    MarkedDocument,
    mark_document,
    run_to_end,
)
from emplite.documents.errors import NoTranscriptError
from emplite.documents.subtitles.options import CaptionOptions
from emplite.emphasizer import Emphasizer
from emplite.errors import InputError

_Finish = Callable[[Job, bytes, MarkedDocument], None]
_BAR = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "mark",
        help="add emphasis to captions, a deck, a Word file, Markdown, HTML, CSV or plain text",
        description="Write files again with bold added, and nothing else changed. A transcript "
        "becomes captions. Exits 1 if a file is refused, 2 for a wrong call.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=mark)
    add = parser.add_argument
    add(
        "inputs", nargs="+", type=Path, metavar="FILE", help="Or a folder, or - for standard input."
    )
    add("--apply", type=Path, metavar="LIST", help="Make exactly the marks that a list has left.")
    add = parser.add_mutually_exclusive_group().add_argument
    add("-o", "--output", metavar="PATH", help="A file or a folder. Default: standard output.")
    add("--in-place", action="store_true", help="Replace each file with its marked version.")
    add("--list", type=Path, metavar="LIST", help="Only write the marks as a CSV file to review.")
    add("--diff", action="store_true", help="Only show what would change.")
    names = ("type", "encoding", "color", "markers", "format", "column", "skip")
    add_flags(parser, DocumentOptions, names, markers=("OPEN", "CLOSE"), column="HEADER")
    for_captions = [name for name in CaptionOptions.model_fields if name not in names]
    add_flags(parser.add_argument_group("captions"), CaptionOptions, for_captions)
    add_selection_flags(parser)
    add_flags(parser.add_argument_group("limits, also as EMPLITE_* variables"), DocumentLimits)


def mark(arguments: Namespace) -> int:
    """Return 1 if a file is refused. Raise InputError for a wrong call."""
    several = len(arguments.inputs) > 1 or arguments.inputs[0].is_dir()
    limits, jobs = _limits(arguments), list(plan(arguments, several=several))
    run = _Run(arguments, limits, several)
    # A list is applied whole or not at all, so no file is written before all are known to fit.
    if arguments.apply and several and not run.each(jobs, lambda *_: None):
        return 1
    succeeded = run.each(jobs, run.deliver)
    if arguments.list and (succeeded or run.rows):
        files.write(arguments.list, review.list_file(run.rows), [job.source.path for job in jobs])
    return int(not succeeded)


class _Run:
    def __init__(self, arguments: Namespace, limits: DocumentLimits, several: bool) -> None:
        self._arguments, self._limits, self._several = arguments, limits, several
        self._scorer = Emphasizer(arguments.model).scorer
        self.rows: list[list[str]] = []

    def each(self, jobs: list[Job], finish: _Finish) -> bool:
        """A file that fails is named, and the others go on. Return whether none failed."""
        succeeded = True
        with tqdm(total=len(jobs), bar_format=_BAR, delay=0.5, leave=False, disable=None) as bar:

            def show(share: float) -> None:
                bar.update(done + share - bar.n)

            for done, job in enumerate(jobs):  # noqa: B007
                try:
                    self._mark(job, finish, show)
                except InputError as error:
                    if error.code == "invalid_request" and not self._several:
                        raise
                    message = re.sub(r"\(max_\w+\)", _as_flag, str(error))
                    is_other = job.source.in_folder and isinstance(error, NoTranscriptError)
                    say(f"{job.source}: {'passed over; ' * is_other}{message}")
                    succeeded = succeeded and is_other
        return succeeded

    def deliver(self, job: Job, content: bytes, marked: MarkedDocument) -> None:
        path = job.source.path
        if self._arguments.list:
            self.rows += review.list_rows(str(path), marked, job.options)
        elif self._arguments.diff:
            shown = review.diff(str(path), content, marked, job.options) if marked.marks else ""
            files.write(STANDARD, shown.encode(errors="replace"), [])
        elif not self._arguments.in_place or marked.content != content:
            files.write(job.target, marked.content, [path])
        for warning in marked.warnings:
            say(f"{job.source}: {warning.message}")

    def _mark(self, job: Job, finish: _Finish, show: Callable[[float], object]) -> None:
        source, options, _, approved = job
        content = files.read(source.path, options.type, self._limits)
        if approved == [] and not options.writes_new_captions:  # it may never have been readable
            return finish(job, content, MarkedDocument(content, options.type, "", 0, [], "", []))
        steps = mark_document(
            content,
            options,
            self._scorer,
            self._limits,
            list_changes=bool(self._arguments.list or self._arguments.diff),
            approved=approved,
        )
        return finish(job, content, run_to_end(steps, show))


def _as_flag(limit: re.Match[str]) -> str:
    return f"(raise it with --{limit[0][1:].replace('_', '-')}"


def _limits(arguments: Namespace) -> DocumentLimits:
    variables = {
        name: os.environ.get(f"EMPLITE_{name.upper()}") for name in DocumentLimits.model_fields
    }
    values = {name: value for name, value in variables.items() if value}
    try:
        return DocumentLimits.model_validate(values | given_values(arguments, DocumentLimits))
    except ValidationError as error:
        flag = str(error.errors()[0]["loc"][0]).replace("_", "-")
        raise InputError(f"--{flag} must be a whole number over 0") from None
