"""Read labelled texts in the SemEval-2020 and CAD21 formats."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from emplite.text.tokens import Tokenized, tokenize_items
from emplite_training.data.labels import UNKNOWN_JOIN, LabelledLine, on_tokens
from emplite_training.errors import TrainingError
from emplite_training.files import numbered_lines

_MARKS = re.compile(r"[BIO](\|[BIO])*")


class Row(NamedTuple):
    id: str
    item: str
    probability: float
    tag: str | None
    marks: tuple[bool, ...] = ()
    """Whether each reader marked the item, if the file says."""


@dataclass(frozen=True)
class LabelledText:
    rows: tuple[Row, ...]

    @property
    def items(self) -> list[str]:
        return [row.item for row in self.rows]

    @property
    def probabilities(self) -> list[float]:
        return [row.probability for row in self.rows]

    @cached_property
    def tokenized(self) -> Tokenized:
        return tokenize_items(self.items)

    @property
    def tokens(self) -> list[str]:
        return self.tokenized.tokens

    @cached_property
    def line(self) -> LabelledLine:
        """The labels on the model's tokens."""
        joins = [_join(left.marks, right.marks) for left, right in pairwise(self.rows)]
        return on_tokens(self.items, self.probabilities, [*joins, UNKNOWN_JOIN])

    def item_scores(self, token_scores: Sequence[float]) -> list[float]:
        words = self.tokenized.words
        return [max(token_scores[word.first : word.stop], default=0.0) for word in words]


def fingerprint(tokens: Iterable[str]) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return "".join(filter(str.isalnum, "".join(tokens).casefold()))


def read_labelled(path: Path) -> list[LabelledText]:
    """Read a file in which a blank line ends a text (or, in CAD21, a slide)."""
    texts = []
    for blank, block in groupby(numbered_lines(path), key=lambda entry: not entry[1].strip()):
        if not blank:
            rows = tuple(_parse_row(line, f"{path}:{number}") for number, line in block)
            texts.append(LabelledText(rows))
    if not texts:
        raise TrainingError(f"{path} holds no labelled text")
    return texts


def slide_lines(slide: LabelledText) -> list[LabelledText]:
    """Split a slide by its ids, which read S-slide-line-word."""
    lines = groupby(slide.rows, key=lambda row: row.id.rpartition("-")[0])
    return [LabelledText(tuple(rows)) for _, rows in lines]


def _join(left: Sequence[bool], right: Sequence[bool]) -> float:
    if not left or len(left) != len(right):
        return UNKNOWN_JOIN
    readers = list(zip(left, right, strict=True))
    return sum(map(all, readers)) / max(1, sum(map(any, readers)))


def _parse_row(line: str, place: str) -> Row:
    fields = [field.strip() for field in line.rstrip().split("\t")]
    tag: list[str]
    match fields:
        case [item, probability]:
            identifier, marks, tag = "", "", []
        case [identifier, item, marks, _, probability, *tag] if len(tag) <= 1:
            pass
        case _:
            raise TrainingError(
                f"{place}: found {len(fields)} tab-separated columns; expected id, token, marks, "
                "counts, probability and an optional tag, or just token and probability"
            )
    try:
        value = float(probability)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise TrainingError(
            f"{place}: the probability must be a number from 0 to 1, such as 0.25, "
            f"not {probability[:20]!r}"
        )
    if not item:
        raise TrainingError(f"{place}: the token is empty")
    marked = tuple(mark != "O" for mark in marks.split("|")) if _MARKS.fullmatch(marks) else ()
    return Row(identifier, item, value, tag[0] if tag else None, marked)
