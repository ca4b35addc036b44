"""CSV and its kin, as spreadsheets save them. Each cell of a column is a small document."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from emplite.documents.document import Document
from emplite.documents.errors import line_at, malformed, too_large
from emplite.documents.limits import DocumentLimits
from emplite.documents.markup.html import HtmlFragment
from emplite.documents.options import DocumentOptions
from emplite.documents.plain_text import ShortText
from emplite.documents.segment import Segment, Span
from emplite.documents.splicer import Splicer
from emplite.documents.steps import run_to_end
from emplite.documents.text_document import TextDocument
from emplite.errors import InputError
from emplite.options import field_name

_DELIMITERS = ",;\t|"
_HEADER_ROWS, _HEADER_CHARS = 30, 50_000
_MAX_COLUMNS = 20_000
_NAMES_SHOWN = 30
_NOT_PROSE = re.compile(r"\s*(?:\Z|=|[-+@]\s*[\w.]+\(|<speak\b)")  # a formula, or finished SSML
_FORMULA_START = re.compile(r" *[-=+@\t\r]")


class Cell(NamedTuple):
    value: str
    start: int
    """Where it stands in the file, with its quotes."""
    end: int
    is_quoted: bool


class Header(NamedTuple):
    delimiter: str
    """Empty in a file of one column."""
    cells: list[Cell]
    row: int
    """Its number, as a spreadsheet shows it."""

    def names(self) -> list[str]:
        return [name for cell in self.cells if (name := " ".join(cell.value.split()))]

    def columns(self, names: Sequence[str]) -> list[int]:
        wanted = set(map(_plain_name, names))
        return [i for i, cell in enumerate(self.cells) if _plain_name(cell.value) in wanted]


def read_rows(source: str, delimiter: str, position: int = 0) -> Iterator[list[Cell]]:
    """The rows from `position` on. The `csv` module would not say where their cells are."""
    plain = rf"[^{re.escape(delimiter)}\r\n]"
    # Text that only starts with a quotation is taken as it stands, if that closes on its line.
    field = re.compile(
        rf'(?:[ ]*+(?P<quoted>"(?>[^"]++|"")*+")[ ]*+'
        rf'|(?![ ]*"){plain}*+|[ ]*"[^"\r\n]*+"{plain}++)'
        rf"(?P<after>\r\n?|\n|\Z|(?P<more>{re.escape(delimiter) or '(?!)'}))"
    )
    row: list[Cell] = []
    while position < len(source) or row:
        if not (match := field.match(source, position)):
            raise malformed(f"line {line_at(source, position)}: a cell's quotes are not closed")
        if quoted := match["quoted"]:
            row.append(Cell(quoted[1:-1].replace('""', '"'), *match.span("quoted"), is_quoted=True))
        else:
            end = match.start("after")
            row.append(Cell(source[position:end], position, end, is_quoted=False))
        position = match.end()
        if len(row) > _MAX_COLUMNS:
            raise too_large(f"a row is over the limit of {_MAX_COLUMNS:,} columns")
        if not match["more"]:
            yield row
            row = []


def find_header(source: str, names: Sequence[str] = ()) -> Header:
    """The first row that has the names, and as many filled cells as most rows below it.

    A row with fewer is a title. The delimiter is the one that makes the header widest.
    """
    wanted, found = set(map(_plain_name, names)), []
    for delimiter in ("", *_DELIMITERS):
        rows: list[list[Cell]] = []
        with suppress(InputError):  # the wrong delimiter can put quotes out of step
            rows += islice(read_rows(source[:_HEADER_CHARS], delimiter), 2 * _HEADER_ROWS)
        filled = [sum(bool(cell.value.strip()) for cell in row) for row in rows]
        for index, row in enumerate(rows[:_HEADER_ROWS]):
            below = sorted(filter(None, filled[index + 1 :])) or [1]
            if filled[index] >= below[(len(below) - 1) // 2]:
                found.append(Header(delimiter, row, index + 1))
    return _best(found, wanted)


def _best(found: list[Header], wanted: set[str]) -> Header:
    named = [h for h in found if wanted <= {_plain_name(cell.value) for cell in h.cells}]
    if not found:
        raise malformed("the file has no header")
    if not named:
        headers = list(map(field_name, _best(found, set()).names()))
        listed = ", ".join(headers[:_NAMES_SHOWN]) + (", …" if headers[_NAMES_SHOWN:] else "")
        raise InputError(f"`column`: the file has no such header; its headers are {listed}")
    return max(named, key=lambda header: len(header.cells))


def _plain_name(name: str) -> str:
    return " ".join(name[:1000].split()).casefold()


class Csv(Document):
    """A segment's `origin` is its cell, and the document that the cell is."""

    holds = "separate texts"

    def __init__(self, source: str, options: DocumentOptions, limits: DocumentLimits) -> None:
        super().__init__(options, limits)
        self._splicer = Splicer(source, limits)
        self._header = find_header(source, options.column)
        self._unwritten: tuple[Cell, TextDocument] | None = None

    def read(self) -> Iterator[Segment | None]:
        source, header = self._splicer.source, self._header
        reader = HtmlFragment if self.options.format == "html" else ShortText
        columns = {i: header.cells[i].value.strip() for i in header.columns(self.options.column)}
        rows = islice(read_rows(source, header.delimiter, header.cells[-1].end), 1, None)
        for number, row in enumerate(rows, header.row + 1):
            self.progress = row[-1].end / len(source)
            for index, name in columns.items():
                if index < len(row) and not _NOT_PROSE.match(row[index].value):
                    origin = row[index], reader(row[index].value, self.options, self.limits)
                    for segment in origin[1].read():
                        if segment:
                            segment.origin, segment.place = origin, f"row {number}, {name}"
                        yield segment
            yield None

    def accepts(self, segment: Segment, span: Span) -> bool:
        cell, document = segment.origin
        if self.options.markers and _FORMULA_START.match(self.options.markers[0]):
            indent = len(cell.value) - len(cell.value.lstrip())
            if segment.starts[span.start] <= indent:
                return False
        return bool(document.accepts(segment, span))

    def accepted(self, segment: Segment, spans: Sequence[Span]) -> list[Span]:
        document: TextDocument = segment.origin[1]
        return document.accepted(segment, [span for span in spans if self.accepts(segment, span)])

    def mark(self, segment: Segment, spans: Sequence[Span]) -> None:
        if segment.origin is not self._unwritten:
            self._write_cell()
            self._unwritten = segment.origin
        segment.origin[1].mark(segment, spans)

    def write(self) -> Generator[None, None, bytes]:
        self._write_cell()
        yield
        return self._splicer.finish()

    def _write_cell(self) -> None:
        if not self._unwritten:
            return
        cell, document = self._unwritten
        value = run_to_end(document.write()).decode()
        for warning in document.warnings:
            self.warn(warning.code, warning.message)
        special = f'{self._header.delimiter or _DELIMITERS}"\r\n'
        if cell.is_quoted or any(value.count(c) > cell.value.count(c) for c in special):
            value = '"' + value.replace('"', '""') + '"'
        self._splicer.replace(cell.start, cell.end, value)
