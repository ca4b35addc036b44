"""Decide how firmly each word belongs to the next.

The model's joins decide. Rules tie only what it cannot be trusted to learn.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from emplite.model.scored import ScoredText, ScoredWord
from emplite.selection.lexicon import FILLERS, FUNCTION_WORDS, PARTICLES, has_tag

# A bond is the model's join, from 0 to 1, or one of these.
APART, NEGATED, TIED, TIED_BY_CALLER = 0.0, 1.5, 2.0, 3.0

MOST_JOINED_WORDS = 4

_FIRM_JOIN = 0.7
_LEAST_JOIN = 0.45
_LEAST_COMPOUND_JOIN = 0.3
_LEAST_PARTICLE_JOIN = 0.25
_NOUN_MODIFIERS = ("NN", "NNP")


def model_bonds(scored: ScoredText) -> list[float]:
    words = scored.words
    bonds = [
        APART if word.join is not None and word.join < _LEAST_PARTICLE_JOIN else _bond(word, other)
        for word, other in pairwise(words)
    ]
    bonds.append(APART)
    for sentence in scored.sentences:
        bonds[sentence.stop - 1] = APART
        # A short sentence that is all one phrase would have nothing to stand out from.
        if len(sentence) <= MOST_JOINED_WORDS + 1:
            inner = [index for index in sentence[:-1] if words[index].selectable]
            weakest = min(inner, key=bonds.__getitem__) if len(inner) > 1 else None
            if weakest is not None and bonds[weakest] < _FIRM_JOIN:
                bonds[weakest] = APART
    return bonds


def tie(bonds: list[float], wholes: Iterable[range], strength: float) -> None:
    for whole in wholes:
        bonds[whole.start : whole.stop - 1] = [strength] * (len(whole) - 1)


def set_apart(bonds: list[float], wholes: Iterable[range]) -> None:
    for whole in wholes:
        bonds[whole.start - 1] = bonds[whole.stop - 1] = APART


def end_with_capitals(
    bonds: list[float], names: Iterable[range], words: Sequence[ScoredWord]
) -> None:
    """A name of several words is phrase enough: "San Francisco", not "San Francisco store"."""
    for name in names:
        last = name[-1]
        is_loose = len(name) > 1 and APART < bonds[last] < _FIRM_JOIN
        if is_loose and words[last + 1].form.islower() and not words[last].form.islower():
            bonds[last] = APART


def _bond(word: ScoredWord, following: ScoredWord) -> float:
    if word.punctuation or not (word.selectable and following.selectable):
        return APART
    if word.key in FILLERS or following.key in FILLERS:
        return APART
    if following.key[0] == "'" or following.key == "n't":  # an ending that the caller split off
        return TIED
    if following.key in PARTICLES and _is_phrasal_verb(word, following):
        return TIED
    join = _join_by_tags(word, following) if word.join is None else word.join
    is_compound = word.tag in _NOUN_MODIFIERS and has_tag(following, "NN")
    return join if join >= (_LEAST_COMPOUND_JOIN if is_compound else _LEAST_JOIN) else APART


def _is_phrasal_verb(word: ScoredWord, particle: ScoredWord) -> bool:
    """As in "pick up" and "sold out"."""
    if word.key in FUNCTION_WORDS:
        return False
    return particle.tag == "RP" or (has_tag(word, "VB") and (word.join or 0) >= _LEAST_JOIN)


def _join_by_tags(word: ScoredWord, following: ScoredWord) -> float:
    """Where the model gives no join: compound nouns, and less firmly an adjective with its noun."""
    if has_tag(following, "NN") and word.tag in ("NN", "NNP", "JJ"):
        return 0.5 if word.tag == "JJ" else 0.6
    return APART
