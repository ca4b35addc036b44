"""Cut a scored text into phrases: the units that are selected whole or not at all.

The model's joins decide what belongs together. Rules tie what it cannot be trusted to learn.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from emplite.model.scored import ScoredText, ScoredWord
from emplite.options import Options
from emplite.selection.figures import find_figures
from emplite.selection.lexicon import (
    CONNECTIVES,
    FUNCTION_WORDS,
    PARTICLES,
    PRONOUNS,
    has_tag,
    is_filler,
)
from emplite.selection.names import find_names
from emplite.selection.negation import find_negated_words
from emplite.selection.terms import Terms, find_terms

_LEAST_JOIN = 0.4
_LEAST_PARTICLE_JOIN = 0.25
_MOST_JOINED_WORDS = 4
_MOST_TIED_WORDS = 8
# A bond between neighbours is the model's join, from 0 to 1, or one of these.
_APART, _NEGATED, _TIED, _TIED_BY_CALLER = 0.0, 1.5, 2.0, 3.0


@dataclass(slots=True, eq=False)
class Phrase:
    first: int
    """The index of its first word."""
    stop: int
    """The index after its last word."""
    probability: float
    """Its best word's."""
    is_weak: bool
    """It has only function words."""
    is_figure: bool
    is_name: bool
    is_required: bool
    """It holds an entry of `always`."""


def find_phrases(scored: ScoredText, options: Options) -> list[Phrase]:
    """Every phrase that may be selected, in text order. With the unit `word`, every such word."""
    words, terms = scored.words, find_terms(scored.words, options)
    by_phrase = options.selects_phrases
    figures: list[range] = []
    names: list[range] = []
    if by_phrase or options.prefer:
        for sentence in scored.sentences:
            figures += find_figures(words, sentence)
            names += find_names(words, sentence)
    required, banned = _indices(terms.always), _indices(terms.never)
    bonds = _bonds(scored, [*figures, *names], terms) if by_phrase else [_APART] * len(words)
    _tie(bonds, [*terms.always, *terms.keep_together], _TIED_BY_CALLER)

    in_figure, in_name = _indices(figures), _indices(names)
    phrases = []
    for indices in _cut(words, bonds):
        part = words[indices.start : indices.stop]
        is_required = not required.isdisjoint(indices)
        usable = [word for word in part if word.selectable]
        if not usable or not banned.isdisjoint(indices):
            continue
        if by_phrase and len(part) == 1 and not is_required and is_filler(part[0]):
            continue
        phrases.append(
            Phrase(
                indices.start,
                indices.stop,
                probability=max([word.probability for word in usable]),
                is_weak=by_phrase and all(word.key in FUNCTION_WORDS for word in part),
                is_figure=not in_figure.isdisjoint(indices),
                is_name=not in_name.isdisjoint(indices),
                is_required=is_required,
            )
        )
    return phrases


def _bonds(scored: ScoredText, wholes: Iterable[range], terms: Terms) -> list[float]:
    """Each word's bond to the next."""
    words = scored.words
    bonds = [_bond(word, following) for word, following in pairwise(words)]
    bonds.append(_APART)
    for sentence in scored.sentences:
        bonds[sentence.stop - 1] = _APART
        _tie(bonds, find_negated_words(words, sentence), _NEGATED)
    # The caller's words stand apart from their neighbours, unless a name or figure holds both.
    for term in (*terms.always, *terms.never):
        for index in range(term.start - 1, term.stop):
            bonds[index] = _APART
    _tie(bonds, wholes, _TIED)
    return bonds


def _bond(word: ScoredWord, following: ScoredWord) -> float:
    if word.punctuation or not (word.selectable and following.selectable):
        return _APART
    if following.key[0] == "'" or following.key == "n't":  # an ending that the caller split off
        return _TIED
    join = _join_by_tags(word, following) if word.join is None else word.join
    if _is_phrasal_verb(word, following) and join >= _LEAST_PARTICLE_JOIN:
        return _TIED
    if join < _LEAST_JOIN or is_filler(word) or is_filler(following):
        return _APART
    return join


def _is_phrasal_verb(word: ScoredWord, following: ScoredWord) -> bool:
    """As in "pick up" and "sold out"."""
    if following.key not in PARTICLES or word.key in FUNCTION_WORDS:
        return False
    return following.tag == "RP" or has_tag(word, "VB")


def _join_by_tags(word: ScoredWord, following: ScoredWord) -> float:
    """Where the model gives no join: compound nouns, and less firmly an adjective with its noun."""
    if _is_phrasal_verb(word, following):
        return 0.5
    if has_tag(following, "NN") and word.tag in ("NN", "NNP", "JJ"):
        return 0.45 if word.tag == "JJ" else 0.5
    return 0.0


def _tie(bonds: list[float], wholes: Iterable[range], strength: float) -> None:
    for whole in wholes:
        bonds[whole.start : whole.stop - 1] = [strength] * (len(whole) - 1)


def _cut(words: Sequence[ScoredWord], bonds: Sequence[float]) -> Iterator[range]:
    """Grow phrases along the strongest bonds first, while they stay short enough."""
    # Each phrase's far end, noted at both of its ends.
    other_end = list(range(len(words)))
    bonded = [index for index, bond in enumerate(bonds) if bond]
    for index in sorted(bonded, key=bonds.__getitem__, reverse=True):
        first, last, bond = other_end[index], other_end[index + 1], bonds[index]
        most = _MOST_TIED_WORDS if bond >= _TIED else _MOST_JOINED_WORDS
        if last - first < most or bond == _TIED_BY_CALLER:
            other_end[first], other_end[last] = last, first
    first = 0
    while first < len(words):
        stop = other_end[first] + 1
        if stop - first == 1:
            yield range(first, stop)
        else:
            yield from _with_clean_edges(words, bonds, first, stop)
        first = stop


def _with_clean_edges(
    words: Sequence[ScoredWord], bonds: Sequence[float], first: int, stop: int
) -> Iterator[range]:
    """Split off the function words that would dangle at a phrase's edge: "feed the", "of love"."""
    start, end = first, stop
    while end - start > 1 and bonds[end - 2] < _TIED and _dangles(words[end - 1]):
        end -= 1
    while end - start > 1 and bonds[start] < _TIED and words[start].key in CONNECTIVES:
        start += 1
    edges = [*range(first, start + 1), *range(end, stop + 1)]
    return (range(left, right) for left, right in pairwise(edges))


def _dangles(word: ScoredWord) -> bool:
    return word.key in FUNCTION_WORDS and word.key not in PRONOUNS


def _indices(wholes: Iterable[range]) -> set[int]:
    return {index for whole in wholes for index in whole}
