"""Find what each negation bears on, so that a skimmer does not read the opposite."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from emplite.model.scored import ScoredWord
from emplite.selection.lexicon import (
    AUXILIARIES,
    CLAUSE_STARTS,
    FUNCTION_WORDS,
    NEGATIONS,
    SUBORDINATORS,
    has_tag,
)

_MOST_WORDS_BETWEEN = 2
_CLAUSE_MARKS = frozenset(",;:-()!?|")
_VERB_NEGATIONS = ("not", "n't", "nt", "never")


class Negation(NamedTuple):
    core: range
    """The negation, up to the first word that it bears on: "not drink", "cannot be undone"."""
    scope: range
    """The words that would mislead without it."""


def find_negations(words: Sequence[ScoredWord], sentence: range) -> Iterator[Negation]:
    places = [index for index in sentence if words[index].key in NEGATIONS]
    earliest = sentence.start
    for number, place in enumerate(places, start=1):
        latest = places[number] if number < len(places) else sentence.stop
        first, stop = place, place + 1
        while stop < latest and _continues_clause(words, stop):
            stop += 1
        core = range(place, _core_stop(words, place, stop))
        if words[place].key.endswith(_VERB_NEGATIONS):
            # A negated verb turns its subject around too: "Smoking is not allowed".
            while first > earliest and _continues_clause(words, first):
                first -= 1
                if words[first].key in SUBORDINATORS:
                    break
            if stop == place + 1 and _awaits_verb(words, place):
                stop = latest  # "Do not, on any account, open it"
        yield Negation(core, scope=range(first, stop))
        earliest = stop


def _core_stop(words: Sequence[ScoredWord], place: int, clause_stop: int) -> int:
    for index in range(place + 1, min(place + _MOST_WORDS_BETWEEN + 2, clause_stop)):
        if words[index].key in SUBORDINATORS or not words[index].selectable:
            break
        if words[index].key not in FUNCTION_WORDS:
            # An adjective is of no use without its noun: "no real difference".
            has_noun = index + 1 < clause_stop and has_tag(words[index + 1], "NN")
            return index + 2 if words[index].tag == "JJ" and has_noun else index + 1
    return place + 1


def _continues_clause(words: Sequence[ScoredWord], index: int) -> bool:
    marks = words[index - 1].punctuation
    return words[index].key not in CLAUSE_STARTS and _CLAUSE_MARKS.isdisjoint(marks)


def _awaits_verb(words: Sequence[ScoredWord], place: int) -> bool:
    """Unlike in "believe it or not,"."""
    follows_auxiliary = place > 0 and words[place - 1].key in AUXILIARIES
    return words[place].punctuation == "," and (words[place].key != "not" or follows_auxiliary)
