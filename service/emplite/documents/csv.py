"""CSV and its kin, as spreadsheets save them. Each cell of a column is a small document."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from emplite.documents.document import Document
from emplite.documents.errors import line_at, malformed, too_large
from emplite.documents.limits import DocumentLimits
from emplite.documents.markup.html import HtmlFragment
from emplite.documents.markup.markdown_inline import MarkdownText
from emplite.documents.options import DocumentOptions
from emplite.documents.segment import Segment, Span
from emplite.documents.splicer import Splicer
from emplite.documents.steps import run_to_end
from emplite.documents.text_document import TextDocument
from emplite.errors import InputError
from emplite.formats.render import render
from emplite.selection import Mark

_DELIMITERS = ",;\t|"
_HEADER_ROWS, _HEADER_CHARS = 30, 50_000
_MAX_COLUMNS = 20_000
_NOT_PROSE = re.compile(r"\s*(?:=|[-+@]\s*[\w.]+\(|<speak\b)")  # a formula, or finished SSML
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
    columns: list[int]
    """The indices of the wanted columns."""
    end: int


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


def find_header(source: str, names: Sequence[str]) -> Header:
    """The widest of the first rows that has all the names, with whichever delimiter makes it so."""
    wanted = set(map(_plain_name, names))
    best, width = None, 0
    for delimiter in ("", *_DELIMITERS):
        with suppress(InputError):  # the wrong delimiter can put quotes out of step
            for row in islice(read_rows(source[:_HEADER_CHARS], delimiter), _HEADER_ROWS):
                found = [_plain_name(cell.value) for cell in row]
                if wanted.issubset(found) and len(row) > width:
                    columns = [index for index, name in enumerate(found) if name in wanted]
                    best, width = Header(delimiter, columns, row[-1].end), len(row)
    if not best:
        raise InputError(f"`column`: none of the first {_HEADER_ROWS} rows has such a header")
    return best


def _plain_name(name: str) -> str:
    return " ".join(name[:1000].split()).casefold()


@dataclass
class _Entry:
    """A cell on its way through the model."""

    cell: Cell
    document: TextDocument
    marks: list[Mark] = field(default_factory=list)
    """For SSML, which is written as a whole."""


class Csv(Document):
    holds = "separate texts"

    def __init__(self, source: str, options: DocumentOptions, limits: DocumentLimits) -> None:
        if options.format in ("whatsapp", "slack"):
            options = options.model_copy(update={"format": None, "markers": ("*", "*")})
        super().__init__(options, limits)
        self._splicer = Splicer(source, limits)
        self._header = find_header(source, options.column)
        self._is_ssml = options.format in ("ssml", "ssml_document")
        self._entry: _Entry | None = None

    def read(self) -> Iterator[Segment | None]:
        source, (delimiter, columns, header_end) = self._splicer.source, self._header
        reader = HtmlFragment if self.options.format == "html" else MarkdownText
        for row in islice(read_rows(source, delimiter, header_end), 1, None):
            self.progress = row[-1].end / len(source)
            for cell in (row[index] for index in columns if index < len(row)):
                if cell.value.strip() and not _NOT_PROSE.match(cell.value):
                    entry = _Entry(cell, reader(cell.value, self.options, self.limits))
                    for segment in entry.document.read():
                        if segment:
                            segment.origin = entry
                        yield segment
            yield None

    def mark(self, segment: Segment, spans: Sequence[Span]) -> None:
        entry: _Entry = segment.origin
        if entry is not self._entry:
            self._write_entry()
            self._entry = entry
        if self._is_ssml:
            for span in self.accepted(segment, spans):
                entry.marks += [
                    Mark(*place[:2], span.probability) for place in segment.places(span)
                ]
            return
        if self.options.markers and _FORMULA_START.match(self.options.markers[0]):
            indent = len(entry.cell.value) - len(entry.cell.value.lstrip())
            spans = [span for span in spans if segment.starts[span.start] > indent]
        entry.document.mark(segment, spans)

    def write(self) -> Generator[None, None, bytes]:
        self._write_entry()
        yield
        return self._splicer.finish()

    def _write_entry(self) -> None:
        if not self._entry:
            return
        cell, document, marks = self._entry.cell, self._entry.document, self._entry.marks
        if self._is_ssml:
            value = str(render(cell.value, marks, self.options))
        else:
            value = run_to_end(document.write()).decode()
        self.marked += document.marked + len(marks)
        for warning in document.warnings:
            self.warn(warning.code, warning.message)
        special = f'{self._header.delimiter or _DELIMITERS}"\r\n'
        if cell.is_quoted or any(value.count(c) > cell.value.count(c) for c in special):
            value = '"' + value.replace('"', '""') + '"'
        self._splicer.replace(cell.start, cell.end, value)
