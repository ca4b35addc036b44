"""The file format for lines that teachers have labelled, so that another machine can train on them.

It is a tab-separated table with a header and no quoting. `tokens` are split by single spaces,
`emphasis` has a whole per cent for each of them, and `join` one for each but the last, or none.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import isnan
from pathlib import Path

from emplite_training.data.labels import UNKNOWN_JOIN, LabelledLine, on_tokens
from emplite_training.data.tables import normal_kind
from emplite_training.errors import TrainingError
from emplite_training.files import numbered_lines

COLUMNS = ("kind", "tokens", "emphasis", "join")
WRITTEN_PREFIX = "written-"
"""Starts the kind of a line that a language model wrote."""

_SHARES = {str(percent): percent / 100 for percent in range(101)}
# A quotation mark of the text is a token, and so has a space after it. A spreadsheet's has none.
_QUOTED_CELL = re.compile(r'"(\S.*|)"')


def read_model_labelled(
    path: Path, kinds: Iterable[str] = ()
) -> Iterator[tuple[str, LabelledLine]]:
    """Each line with its kind, in lower case; only these `kinds` if given."""
    wanted = set(map(normal_kind, kinds))
    rows = ((number, _fields(line)) for number, line in numbered_lines(path) if line.strip())
    _, header = next(rows, (0, []))
    if tuple(name.strip().lower() for name in header) != COLUMNS:
        raise TrainingError(
            f"{path} must start with the tab-separated header {', '.join(COLUMNS)}, as "
            "`emplite-train label --format table` writes it"
        )
    for number, fields in rows:
        try:
            if (kind := normal_kind(fields[0])) in wanted or not wanted:
                yield kind, _parsed(fields)
        except ValueError as error:
            raise TrainingError(f"{path}:{number}: {error}") from None


def lines_by_kind(path: Path) -> dict[str, list[LabelledLine]]:
    by_kind = defaultdict(list)
    for kind, line in read_model_labelled(path):
        by_kind[kind].append(line)
    return dict(by_kind)


def table_lines(labelled: Iterable[tuple[str, LabelledLine]]) -> Iterator[str]:
    """The header, and a line of the file for each kind and labelled line."""
    yield "\t".join(COLUMNS) + "\n"
    for kind, (tokens, emphasis, joins) in labelled:
        known_joins = [] if any(map(isnan, joins[:-1])) else joins[:-1]
        fields = kind, " ".join(tokens), _percents(emphasis), _percents(known_joins)
        yield "\t".join(fields) + "\n"


def _fields(line: str) -> list[str]:
    return [
        quoted[1].replace('""', '"') if (quoted := _QUOTED_CELL.fullmatch(field)) else field
        for field in line.split("\t")
    ]


def _parsed(fields: list[str]) -> LabelledLine:
    if len(fields) == len(COLUMNS) - 1:  # an editor dropped the tab before an empty `join`
        fields = [*fields, ""]
    if len(fields) != len(COLUMNS):
        raise ValueError(f"found {len(fields)} columns; the header has {len(COLUMNS)}")
    items, emphasis, joins = fields[1].split(), _shares(fields[2]), _shares(fields[3])
    if not items or len(emphasis) != len(items) or len(joins) not in (0, len(items) - 1):
        raise ValueError(
            f"found {len(items)} tokens, {len(emphasis)} emphasis values and {len(joins)} joins; "
            "expected a value for each token, and a join between each two"
        )
    return on_tokens(items, emphasis, joins + [UNKNOWN_JOIN] * (len(items) - len(joins)))


def _shares(percents: str) -> list[float]:
    try:
        return [_SHARES[percent] for percent in percents.split()]
    except KeyError as error:
        raise ValueError(f"expected a whole per cent from 0 to 100, not {error}") from None


def _percents(shares: Iterable[float]) -> str:
    return " ".join(str(round(100 * share)) for share in shares)
