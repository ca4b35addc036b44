"""Read unlabelled lines from a plain file, or from a script's or a spreadsheet's table."""

import csv
import logging
from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

from emplite_training.errors import TrainingError
from emplite_training.files import numbered_lines

log = logging.getLogger(__name__)

_KINDS_SHOWN = 20
_NO_DELIMITER = "\x1f"  # for a table of one column, whose cells may hold any of the others

_NumberedRows = list[tuple[int, list[str]]]


class KindedLine(NamedTuple):
    kind: str
    """Empty if the file gives none."""
    text: str


def normal_kind(kind: str) -> str:
    """Kinds that differ only in letter case or spacing are the same."""
    return " ".join(kind.split()).lower()


def repeats_by_kind(named: Mapping[str, float], kinds: Set[str]) -> dict[str, float]:
    """A kind that is not named is seen as often as "*" says, or else once."""
    repeats = {normal_kind(kind): times for kind, times in named.items()}
    others = repeats.pop("*", 1)
    if kinds and (unknown := sorted(repeats.keys() - kinds)):
        log.warning("the data has no line of the kind %s", " or ".join(unknown))
    return {kind: repeats.get(kind, others) for kind in kinds}


def read_kinded_lines(path: Path, kinds: Sequence[str] = ()) -> list[KindedLine]:
    """A file's lines, or the rows of a table with a `text` column; only these `kinds` if given."""
    lines = [line for _, line in numbered_lines(path)]
    filled = [line for line in lines if line.strip()]
    if not filled:
        raise TrainingError(f"{path} holds no text")
    delimiters = "\t,;" if ".csv" in map(str.lower, path.suffixes) else "\t"
    delimiter = max(_NO_DELIMITER + delimiters, key=filled[0].count)
    header = [name.strip(' "').lower() for name in filled[0].split(delimiter)]
    if kinds and not {"kind", "text"} <= set(header):
        raise TrainingError(
            f"{path}: choosing kinds needs a first line with `kind` and `text` columns, split by "
            "tabs unless the file is a .csv"
        )
    if "text" not in header:
        return [KindedLine("", line) for line in filled]

    table = []
    for number, fields in _rows(lines, delimiter, len(header))[1:]:
        if len(fields) != len(header):
            raise TrainingError(
                f"{path}:{number}: found {len(fields)} columns; the header has {len(header)}"
            )
        row = dict(zip(header, fields, strict=True))
        table.append(KindedLine(normal_kind(row.get("kind", "")), row["text"]))
    return _of_kinds(table, set(map(normal_kind, kinds)), path) if kinds else table


def _of_kinds(table: Sequence[KindedLine], wanted: set[str], path: Path) -> list[KindedLine]:
    """Say what is left out, so that a misspelt kind does not go unnoticed."""
    found = {line.kind for line in table}
    if absent := wanted - found:
        log.warning("%s has no row of the kind %s", path, " or ".join(sorted(absent)))
    kept = [line for line in table if line.kind in wanted]
    if others := sorted(found - wanted):
        log.info("%s: took %d rows, and left the kinds %s", path, len(kept), others[:_KINDS_SHOWN])
    return kept


def _rows(lines: Sequence[str], delimiter: str, width: int) -> _NumberedRows:
    """Quotation marks are a spreadsheet's only if the whole table can be read that way."""
    plain = _filled([(number, line.split(delimiter)) for number, line in enumerate(lines, 1)])
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, strict=True)
    try:
        quoted = _filled([(reader.line_num, fields) for fields in reader])
    except csv.Error:
        return plain
    # In a table without quoting, a line may open a quotation that a later line closes.
    swallowed_rows = len(quoted) < len(plain) and width > 1
    return plain if swallowed_rows and all(len(row) == width for _, row in plain) else quoted


def _filled(rows: _NumberedRows) -> _NumberedRows:
    return [(number, fields) for number, fields in rows if "".join(fields).strip()]
