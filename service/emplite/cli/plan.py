"""From the arguments of `emplite mark` to its jobs. A wrong call is refused before any work."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_args

from emplite.cli.files import STANDARD, Source, check_writable, find_sources, say, type_of
from emplite.cli.flags import given_values
from emplite.cli.review import Listed, read_list
from emplite.documents import (
    DOCUMENT_TYPES,
    CaptionType,
    DocumentOptions,
    DocumentType,
    parse_document_options,
)
from emplite.documents.changes import Approved
from emplite.documents.options import applies_to
from emplite.errors import InputError

_KINDS_OF_MARK = ("format", "markers", "color")


class Job(NamedTuple):
    source: Source
    options: DocumentOptions
    target: Path
    approved: list[Approved] | None


def plan(arguments: Namespace, *, several: bool) -> Iterator[Job]:
    output = Path(arguments.output or STANDARD)
    writes = not (arguments.list or arguments.diff)
    if several and writes and output == STANDARD and not arguments.in_place:
        raise InputError("for several files, give -o FOLDER, --in-place, --list or --diff")
    if arguments.skip and (several or arguments.apply):
        raise InputError("--skip is for one file, without --apply")
    own = [path for path in (output, arguments.list, arguments.apply) if path]
    sources = find_sources(arguments.inputs, own, arguments.type)
    listed = read_list(arguments.apply, sources) if arguments.apply else {}
    taken = {path.resolve() for path in (arguments.apply, *(s.path for s in sources)) if path}
    names = {source.relative for source in sources}
    to_folder = output != STANDARD and (several or output.is_dir() or arguments.output[-1] == "/")
    if arguments.list:
        _claim(arguments.list, taken)
    for source in sources:
        saved = listed.get(source, Listed())
        values = _values(arguments, source, saved.options, several=several)
        if values["type"] == "csv" and "column" not in values and (listed or source.in_folder):
            if not listed:
                say(f"{source}: passed over; give --column to mark it")
                continue
            values["type"] = "text"  # none of its rows is left, so it is only copied
        if type_of(output) in get_args(CaptionType) and applies_to("to", values["type"]):
            values["to"] = arguments.to or type_of(output)
        options = parse_document_options(values)
        kind, target = options.output_type, output / source.relative if to_folder else output
        if arguments.in_place:
            target = source.path
            if kind != options.type or target == STANDARD:
                if not source.in_folder:
                    raise InputError(f"{source} cannot be marked in place; give -o")
                say(f"{source}: passed over; it would become {kind}, which cannot be done in place")
                continue
        elif writes:
            if to_folder and kind != options.type:  # talk.json may lie beside a talk.srt
                extension = DOCUMENT_TYPES[kind].extensions[0]
                is_free = source.relative.with_suffix(extension) not in names
                target = target.with_suffix(("" if is_free else target.suffix) + extension)
                names.add(target.relative_to(output))
            elif not to_folder:
                _check_name(source.path, target, kind)
            _claim(target, taken, make_folders=to_folder)
        yield Job(source, options, target, saved.rows if listed else None)


def _values(
    arguments: Namespace, source: Source, saved: dict[str, Any], *, several: bool
) -> dict[str, Any]:
    """Flags win over the options that a list has kept. Of several files, each takes its own."""
    given = given_values(arguments, DocumentOptions)
    if any(map(given.get, _KINDS_OF_MARK)):
        saved = {name: value for name, value in saved.items() if name not in _KINDS_OF_MARK}
    values = {"type": type_of(source.path)} | saved | given
    if "column" in saved:  # positions count through all the columns that were listed
        values["column"] = saved["column"]
    if (kind := values["type"]) not in DOCUMENT_TYPES:
        known = ", ".join(DOCUMENT_TYPES)
        raise InputError(f"cannot tell the type of {source} from its name; give --type: {known}")
    return {name: value for name, value in values.items() if not several or applies_to(name, kind)}


def _check_name(source: Path, target: Path, kind: DocumentType) -> None:
    if target == STANDARD and DOCUMENT_TYPES[kind].is_package and sys.stdout.isatty():
        raise InputError("this file cannot be shown on a terminal; give -o FILE, or --diff")
    if (named := type_of(target)) not in (None, kind, "text") and kind != "text":
        raise InputError(f"the output will be {kind}, but its name says {named}")
    is_office = named and named == type_of(source) and DOCUMENT_TYPES[named].is_package
    if is_office and source.suffix.lower() != target.suffix.lower():
        raise InputError(f"Office would not open a {source.suffix} file named {target.name}")


def _claim(target: Path, taken: set[Path], *, make_folders: bool = False) -> None:
    if target != STANDARD and target.resolve() in taken:
        raise InputError(
            f"the output is the input file, or another file's output: {target}; "
            "give another name, or --in-place"
        )
    taken.add(target.resolve())
    check_writable(target, make_folders=make_folders)
