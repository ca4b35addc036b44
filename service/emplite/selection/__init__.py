"""From a scored text to the spans to emphasise: find phrases, take some, and merge them."""

from collections.abc import Sequence
from typing import NamedTuple

from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.results import Notice
from emplite.selection.amount import take_count, take_share, take_words_by_sentence
from emplite.selection.phrase import Phrase
from emplite.selection.phrases import find_phrases
from emplite.selection.ranking import is_worth_marking
from emplite.selection.spans import Mark, merge

__all__ = ["Mark", "Phrase", "Selection", "find_phrases", "select"]


class Selection(NamedTuple):
    words: list[int]
    """The selected words' indices, best first."""
    marks: list[Mark]
    """The same words as spans, in text order."""
    warnings: Sequence[Notice] = ()


def select(
    scored: ScoredText,
    options: Options,
    *,
    part_of_longer_text: bool = False,
    cover: Sequence[range] = (),
) -> Selection:
    """A short part of a longer text, such as a slide's bullet, may get no emphasis."""
    phrases = find_phrases(scored, options)
    if not options.density and (options.top_m or options.threshold is not None):
        taken = take_count(phrases, options)
    elif options.density or options.selects_phrases:
        taken = take_share(scored, phrases, options, may_be_empty=part_of_longer_text)
    else:
        taken = take_words_by_sentence(phrases, options)
    words = scored.words
    for part in cover:
        inside = [p for p in phrases if words[p.first].start in part and is_worth_marking(p)]
        if inside and not any(phrase in taken for phrase in inside):
            taken.append(max(inside, key=lambda phrase: phrase.probability))
    chosen = sorted([i for p in taken for i in range(p.first, p.stop) if words[i].selectable])
    marks = merge(scored, chosen, taken)
    return Selection(sorted(chosen, key=lambda i: words[i].probability, reverse=True), marks)
