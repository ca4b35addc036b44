"""Merge the selected words into spans."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from emplite.model.scored import ScoredText, ScoredWord
from emplite.results import Reason
from emplite.selection.phrase import Phrase
from emplite.text.folding import fold

_LEVELS_FROM = 0.4, 0.6


class Mark(NamedTuple):
    """A span in code points, with its words' highest probability."""

    start: int
    end: int
    probability: float
    reason: Reason = "model"

    @property
    def level(self) -> int:
        return 1 + (self.probability >= _LEVELS_FROM[0]) + (self.probability >= _LEVELS_FROM[1])


def merge(scored: ScoredText, selected: Sequence[int], phrases: Iterable[Phrase]) -> list[Mark]:
    """A span runs on across spaces, and across a phrase's own punctuation, but not across lines."""
    text, words = scored.text, scored.words
    inner = {index for phrase in phrases for index in range(phrase.first + 1, phrase.stop)}
    marks = []
    start, best = None, 0.0
    for index, following in zip_longest(selected, selected[1:]):
        word = words[index]
        start, best = word.start if start is None else start, max(best, word.probability)
        in_phrase = following == index + 1 and following in inner
        if following is None or not _runs_on(text, word, words[following], in_phrase):
            marks.append(_mark(text, start, word.end, best))
            start, best = None, 0.0
    return marks


def _runs_on(text: str, left: ScoredWord, right: ScoredWord, in_phrase: bool) -> bool:
    gap = text[left.end : right.start]
    if gap != " " and not in_phrase and fold(gap)[0].strip(" "):
        return False
    both = text[left.start : right.end]  # an item of `words` can hold a line break of its own
    return both.splitlines() == [both]


def _mark(text: str, start: int, end: int, probability: float) -> Mark:
    """Take in the bracket whose partner is inside: "(555) 010-0199"."""
    if text[start - 1 : start] == "(" and _unclosed_brackets(text[start:end]) < 0:
        start -= 1
    elif text[end : end + 1] == ")" and _unclosed_brackets(text[start:end]) > 0:
        end += 1
    return Mark(start, end, probability)


def _unclosed_brackets(text: str) -> int:
    return text.count("(") - text.count(")")
