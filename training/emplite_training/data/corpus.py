"""Read labelled texts in the SemEval-2020 and CAD21 formats."""

import gzip
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from emplite.errors import InputError
from emplite.text.lines import read_lines
from emplite.text.tokens import Tokenized, tokenize_items
from emplite_training.errors import TrainingError


class Row(NamedTuple):
    id: str
    item: str
    probability: float
    tag: str | None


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

    @property
    def token_probabilities(self) -> list[float]:
        """Each item's label on the tokens of its word; punctuation around that word gets 0."""
        labels = [0.0] * len(self.tokens)
        for (_, _, first, stop, _), row in zip(self.tokenized.words, self.rows, strict=True):
            labels[first:stop] = [row.probability] * (stop - first)
        return labels

    def item_scores(self, token_scores: Sequence[float]) -> list[float]:
        words = self.tokenized.words
        return [max(token_scores[first:stop], default=0.0) for _, _, first, stop, _ in words]


def fingerprint(tokens: Iterable[str]) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return "".join(filter(str.isalnum, "".join(tokens).casefold()))


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a text file, gzipped or not, in any encoding that `emplite score` reads."""
    number = 0
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            assert isinstance(stream, io.BufferedIOBase)
            for number, line in enumerate(read_lines(stream), start=1):
                if isinstance(line, InputError):
                    raise line
                yield number, line
    except InputError as error:
        raise TrainingError(f"{path}:{max(number, 1)}: {error}") from error
    except (OSError, EOFError) as error:
        cause = getattr(error, "strerror", None) or error
        raise TrainingError(f"cannot read {path}: {cause}") from error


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


def _parse_row(line: str, place: str) -> Row:
    fields = [field.strip() for field in line.rstrip().split("\t")]
    tag: list[str]
    match fields:
        case [item, probability]:
            identifier, tag = "", []
        case [identifier, item, _, _, probability, *tag] if len(tag) <= 1:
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
    return Row(identifier, item, value, tag[0] if tag else None)
