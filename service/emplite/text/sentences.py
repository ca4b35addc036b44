"""Find where sentences and separate lines end."""

import re
from collections.abc import Sequence

from emplite.text.tables import ABBREVIATIONS, ABBREVIATIONS_BEFORE_NAMES
from emplite.text.tokens import Tokenized

_SENTENCE_ENDS = frozenset({".", "!", "?", "。", "।"})
_CLOSERS = _SENTENCE_ENDS | {'"', "'", ")", "]"}
_NO_VOWEL = re.compile(r"[0-9]*[b-df-hj-np-tv-xz]{1,5}")
_LONGEST_UNLISTED_ABBREVIATION = 7


def sentence_stops(tokenized: Tokenized) -> list[int]:
    """The token index after each sentence or line, ascending; the last is the text's end."""
    tokens = tokenized.tokens
    if not tokenized.line_starts and _SENTENCE_ENDS.isdisjoint(tokens[:-1]):
        return [len(tokens)]
    stops = {len(tokens), *tokenized.line_starts}
    ended, capitalised = False, False
    for index, token in enumerate(tokens):
        if ended and token not in _CLOSERS:
            stops.add(index)
        if index == 0 or index in stops:
            capitalised = token[0].isupper()
        if token == "." and not ended and _shortens_word(tokens, index, capitalised):
            continue
        ended = token in _SENTENCE_ENDS or (ended and token in _CLOSERS)
    return sorted(stops)


def _shortens_word(tokens: Sequence[str], stop: int, capitalised: bool) -> bool:
    """Whether the full stop at `stop` belongs to an abbreviation, and the sentence goes on.

    `capitalised` says that this sentence began with a capital, so the next one would too.
    """
    if not 0 < stop < len(tokens) - 1:
        return False
    word, following = tokens[stop - 1], tokens[stop + 1]
    lower = word.lower()
    is_initial = len(word) == 1 and word.isupper() and word != "I"
    if is_initial or lower in ABBREVIATIONS_BEFORE_NAMES or following in (",", ";", ":"):
        return True
    if following[0].isupper():
        return False
    if lower.lstrip("0123456789") in ABBREVIATIONS or _NO_VOWEL.fullmatch(lower):
        return True
    is_short = word.isalpha() and len(word) <= _LONGEST_UNLISTED_ABBREVIATION
    return is_short and capitalised and following.isalpha() and following.islower()
