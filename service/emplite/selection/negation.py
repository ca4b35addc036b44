"""Find what each negation negates, so that a skimmer does not read the opposite."""

from collections.abc import Iterator, Sequence

from emplite.model.scored import ScoredWord
from emplite.selection.lexicon import CLAUSE_STARTS, FUNCTION_WORDS, is_negation

_MOST_WORDS_BETWEEN = 2
_CLAUSE_MARKS = frozenset(",;:.-()!?|")


def find_negated_words(words: Sequence[ScoredWord], sentence: range) -> Iterator[range]:
    """Each negation up to the first word that it bears on: "not drink", "cannot be undone"."""
    for index in sentence:
        if not is_negation(words[index]):
            continue
        for other in range(index + 1, min(index + _MOST_WORDS_BETWEEN + 2, sentence.stop)):
            if _starts_clause(words[other - 1], words[other]) or not words[other].selectable:
                break
            if words[other].key not in FUNCTION_WORDS:
                yield range(index, other + 1)
                break


def find_scopes(words: Sequence[ScoredWord], sentence: range) -> Iterator[tuple[int, range]]:
    """Each negation, with the words of its clause that would mislead without it."""
    negations = [index for index in sentence if is_negation(words[index])]
    earliest = sentence.start
    for number, negation in enumerate(negations, start=1):
        latest = negations[number] if number < len(negations) else sentence.stop
        first, stop = negation, negation + 1
        # A negated verb also turns its subject around: "Smoking is not allowed".
        if words[negation].key.endswith(("not", "nt", "n't", "never")):
            while first > earliest and not _starts_clause(words[first - 1], words[first]):
                first -= 1
        while stop < latest and not _starts_clause(words[stop - 1], words[stop]):
            stop += 1
        earliest = stop
        yield negation, range(first, stop)


def _starts_clause(before: ScoredWord, word: ScoredWord) -> bool:
    return word.key in CLAUSE_STARTS or not _CLAUSE_MARKS.isdisjoint(before.punctuation)
