"""Find the caller's own words and phrases in a text."""

from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from emplite.model.features import token_key
from emplite.model.scored import ScoredWord
from emplite.options import Options
from emplite.selection.lexicon import FUNCTION_WORDS
from emplite.text.tokens import tokenize


class Terms(NamedTuple):
    """Where the entries of each of the caller's lists stand, as ranges of word indices."""

    always: Sequence[range] = ()
    never: Sequence[range] = ()
    keep_together: Sequence[range] = ()


class _Index:
    def __init__(self, terms: Sequence[str]) -> None:
        self._spellings = {spelling for term in terms for spelling in _spellings(term)}
        lengths = defaultdict(set)
        for spelling in self._spellings:
            lengths[spelling.partition(" ")[0]].add(len(spelling))
        self._lengths = {word: sorted(sizes, reverse=True) for word, sizes in lengths.items()}

    def longest(self, text: str, start: int, first_word: str, ends: Container[int]) -> int | None:
        """Where the longest term that starts at `start` ends. Terms are short, so this is quick."""
        for length in self._lengths.get(first_word, ()):
            if start + length in ends and text[start : start + length] in self._spellings:
                return start + length
        return None


# The texts of a batch or a document share their options, and the indexes go when those do.
_INDEXES: WeakKeyDictionary[Options, list[_Index]] = WeakKeyDictionary()
_NO_TERMS = Terms()


def find_terms(words: Sequence[ScoredWord], options: Options) -> Terms:
    lists = options.always, options.never, options.keep_together
    if not any(lists):
        return _NO_TERMS
    indexes = _INDEXES.get(options) or _INDEXES.setdefault(options, list(map(_Index, lists)))
    pieces = [_piece(word.key, word.punctuation) for word in words]
    text, starts = "".join(pieces), list(accumulate(map(len, pieces), initial=0))
    stops = {starts[i] + len(word.key): i + 1 for i, word in enumerate(words) if word.key}
    always, never, keep_together = (
        [
            range(first, stops[end])
            for first, word in enumerate(words)
            if (end := index.longest(text, starts[first], word.key, stops))
        ]
        for index in indexes
    )
    return Terms(always, never, keep_together)


def _spellings(term: str) -> list[str]:
    """The term as `find_terms` spells a text, and its possessive."""
    tokenized = tokenize(term)
    tokens, slots = tokenized.tokens, [slot for slot in tokenized.words if slot.first < slot.stop]
    if not slots:
        return []
    keys = ["".join(map(token_key, tokens[slot.first : slot.stop])) for slot in slots]
    marks = ["".join(tokens[a.stop : b.first]) for a, b in pairwise(slots)]
    spelling = "".join(map(_piece, keys, marks)) + keys[-1]
    return [spelling] if keys[-1] in FUNCTION_WORDS else [spelling, spelling + "'s"]


def _piece(key: str, punctuation: str) -> str:
    return "".join([f"{part} " for part in (key, punctuation) if part])
