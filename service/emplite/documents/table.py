"""The rows and the header of a CSV file, as spreadsheets save it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from emplite.documents.errors import line_at, malformed, too_large
from emplite.errors import InputError
from emplite.options import field_name

DELIMITERS = ",;\t|"
FORMULA_START = re.compile(r" *[-=+@\t\r]")
_HEADER_ROWS, _HEADER_CHARS = 30, 200_000
_DATA = re.compile(r"[ \d]")  # a number, or what follows a comma in prose
_MAX_COLUMNS = 20_000
_NAMES_SHOWN = 30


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
    is_regular: bool
    """Whether it is as full as the rows below, and most of those have as many cells."""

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


def rows_below(source: str, header: Header) -> Iterator[tuple[int, list[Cell]]]:
    """Each with its number."""
    rows = read_rows(source, header.delimiter, header.cells[-1].end)
    return islice(enumerate(rows, header.row), 1, None)


def find_header(source: str, names: Sequence[str] = ()) -> Header:
    """The fullest of the first rows that has the names, with whichever delimiter makes it so."""
    found = [header for delimiter in ("", *DELIMITERS) for header in _headers(source, delimiter)]
    # With the wrong delimiter, or none, a title can look like the header of a narrower table.
    width = max((len(header.cells) for header in found if header.is_regular), default=1)
    found = [h for h in found if len(h.cells) >= width or (h.is_regular and h.delimiter)]
    wanted = set(map(_plain_name, names))
    named = [h for h in found if wanted <= {_plain_name(cell.value) for cell in h.cells}]
    if not found:
        raise malformed("the file has no header")
    if not names:
        return max(found, key=lambda header: (header.is_regular, -header.row, len(header.cells)))
    if not named:
        headers = list(map(field_name, find_header(source).names()))
        listed = ", ".join(headers[:_NAMES_SHOWN]) + (", …" if headers[_NAMES_SHOWN:] else "")
        raise InputError(f"`column`: the file has no such header; its headers are {listed}")
    return max(named, key=lambda header: _filled(header.cells))


def _headers(source: str, delimiter: str) -> Iterator[Header]:
    """The first rows that are no titles: they have about as many filled cells as the rows below."""
    rows: list[list[Cell]] = []
    with suppress(InputError):  # the wrong delimiter can put quotes out of step
        rows += islice(read_rows(source[:_HEADER_CHARS], delimiter), 2 * _HEADER_ROWS)
    filled = list(map(_filled, rows))
    for index, row in enumerate(rows[:_HEADER_ROWS]):
        below = [i for i in range(index + 1, len(rows)) if filled[i]]
        usual = median_low([filled[i] for i in below] or [1])
        if (len(row) > 1 or not delimiter) and 2 * filled[index] > usual:
            is_data = any(_DATA.match(cell.value) for cell in row)
            alike = sum(len(rows[i]) == len(row) for i in below)
            is_regular = filled[index] >= usual and not is_data and 3 * alike > 2 * len(below)
            yield Header(delimiter, row, index + 1, is_regular)


def _filled(row: list[Cell]) -> int:
    """A first column often has no name."""
    count = sum(bool(cell.value.strip()) for cell in row[1:])
    return count + bool(row[0].value.strip() or 0 < count == len(row) - 1)


def _plain_name(name: str) -> str:
    return " ".join(name[:1000].split()).casefold()
