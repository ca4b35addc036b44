"""CSV and its kin. Each cell of a column is a small document."""

import re
from collections.abc import Generator, Iterator, Sequence

from emplite.documents.document import Document
from emplite.documents.limits import DocumentLimits
from emplite.documents.markup.html import HtmlFragment
from emplite.documents.options import DocumentOptions
from emplite.documents.plain_text import ShortText
from emplite.documents.segment import Segment, Span
from emplite.documents.splicer import Splicer
from emplite.documents.steps import run_to_end
from emplite.documents.table import DELIMITERS, FORMULA_START, Cell, find_header, rows_below
from emplite.documents.text_document import TextDocument

_NOT_PROSE = re.compile(r"\s*(?:\Z|=|[-+@]\s*[\w.]+\(|<speak\b)")  # a formula, or finished SSML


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
        for number, row in rows_below(source, header):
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
        if self.options.markers and FORMULA_START.match(self.options.markers[0]):
            indent = len(cell.value) - len(cell.value.lstrip())
            if segment.starts[span.start] <= indent:
                return False
        return bool(document.accepts(segment, span))

    def has_markers(self, segment: Segment) -> bool:
        return bool(segment.origin[1].has_markers(segment))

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
        special = f'{self._header.delimiter or DELIMITERS}"\r\n'
        if cell.is_quoted or any(value.count(c) > cell.value.count(c) for c in special):
            value = '"' + value.replace('"', '""') + '"'
        self._splicer.replace(cell.start, cell.end, value)
