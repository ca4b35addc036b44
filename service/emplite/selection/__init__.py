"""From a scored text to the spans to emphasise."""

from typing import NamedTuple

from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.selection.ranking import choose_words
from emplite.selection.spans import Mark, merge

__all__ = ["Mark", "Selection", "select"]


class Selection(NamedTuple):
    words: list[int]
    """The selected words' indices, best first."""
    marks: list[Mark]
    """The same words as spans, in text order."""


def select(scored: ScoredText, options: Options) -> Selection:
    chosen = choose_words(scored, options)
    return Selection(chosen, merge(scored, chosen))
