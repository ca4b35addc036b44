"""Cut a scored text into phrases."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter

from emplite.model.scored import ScoredText, ScoredWord
from emplite.options import Options
from emplite.selection.bonds import (
    APART,
    MOST_JOINED_WORDS,
    NEGATED,
    TIED,
    TIED_BY_CALLER,
    end_with_capitals,
    model_bonds,
    set_apart,
    tie,
)
from emplite.selection.companions import link
from emplite.selection.figures import find_figures
from emplite.selection.lexicon import (
    CONNECTIVES,
    DETERMINERS,
    FILLERS,
    FUNCTION_WORDS,
    PRONOUNS,
)
from emplite.selection.lists import find_listed_lines, find_lists
from emplite.selection.names import find_names
from emplite.selection.negation import Negation, find_negations
from emplite.selection.phrase import Phrase
from emplite.selection.ranking import STRESSED_FROM
from emplite.selection.terms import Terms, find_terms

_KEY, _PROBABILITY = attrgetter("key"), attrgetter("probability")
_MOST_TIED_WORDS = 8
_LEADING = CONNECTIVES | DETERMINERS
_DANGLING = FUNCTION_WORDS - PRONOUNS


def find_phrases(scored: ScoredText, options: Options) -> list[Phrase]:
    """Every phrase that may be selected, in text order. With the unit `word`, every such word."""
    words = scored.words
    terms = find_terms(words, options)
    figures: list[range] = []
    names: list[range] = []
    for sentence in scored.sentences if options.selects_phrases or options.prefer else ():
        figures += find_figures(words, sentence)
        names += find_names(words, sentence)
    if not options.selects_phrases:
        bonds = [APART] * len(words)
        tie(bonds, [*terms.always, *terms.keep_together], TIED_BY_CALLER)
        return _build(scored, bonds, terms, figures, names, options)

    negations: list[Negation] = []
    lists: list[list[range]] = []
    for sentence in scored.sentences:
        negations += find_negations(words, sentence)
        lists += find_lists(words, sentence)
    # Each step overrules those before it.
    bonds = model_bonds(scored)
    if negations:
        tie(bonds, [negation.core for negation in negations], NEGATED)
    for items in lists:
        if len(items) > 2:  # two can be a fixed phrase: "salt and pepper"
            tie(bonds, [range(a[-1], b.start + 1) for a, b in pairwise(items)], APART)
    if terms.never:
        set_apart(bonds, terms.never)  # but a name or a figure that holds one goes with it
    if figures or names:
        end_with_capitals(bonds, names, words)
        tie(bonds, figures + names, TIED)
    if terms.always or terms.keep_together:
        set_apart(bonds, terms.always)
        tie(bonds, [*terms.always, *terms.keep_together], TIED_BY_CALLER)

    # Lone function words are half of a text and seldom wanted, so they are built only if they are.
    phrases = _build(scored, bonds, terms, figures, names, options, least_weak=STRESSED_FROM)
    if options.density or all(phrase.is_weak for phrase in phrases):
        phrases = _build(scored, bonds, terms, figures, names, options)
    if len(scored.sentences) > 1:
        lists += find_listed_lines(scored)
    if negations or lists:
        link(phrases, negations, lists)
    return phrases


def _build(
    scored: ScoredText,
    bonds: Sequence[float],
    terms: Terms,
    figures: Iterable[range],
    names: Iterable[range],
    options: Options,
    *,
    least_weak: float = 0.0,
) -> list[Phrase]:
    words, by_phrase = scored.words, options.selects_phrases
    required, in_figure, in_name = _indices(terms.always), _indices(figures), _indices(names)
    banned = _indices(terms.never)
    stops = _longer_phrases(words, bonds)
    special = required.union(in_figure, in_name, banned, stops)
    phrases = []
    stop = 0
    for sentence in scored.sentences:
        for first in sentence:
            if first < stop:
                continue
            word = words[first]
            if first not in special:  # most words, so they go the short way
                is_weak = by_phrase and word.key in FUNCTION_WORDS
                if is_weak and word.probability < least_weak:
                    continue
                if word.selectable and not (by_phrase and word.key in FILLERS):
                    phrases.append(Phrase(first, first + 1, sentence, word.probability, is_weak))
                continue
            stop = stops.get(first, first + 1)
            indices = range(first, stop)
            usable = [word for word in words[first:stop] if word.selectable]
            if usable and banned.isdisjoint(indices):
                is_weak = by_phrase and FUNCTION_WORDS.issuperset(map(_KEY, usable))
                phrase = Phrase(first, stop, sentence, max(map(_PROBABILITY, usable)), is_weak)
                phrase.is_figure = not in_figure.isdisjoint(indices)
                phrase.is_name = not in_name.isdisjoint(indices)
                phrase.is_required = not required.isdisjoint(indices)
                phrases.append(phrase)
    if least := options.threshold:
        return [phrase for phrase in phrases if phrase.probability >= least or phrase.is_required]
    return phrases


def _longer_phrases(words: Sequence[ScoredWord], bonds: Sequence[float]) -> dict[int, int]:
    """Where each phrase of several words stops, by its first word.

    Phrases grow along the strongest bonds first, while they stay short enough.
    """
    lasts: dict[int, int] = {}
    firsts: dict[int, int] = {}
    bonded = [index for index, bond in enumerate(bonds) if bond]
    for index in sorted(bonded, key=bonds.__getitem__, reverse=True):
        first, last, bond = firsts.get(index, index), lasts.get(index + 1, index + 1), bonds[index]
        most = _MOST_TIED_WORDS if bond >= TIED else MOST_JOINED_WORDS
        if last - first < most or bond == TIED_BY_CALLER:
            lasts.pop(index + 1, None)
            lasts[first], firsts[last] = last, first
    return dict(_trimmed(words, bonds, first, last) for first, last in lasts.items())


def _trimmed(
    words: Sequence[ScoredWord], bonds: Sequence[float], first: int, last: int
) -> tuple[int, int]:
    """Leave out the function words that would dangle at an edge: "feed the", "of love"."""
    while first < last and bonds[last - 1] < TIED and words[last].key in _DANGLING:
        last -= 1
    while first < last and bonds[first] < TIED and words[first].key in _LEADING:
        first += 1
    return first, last + 1


def _indices(wholes: Iterable[range]) -> set[int]:
    return set().union(*wholes)
