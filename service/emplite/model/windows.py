"""Cut a text into the windows that the network scores, each without sight of the others."""

from bisect import bisect_right
from itertools import pairwise

from emplite.text.sentences import sentence_stops
from emplite.text.tokens import Tokenized

MAX_WINDOW = 48
"""In tokens. Few training texts are longer."""


def windows(tokenized: Tokenized) -> list[tuple[int, int]]:
    """Token ranges that cover the text, each with as many whole sentences of one line as fit.

    The network has never seen a line break: run together, a list's lines would all score low.
    """
    size = len(tokenized.tokens)
    if size <= MAX_WINDOW and not tokenized.line_starts:
        return [(0, size)] if size else []
    stops = sentence_stops(tokenized)
    cuts = [0]
    for line_end in (*tokenized.line_starts, size):
        while (start := cuts[-1]) < line_end:
            fitting = bisect_right(stops, min(start + MAX_WINDOW, line_end))
            if fitting and stops[fitting - 1] > start:
                cuts.append(stops[fitting - 1])
            else:  # an overlong sentence is cut evenly, so that no scrap is left without context
                length = stops[fitting] - start
                cuts.append(start + length // -(-length // MAX_WINDOW))
    return list(pairwise(cuts))
