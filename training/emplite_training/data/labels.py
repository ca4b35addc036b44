"""Emphasis and join labels on the model's own tokens."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from emplite.text.tokens import tokenize_items

UNKNOWN_JOIN = math.nan


class LabelledLine(NamedTuple):
    tokens: Sequence[str]
    emphasis: Sequence[float]
    """For each token, the share of readers who mark it."""
    joins: Sequence[float]
    """For each token: of the readers who mark it or the next, the share who mark both.

    The last is always `UNKNOWN_JOIN`.
    """


def on_tokens(
    items: Sequence[str], emphasis: Sequence[float], joins: Sequence[float]
) -> LabelledLine:
    """Move labels from a file's items, however those were split, to the service's tokens.

    An item's emphasis goes to the tokens of its word, which are joined to each other. Punctuation
    around that word gets no emphasis, and its joins are unknown.
    """
    if all(map(_is_one_token, items)):
        return LabelledLine(items, emphasis, joins)
    tokenized = tokenize_items(items)
    token_emphasis = [0.0] * len(tokenized.tokens)
    token_joins = [UNKNOWN_JOIN] * len(tokenized.tokens)
    followers = [*(word.first for word in tokenized.words[1:]), None]
    for word, follower, share, join in zip(
        tokenized.words, followers, emphasis, joins, strict=True
    ):
        for index in range(word.first, word.stop):
            token_emphasis[index], token_joins[index] = share, 1.0
        if word.first < word.stop:
            touches_next = follower == word.stop < len(token_joins)
            token_joins[word.stop - 1] = join if touches_next else UNKNOWN_JOIN
    return LabelledLine(tokenized.tokens, token_emphasis, token_joins)


@lru_cache(100_000)
def _is_one_token(item: str) -> bool:
    return tokenize_items([item]).tokens == [item]
