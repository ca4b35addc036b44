"""Generate the page that sets the papers' figures beside the measured ones."""

import re
from collections.abc import Sequence
from statistics import stdev

from emplite_training.papers.experiments import Record
from emplite_training.recipe_reading import RECIPES

_TABLE = re.compile(r"\{table:(\w+)\}")
_COMPARISON = re.compile(r"\{(\w+): ([^{}]+?) \| ([^{}]+)\}")


def reproduction_page(records: Sequence[Record]) -> str:
    """Fill in recipes/reproduction.md.

    There `{table:NAME}` is a table, and `{NAME: one row | another}` a difference with its verdict.
    """
    by_name = {(record["table"], record["name"]): record for record in records}

    def compare(match: re.Match[str]) -> str:
        first, second = (by_name.get((match[1], name)) for name in (match[2], match[3]))
        return _difference(first, second) if first and second else "not measured"

    template = (RECIPES / "reproduction.md").read_text(encoding="utf-8")
    page = _COMPARISON.sub(compare, template)
    return _TABLE.sub(lambda match: _table([r for r in records if r["table"] == match[1]]), page)


def _difference(first: Record, second: Record) -> str:
    gap = first["score"] - second["score"]
    error = sum(_spread(record) ** 2 / len(record["runs"]) for record in (first, second)) ** 0.5
    return f"{gap:+.3f}, {'beyond' if abs(gap) > 2 * error else 'within'} seed noise"


def _spread(record: Record) -> float:
    return float(stdev(record["runs"])) if len(record["runs"]) > 1 else 0.0


def _table(records: Sequence[Record]) -> str:
    rows = [
        {
            "Row": record["name"],
            "Paper": f"{record['paper']:.3f}" if record["paper"] else "",
            "Here": f"{record['score']:.3f}"
            + (f" ± {_spread(record):.3f}" if len(record["runs"]) > 1 else ""),
            "ONNX kB": f"{record['size_bytes'] / 1000:.0f}" if record["size_bytes"] else "",
        }
        for record in records
    ]
    if not rows:
        return "Not measured."
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    lines = [columns, ["---"] * len(columns), *([row[name] for name in columns] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
