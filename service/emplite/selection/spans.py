"""Merge the selected words into spans."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from emplite.model.scored import ScoredText, ScoredWord
from emplite.selection.phrase import Phrase
from emplite.text.folding import fold

_LEVELS_FROM = 0.4, 0.6


class Mark(NamedTuple):
    """A span in code points, with its words' highest probability."""

    start: int
    end: int
    probability: float

    @property
    def level(self) -> int:
        return 1 + (self.probability >= _LEVELS_FROM[0]) + (self.probability >= _LEVELS_FROM[1])


def merge(scored: ScoredText, selected: Sequence[int], phrases: Iterable[Phrase]) -> list[Mark]:
    """A span runs on across spaces, and across a phrase's own punctuation, but not across lines."""
    text, words = scored.text, scored.words
    inner = {index for phrase in phrases for index in range(phrase.first + 1, phrase.stop)}
    marks: list[Mark] = []
    previous = None
    for index in selected:
        word = words[index]
        in_phrase = index in inner and previous is words[index - 1]
        if previous and _runs_on(text, previous, word, in_phrase=in_phrase):
            start, _, best = marks[-1]
            marks[-1] = Mark(start, word.end, max(best, word.probability))
        else:
            marks.append(Mark(word.start, word.end, word.probability))
        previous = word
    return [_balanced(text, mark) for mark in marks] if inner else marks


def _runs_on(text: str, left: ScoredWord, right: ScoredWord, *, in_phrase: bool) -> bool:
    gap = text[left.end : right.start]
    if gap != " " and not in_phrase and fold(gap)[0].strip(" "):
        return False
    both = text[left.start : right.end]  # an item of `words` can hold a line break of its own
    return both.splitlines() == [both]


def _balanced(text: str, mark: Mark) -> Mark:
    """Take in the bracket whose partner is inside: "(555) 010-0199"."""
    start, end, probability = mark
    if text[start - 1 : start] == "(" and text.count(")", start, end) > text.count("(", start, end):
        return Mark(start - 1, end, probability)
    if text[end : end + 1] == ")" and text.count("(", start, end) > text.count(")", start, end):
        return Mark(start, end + 1, probability)
    return mark
