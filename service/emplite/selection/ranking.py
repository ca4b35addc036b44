"""Choose the words to emphasise, and merge neighbours into spans."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from emplite.options import Options
from emplite.text.folding import fold
from emplite.text.sentences import sentence_stops
from emplite.text.tokens import Tokenized, WordSlot

_WORDS_PER_CHOICE = 4
_MAX_PER_SENTENCE = 4


class Mark(NamedTuple):
    """A span in code points, with its words' highest probability."""

    start: int
    end: int
    probability: float


def select(tokenized: Tokenized, probabilities: Sequence[float], options: Options) -> list[int]:
    """Word indices, best first; the sorts are stable, so a tie goes to the earlier word."""
    words, probability = tokenized.words, probabilities.__getitem__
    candidates = [index for index, (_, _, _, _, selectable) in enumerate(words) if selectable]
    if options.threshold is not None:
        candidates = [index for index in candidates if probabilities[index] >= options.threshold]
    elif options.top_m is None:
        stops = sentence_stops(tokenized)
        if len(stops) == 1:
            return sorted(candidates, key=probability, reverse=True)[: _quota(len(candidates))]
        sentence_numbers = [bisect_right(stops, first) for _, _, first, _, _ in words]
        sentences = groupby(candidates, key=sentence_numbers.__getitem__)
        ranked = [sorted(sentence, key=probability, reverse=True) for _, sentence in sentences]
        candidates = [index for sentence in ranked for index in sentence[: _quota(len(sentence))]]
    return sorted(candidates, key=probability, reverse=True)[: options.top_m]


def merge(
    text: str, words: Sequence[WordSlot], probabilities: Sequence[float], selected: Sequence[int]
) -> list[Mark]:
    marks: list[Mark] = []
    previous = None
    for index in sorted(selected):
        word = words[index]
        start, end = word[:2]
        if previous and _only_spaces_between(text, previous, word):
            start, _, best = marks[-1]
            marks[-1] = Mark(start, end, max(best, probabilities[index]))
        else:
            marks.append(Mark(start, end, probabilities[index]))
        previous = word
    return marks


def _quota(words: int) -> int:
    return min(_MAX_PER_SENTENCE, max(1, (words + _WORDS_PER_CHOICE // 2) // _WORDS_PER_CHOICE))


def _only_spaces_between(text: str, left: WordSlot, right: WordSlot) -> bool:
    (left_start, left_end), (right_start, right_end) = left[:2], right[:2]
    gap = text[left_end:right_start]
    if gap != " " and fold(gap)[0].strip(" "):
        return False
    both = text[left_start:right_end]  # an item of `words` can hold a line break of its own
    return both.splitlines() == [both]
