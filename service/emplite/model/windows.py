"""Cut a long text into windows that the network can score."""

from bisect import bisect_right
from itertools import pairwise

from emplite.text.sentences import sentence_stops
from emplite.text.tokens import Tokenized

MAX_WINDOW = 48
"""In tokens. Few training texts are longer."""


def windows(tokenized: Tokenized) -> list[tuple[int, int]]:
    """Token ranges that cover the text, each with as many whole sentences as fit."""
    size = len(tokenized.tokens)
    if size <= MAX_WINDOW:
        return [(0, size)] if size else []
    stops = sentence_stops(tokenized)
    cuts = [0]
    while (start := cuts[-1]) < size:
        fitting = bisect_right(stops, start + MAX_WINDOW)
        if fitting and stops[fitting - 1] > start:
            cuts.append(stops[fitting - 1])
        else:  # an overlong sentence is cut evenly, so that no scrap is left without context
            length = stops[fitting] - start
            cuts.append(start + length // -(-length // MAX_WINDOW))
    return list(pairwise(cuts))
