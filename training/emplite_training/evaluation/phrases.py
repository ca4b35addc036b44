"""Measure a selection as people see it, against each reader's own marks.

Match_m judges only the ranking of tokens. These measures count words, so punctuation is left out
and a clitic belongs to its word, and they notice when a selection cuts a phrase in half.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from emplite.results import Result, Word
from emplite_training.data.corpus import LabelledText
from emplite_training.data.spelling import ordinary_text

Marks = tuple[bool, ...]
"""Whether each word of a text is marked."""

_TIGHT_READERS = 3
_TIGHT_SHARE = 0.75


class PhraseScores(NamedTuple):
    equals_a_reader: float
    """The share of texts in which some reader marked exactly the selected words."""
    tight_pairs_cut: float
    """Of the tight pairs with a selected word, the share with only one.

    Two neighbours are a tight pair if at least three readers marked both, and those are at least
    three quarters of the readers who marked either.
    """
    spans_a_reader_drew: float
    """The share of runs of selected words that some reader marked, with the same ends."""
    words_selected: float


def phrase_scores(
    texts: Iterable[LabelledText], emphasize: Callable[[str], Result]
) -> PhraseScores | None:
    """Send each text in ordinary spelling. None if no text has its readers' own marks."""
    equal: list[bool] = []
    cut: list[bool] = []
    drawn: list[bool] = []
    selected_words: list[bool] = []
    for text in texts:
        spelt, starts = ordinary_text(text.items)
        words = emphasize(spelt).words
        if not (readers := _readers_marks(text, starts, words)):
            continue
        selected = tuple(word.selected for word in words)
        readers_runs = {run for marks in readers for run in _runs(marks)}
        equal.append(selected in readers)
        pairs = [selected[left : left + 2] for left in _tight_pairs(readers)]
        cut += [not all(pair) for pair in pairs if any(pair)]
        drawn += [run in readers_runs for run in _runs(selected)]
        selected_words += selected
    return PhraseScores(*map(_share, (equal, cut, drawn, selected_words))) if equal else None


def _readers_marks(text: LabelledText, starts: Sequence[int], words: Sequence[Word]) -> list[Marks]:
    """A reader marked a word if they marked any of the corpus's items in it."""
    by_word = []
    for word in words:
        first, stop = bisect_right(starts, word.start) - 1, bisect_left(starts, word.end)
        inside = [row.marks for row in text.rows[first:stop]]
        by_word.append(tuple(map(any, zip(*inside, strict=False))))
    return list(zip(*by_word, strict=False))


def _tight_pairs(readers: Sequence[Marks]) -> Iterator[int]:
    """The index of each pair's first word."""
    for left in range(len(readers[0]) - 1):
        both = sum(all(marks[left : left + 2]) for marks in readers)
        either = sum(any(marks[left : left + 2]) for marks in readers)
        if both >= max(_TIGHT_READERS, _TIGHT_SHARE * either):
            yield left


def _runs(marks: Marks) -> list[tuple[int, ...]]:
    groups = groupby(range(len(marks)), key=marks.__getitem__)
    return [tuple(indices) for marked, indices in groups if marked]


def _share(outcomes: Sequence[bool]) -> float:
    return sum(outcomes) / max(1, len(outcomes))
