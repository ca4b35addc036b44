"""Merge selected neighbours into spans."""

from collections.abc import Iterable
from typing import NamedTuple

from emplite.model.scored import ScoredText, ScoredWord
from emplite.text.folding import fold


class Mark(NamedTuple):
    """A span in code points, with its words' highest probability."""

    start: int
    end: int
    probability: float


def merge(scored: ScoredText, selected: Iterable[int]) -> list[Mark]:
    marks: list[Mark] = []
    previous = None
    for index in sorted(selected):
        word = scored.words[index]
        if previous and _only_spaces_between(scored.text, previous, word):
            start, _, best = marks[-1]
            marks[-1] = Mark(start, word.end, max(best, word.probability))
        else:
            marks.append(Mark(word.start, word.end, word.probability))
        previous = word
    return marks


def _only_spaces_between(text: str, left: ScoredWord, right: ScoredWord) -> bool:
    gap = text[left.end : right.start]
    if gap != " " and fold(gap)[0].strip(" "):
        return False
    both = text[left.start : right.end]  # an item of `words` can hold a line break of its own
    return both.splitlines() == [both]
