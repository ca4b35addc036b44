"""From a scored text to the spans to emphasise: find phrases, take some, and merge them."""

from typing import NamedTuple

from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.selection.amount import take_count, take_share, take_words_by_sentence
from emplite.selection.phrases import find_phrases
from emplite.selection.spans import Mark, merge

__all__ = ["Mark", "Selection", "select"]


class Selection(NamedTuple):
    words: list[int]
    """The selected words' indices, best first."""
    marks: list[Mark]
    """The same words as spans, in text order."""


def select(scored: ScoredText, options: Options, *, part_of_longer_text: bool = False) -> Selection:
    """A short part of a longer text, such as a slide's bullet, may get no emphasis."""
    phrases = find_phrases(scored, options)
    if not options.density and (options.top_m or options.threshold is not None):
        taken = take_count(phrases, options)
    elif options.density or options.selects_phrases:
        taken = take_share(scored, phrases, options, may_be_empty=part_of_longer_text)
    else:
        taken = take_words_by_sentence(phrases, options)
    words = scored.words
    chosen = sorted([i for p in taken for i in range(p.first, p.stop) if words[i].selectable])
    marks = merge(scored, chosen, taken)
    return Selection(sorted(chosen, key=lambda i: words[i].probability, reverse=True), marks)
