"""Read lines with an editor's marks: `Pool [closed] for {cleaning}`. See marked/GUIDE.md."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from emplite.text.tokens import tokenize
from emplite_training.data.labels import UNKNOWN_JOIN, LabelledLine
from emplite_training.data.tables import normal_kind
from emplite_training.errors import TrainingError
from emplite_training.files import matching_files, numbered_lines

MARKED = Path(str(files("emplite_training") / "marked"))
HELD_OUT = MARKED / "held-out.txt"

# Another editor would now and then choose otherwise, and most often the runner-up.
_BOLD, _RUNNER_UP, _UNMARKED = 0.94, 0.3, 0.015
_PHRASE = re.compile(r"(\[[^\[\]{}]+\]|\{[^\[\]{}]+\})")
_BRACKET = re.compile(r"[\[\]{}]")


class Mark(NamedTuple):
    start: int
    end: int
    is_bold: bool
    """If not, it is the runner-up."""


@dataclass(frozen=True)
class MarkedText:
    kind: str
    text: str
    """Without the brackets."""
    marks: tuple[Mark, ...]
    file: str = ""

    def mark_at(self, start: int, end: int) -> Mark | None:
        return next((mark for mark in self.marks if mark.start < end and start < mark.end), None)

    def is_bold(self, start: int, end: int) -> bool:
        return bool((mark := self.mark_at(start, end)) and mark.is_bold)

    @property
    def has_bold(self) -> bool:
        return any(mark.is_bold for mark in self.marks)

    @property
    def tokens(self) -> Sequence[str]:
        return self.line.tokens

    @cached_property
    def line(self) -> LabelledLine:
        """The marks as labels on the model's tokens."""
        tokenized = tokenize(self.text)
        marks: list[Mark | None] = [None] * len(tokenized.tokens)
        last: tuple[int, Mark | None] = 0, None
        for word in tokenized.words:
            if word.first < word.stop and (mark := self.mark_at(word.start, word.end)):
                first = last[0] if last[1] == mark else word.first  # with the punctuation between
                marks[first : word.stop] = [mark] * (word.stop - first)
                last = word.stop, mark
        emphasis = [(_BOLD if m.is_bold else _RUNNER_UP) if m else _UNMARKED for m in marks]
        joins = [float(a == b) if a or b else UNKNOWN_JOIN for a, b in pairwise(marks)]
        return LabelledLine(tokenized.tokens, emphasis, [*joins, UNKNOWN_JOIN])


def marked_files(data: Path, names: Sequence[str]) -> list[Path]:
    built_in = sorted(set(MARKED.glob("*.txt")) - {HELD_OUT}) if "built-in" in names else []
    return built_in + matching_files(data, [name for name in names if name != "built-in"])


def read_marked(path: Path) -> Iterator[MarkedText]:
    kind = "text"
    for number, line in numbered_lines(path):
        if line.startswith("# "):
            kind = normal_kind(line[2:])
        elif line.strip():
            yield MarkedText(kind, *_parsed(line.strip(), f"{path}:{number}"), path.name)


def _parsed(line: str, place: str) -> tuple[str, tuple[Mark, ...]]:
    text, marks = "", []
    for index, part in enumerate(_PHRASE.split(line)):
        if index % 2:
            marks.append(Mark(len(text), len(text) + len(part) - 2, part[0] == "["))
            text += part[1:-1]
        elif _BRACKET.search(part):
            raise TrainingError(f"{place}: brackets must come in pairs, around words, and not nest")
        else:
            text += part
    return text, tuple(marks)
