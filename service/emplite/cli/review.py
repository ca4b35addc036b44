"""Marks for a person to look over: as a list that a spreadsheet opens and saves, or as a diff."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote_plus, unquote_plus

from emplite.cli.files import Source, failing_to, type_of
from emplite.documents import DOCUMENT_TYPES, DocumentOptions, MarkedDocument
from emplite.documents.changes import Approved, misfit
from emplite.documents.encoding import read_text
from emplite.documents.table import FORMULA_START, find_header, rows_below
from emplite.errors import InputError
from emplite.options import SelectionOptions
from emplite.text.decoding import decode

HEADER = ("number", "file", "place", "text", "context", "probability", "reason", "key", "options")
_NEEDED = ("file", "text", "key", "options")
_CHOOSE_THE_MARKS = {*SelectionOptions.model_fields, "every_cue", "skip"}
_SHAPE_CUES = {"always", "keep_together"}
_VALUE = re.compile(r"(?=.*\d)(?!.*[^\W\d]{5}).*")  # such as 3,1 or 1-Mar
_KEY = re.compile(r"at(\d{1,12}):(\S*[^\s+]\S*)")


@dataclass
class Listed:
    """What a list holds for one file."""

    rows: list[Approved] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)


def list_rows(name: str, marked: MarkedDocument, options: DocumentOptions) -> Iterator[list[str]]:
    """`key` holds a mark's position and words in a form that no spreadsheet changes."""
    left_out = _CHOOSE_THE_MARKS - (_SHAPE_CUES if options.writes_new_captions else set())
    left_out |= {"type"} if type_of(Path(name)) == options.type else set()
    values = options.model_dump(exclude_defaults=True, exclude=left_out)
    saved = json.dumps(values) if values else ""
    for c in marked.changes:
        key = f"at{c.position}:{quote_plus(c.text)}"
        cells = str(c.number), name, c.place, c.text, c.context, str(c.probability), c.reason
        yield ["'" + cell if FORMULA_START.match(cell) else cell for cell in (*cells, key, saved)]


def list_file(rows: Sequence[Sequence[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows([HEADER, *rows])
    return text.getvalue().encode("utf-8-sig", "replace")  # the mark tells Excel that it is UTF-8


def read_list(path: Path, sources: Sequence[Source]) -> dict[Source, Listed]:
    by_name: dict[str, Listed] = {}
    for number, (name, text, key, options) in _cells(path):
        if not (match := _KEY.fullmatch(key)):
            raise misfit(number, "its `key` is missing or damaged")
        words = unquote_plus(match[2])
        if not _is_saved_as(words, text):
            raise misfit(number, "its `text` was edited, but rows can only be deleted or moved")
        listed = by_name.setdefault(name.removeprefix("'"), Listed())
        listed.rows.append(Approved(int(match[1]), words, number))
        with suppress(ValueError, TypeError):
            listed.options |= json.loads(options)
    found = {source: Listed() for source in sources}
    by_path = {source.relative: source for source in sources}
    by_path |= {source.path.resolve(): source for source in sources}
    for name, listed in by_name.items():
        # The files may have been moved or copied since, and a single one renamed.
        parts = Path(name).parts
        paths = Path(name).resolve(), *(Path(*parts[i:]) for i in range(len(parts)))
        only = sources[0] if len(sources) == len(by_name) == 1 else None
        source = next(filter(None, map(by_path.get, paths)), only)
        if not source or found[source].rows:
            raise misfit(listed.rows[0].row, f"it is for {name}, which was not given")
        found[source] = listed
    return found


def diff(name: str, content: bytes, marked: MarkedDocument, options: DocumentOptions) -> str:
    """A unified diff of a text file. Where there are no lines to compare, each mark is a hunk."""
    hunks, old, new = [], list[str](), list[str]()
    if not (DOCUMENT_TYPES[options.type].is_package or options.writes_new_captions):
        old, new = (read_text(file, options)[0].split("\n") for file in (content, marked.content))
    if not old or len(old) != len(new):
        for c in marked.changes:
            shown = f"{c.context[: c.start]}**{c.text}**{c.context[c.end :]}"
            hunks.append(f"@@ {c.place} @@\n-{c.context}\n+{shown}\n")
    else:
        for number, (before, after) in enumerate(zip(old, new, strict=True), 1):
            end = "\n" if number < len(old) else "\n\\ No newline at end of file\n"
            if before != after:
                hunks.append(f"@@ -{number} +{number} @@\n-{before}{end}+{after}{end}")
    return "".join([f"--- {name}\n+++ {name}\n", *hunks])


def _cells(path: Path) -> Iterator[tuple[int, list[str]]]:
    with failing_to("read", path):
        content = path.read_bytes()
    try:
        source = decode(content).text
    except UnicodeDecodeError:  # Excel's plain "CSV"
        source = content.decode("cp1252", "replace")
    try:
        header = find_header(source, _NEEDED)
    except InputError:
        cause = f"{path} is no list of marks: it must be CSV with the columns {', '.join(_NEEDED)}"
        raise InputError(cause, "list_does_not_fit") from None
    columns = [header.columns([name])[0] for name in _NEEDED]
    for number, row in rows_below(source, header):
        if any(cell.value.strip() for cell in row):
            yield (
                number,
                [row[i].value.strip() if i < len(row) else "" for i in columns],
            )


def _is_saved_as(words: str, cell: str) -> bool:
    """A spreadsheet rewrites what looks like a number, a date or TRUE, and may lose accents."""
    if words.lower() in ("true", "false") or (re.search(r"\d", words) and _VALUE.fullmatch(cell)):
        return True
    return re.findall("[a-z]", words.lower()) == re.findall("[a-z]", cell.lower())
