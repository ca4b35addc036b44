"""Merge the selected phrases into spans."""

from typing import NamedTuple

from emplite.model.scored import ScoredText
from emplite.results import Reason
from emplite.selection.phrases import PREFERRED, REQUIRED, Phrase
from emplite.text.folding import fold

Taken = dict[Phrase, Reason]

_LEVELS_FROM = 0.4, 0.6
_STRONGEST_FIRST: tuple[Reason, ...] = "always", "preferred", "model", "negation", "list"
_CALLERS_REASONS: dict[int, Reason] = {REQUIRED: "always", PREFERRED: "preferred"}


class Mark(NamedTuple):
    """A span in code points, with its words' highest probability."""

    start: int
    end: int
    probability: float
    reason: Reason = "model"

    @property
    def level(self) -> int:
        return 1 + (self.probability >= _LEVELS_FROM[0]) + (self.probability >= _LEVELS_FROM[1])


def merge(scored: ScoredText, taken: Taken) -> list[Mark]:
    """A span runs on across spaces, and across a phrase's own punctuation, but not across lines."""
    marks: list[Mark] = []
    previous = None
    for phrase in sorted(taken, key=lambda phrase: phrase.first):
        reason = _CALLERS_REASONS.get(phrase.priority, taken[phrase])
        for index in range(phrase.first, phrase.stop):
            if not (word := scored.words[index]).selectable:
                continue
            mark = Mark(word.start, word.end, word.probability, reason)
            if previous == index - 1 and runs_on(scored, index - 1, in_phrase=index > phrase.first):
                left = marks.pop()
                why = min(left.reason, reason, key=_STRONGEST_FIRST.index)
                mark = Mark(left.start, word.end, max(left.probability, word.probability), why)
            marks.append(mark)
            previous = index
    return [_with_brackets(scored.text, mark) for mark in marks]


def runs_on(scored: ScoredText, index: int, *, in_phrase: bool = False) -> bool:
    """Whether this word and the next would be one span."""
    left, right = scored.words[index], scored.words[index + 1]
    gap = scored.text[left.end : right.start]
    if gap != " " and not in_phrase and fold(gap)[0].strip(" "):
        return False
    both = scored.text[left.start : right.end]  # an item of `words` can hold a line break too
    return both.splitlines() == [both]


def _with_brackets(text: str, mark: Mark) -> Mark:
    """Take in the bracket whose partner is inside: "(555) 010-0199"."""
    start, end, _, _ = mark
    unclosed = text.count("(", start, end) - text.count(")", start, end)
    if unclosed < 0 and text[start - 1 : start] == "(":
        return mark._replace(start=start - 1)
    return mark._replace(end=end + 1) if unclosed > 0 and text[end : end + 1] == ")" else mark
