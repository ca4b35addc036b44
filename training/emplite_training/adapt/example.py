"""A text with the user's own marks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from emplite.model.windows import windows
from emplite.text.tokens import tokenize


class MarkedTokens(NamedTuple):
    tokens: list[str]
    marks: list[bool]


@dataclass(frozen=True)
class Example:
    line: int
    """Where it stands in the user's file, counted from 1."""
    text: str
    """Without the marks."""
    spans: tuple[tuple[int, int], ...]
    """The start and end of each marked part of `text`."""

    def is_marked(self, start: int, end: int) -> bool:
        return any(left < end and start < right for left, right in self.spans)

    def pieces(self) -> Iterator[MarkedTokens]:
        """The text as the network reads it: in one piece, unless it is long."""
        tokenized = tokenize(self.text)
        marks = [False] * len(tokenized.tokens)
        for word in tokenized.words:
            if self.is_marked(word.start, word.end):
                marks[word.first : word.stop] = [True] * (word.stop - word.first)
        for start, stop in windows(tokenized):
            yield MarkedTokens(tokenized.tokens[start:stop], marks[start:stop])
