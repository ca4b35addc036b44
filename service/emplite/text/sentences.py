"""Find where sentences and lines end."""

from emplite.text.tokens import Tokenized

_SENTENCE_ENDS = frozenset({".", "!", "?", "。", "।"})
_CLOSERS = _SENTENCE_ENDS | {'"', "'", ")", "]"}


def sentence_stops(tokenized: Tokenized) -> list[int]:
    """The token index after each sentence or line, ascending; the last is the text's end."""
    tokens = tokenized.tokens
    if not tokenized.line_starts and _SENTENCE_ENDS.isdisjoint(tokens[:-1]):
        return [len(tokens)]
    stops = {len(tokens), *tokenized.line_starts}
    ended = False
    for index, token in enumerate(tokens):
        if ended and token not in _CLOSERS:
            stops.add(index)
        ended = token in _SENTENCE_ENDS or (ended and token in _CLOSERS)
    return sorted(stops)
