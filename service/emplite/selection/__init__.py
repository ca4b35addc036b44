"""From a scored text to the spans to emphasise: find phrases, take some, and merge them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.results import Notice
from emplite.selection import amount
from emplite.selection.phrases import WEAK, Phrase, single_words, whole_phrases
from emplite.selection.spans import Mark, Taken, merge
from emplite.selection.structure import Structure
from emplite.selection.terms import within_words

__all__ = ["Mark", "Phrase", "Selection", "find_phrases", "select"]

_RULE_IGNORED = "Entry {} of `always` is in the text, but is barred or is no selectable word."
_NEGATION_LEFT_OUT = "A word is selected without its negation, and may seem to say the opposite."


class Selection(NamedTuple):
    top: list[int]
    """The indices of the words that were chosen, best first."""
    words: list[int]
    """Those of the selected words, in text order: `top`, made whole."""
    marks: list[Mark]
    warnings: list[Notice]


def find_phrases(scored: ScoredText, options: Options) -> list[Phrase]:
    """Every phrase that may be selected, in text order. With the unit `word`, every such word."""
    find = single_words if options.unit == "word" else whole_phrases
    return find(scored, Structure(scored, options), options)


def select(
    scored: ScoredText,
    options: Options,
    *,
    part_of_longer_text: bool = False,
    cover: Sequence[range] = (),
) -> Selection:
    """A part of a longer text may get nothing. Each range in `cover`, such as a cue, gets some."""
    structure, least = Structure(scored, options), options.threshold or 0

    def probable(phrases: list[Phrase]) -> list[Phrase]:
        return [phrase for phrase in phrases if phrase.probability >= least or phrase.is_required]

    find = whole_phrases if options.selects_phrases else single_words
    units = probable(find(scored, structure, options))
    if options.top_m and options.selects_phrases:
        taken = amount.take_spans(scored, units, options.top_m)
        if len(taken) < options.top_m and not cover:
            shorter = probable(whole_phrases(scored, structure, options, short=True))
            taken = max(taken, amount.take_spans(scored, shorter, options.top_m), key=len)
    elif options.top_m:
        taken = amount.take_words(units, options.top_m)
    elif options.threshold is not None and not options.density:
        taken = {phrase: "model" for phrase in units if phrase.priority > WEAK}
    else:
        taken = amount.take_share(scored, units, options)
    if units and not (taken or options.top_m or part_of_longer_text):
        taken = amount.with_companions(amount.ranked(units)[0], {})
    if cover:
        amount.cover(scored, units, cover, taken)

    chosen = set() if options.selects_phrases else set(_words(scored, taken))
    if chosen and options.unit is None:
        phrases = whole_phrases(scored, structure, options, short=True)
        taken = {p: "model" for p in phrases if not chosen.isdisjoint(range(p.first, p.stop))}
    # Every path ends here, so that no negation is lost. Only the unit `word` knows of none.
    taken = amount.with_negations(taken, {})
    words, marks = _words(scored, taken), merge(scored, taken)
    top = sorted(chosen or words, key=lambda index: (-scored.words[index].probability, index))
    warnings = _warnings(scored.text, structure, options, set(words), len(marks))
    return Selection(top, words, marks, list(warnings))


def _words(scored: ScoredText, taken: Taken) -> list[int]:
    return sorted([i for p in taken for i in range(p.first, p.stop) if scored.words[i].selectable])


def _warnings(
    text: str, structure: Structure, options: Options, words: set[int], spans: int
) -> Iterator[Notice]:
    if options.always:
        required, matched = set(structure.required), {entry for entry, _ in structure.always}
        ignored = [entry for entry, whole in structure.always if whole not in required]
        if ignored := ignored or within_words(text, options.always, matched):
            yield Notice("rule_ignored", _RULE_IGNORED.format(min(ignored) + 1))
    if options.unit == "phrase" and spans < (options.top_m or 0):
        yield Notice("fewer_spans", "The text has room for fewer separate spans than `top_m`.")
    if any(n.place not in words and not words.isdisjoint(n.scope) for n in structure.negations):
        yield Notice("negation_left_out", _NEGATION_LEFT_OUT)
