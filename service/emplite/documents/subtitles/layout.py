"""Cut a sentence into cues and lines: few, even, and ending where a reader would pause."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from emplite.documents.subtitles.whisper import TimedText

PAUSE_SECONDS = 0.7
"""A silence this long ends a cue."""

_LINE_CHARS = 42
_MOST_SECONDS = 7.0
_CONJUNCTIONS, _PREPOSITIONS, _DETERMINERS_AND_SUBJECTS = (
    frozenset(words.split())
    for words in (
        "and but or so because if when while that which who where what how than as",
        "to of in on at for with from by about into",
        "a an the my your his its our their i i'm i'd i'll i've we they he she",
    )
)


class Unit(NamedTuple):
    """A phrase or a lone word. No cue or line ends inside it."""

    words: Sequence[TimedText]
    text: str
    starts_sentence: bool


class Caption(NamedTuple):
    start: float
    end: float
    lines: list[str]


class _Way(NamedTuple):
    """One way to lay out the units up to some point, by its last cue."""

    cost: float
    first: int
    second_line: int = 0
    """The unit that starts the cue's second line, or 0 if it has one line."""


def lay_out(units: Sequence[Unit], most_words: int | None) -> list[Caption]:
    """The cheapest layout. With `most_words`, every cue is one short line."""
    sentence = _Sentence(units, most_words)
    best = [_Way(0, 0)]
    for stop in range(1, len(units) + 1):
        ways = sentence.cues_before(stop)
        best.append(min(_Way(best[first].cost + cost, first, line) for cost, first, line in ways))
    captions, stop = [], len(units)
    while stop:
        _, first, second_line = best[stop]
        edges = (first, second_line, stop) if second_line else (first, stop)
        lines = [" ".join(unit.text for unit in units[a:b]) for a, b in pairwise(edges)]
        captions.append(Caption(units[first].words[0].start, units[stop - 1].words[-1].end, lines))
        stop = first
    return captions[::-1]


class _Sentence:
    def __init__(self, units: Sequence[Unit], most_words: int | None) -> None:
        self._units, self._most_words = units, most_words
        # Each of these has an entry for the place before each unit.
        self._words = [0, *accumulate(len(unit.words) for unit in units)]
        self._chars = [0, *accumulate(len(unit.text) + 1 for unit in units)]
        self._breaks = [0, *(_break_cost(a.words[-1], b.words[0]) for a, b in pairwise(units))]

    def cues_before(self, stop: int) -> Iterator[_Way]:
        """Each cue that could end at `stop`, with its own cost. A single unit always fits."""
        end = self._units[stop - 1].words[-1].end
        for first in reversed(range(stop)):
            chars = self._chars[stop] - self._chars[first] - 1
            fullness = chars / (2 * _LINE_CHARS + 1)
            if self._most_words:
                fullness = (self._words[stop] - self._words[first]) / self._most_words
            is_single = first == stop - 1
            too_slow = end - self._units[first].words[0].start > _MOST_SECONDS
            if not is_single and (fullness > 1 or too_slow):
                return
            cost = 1 + 2 * (1 - min(fullness, 1)) ** 2 + self._breaks[first]
            if self._most_words and min(self._breaks[first + 1 : stop], default=0) < 0:
                cost += 2  # a short cue that runs across a comma reads as nonsense
            if is_single or self._most_words or chars <= _LINE_CHARS:
                yield _Way(cost, first)
            elif line_break := min(self._line_breaks(first, stop), default=None):
                yield _Way(cost + line_break[0], first, line_break[1])

    def _line_breaks(self, first: int, stop: int) -> Iterator[tuple[float, int]]:
        """A line break costs less than a new cue, and more if the lines are uneven."""
        start, end = self._chars[first], self._chars[stop]
        earliest = bisect_left(self._chars, end - _LINE_CHARS - 1)
        for index in range(earliest, bisect_right(self._chars, start + _LINE_CHARS + 1)):
            unevenness = abs(start + end - 2 * self._chars[index]) / _LINE_CHARS
            yield 0.8 * max(0, self._breaks[index]) + unevenness, index


def _break_cost(last: TimedText, following: TimedText) -> float:
    word, next_word = last.text.lower(), following.text.lower()
    if not word[-1].isalnum():
        cost = -0.5
    elif word in _DETERMINERS_AND_SUBJECTS:
        cost = 8
    elif word in _CONJUNCTIONS or word in _PREPOSITIONS:
        cost = 5
    else:
        cost = 1 if next_word in _CONJUNCTIONS else 1.5 if next_word in _PREPOSITIONS else 2.5
    return cost - min(1, max(0, following.start - last.end) / PAUSE_SECONDS)
