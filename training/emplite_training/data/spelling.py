"""Turn the corpus's Penn Treebank tokens back into text as people write it."""

from collections.abc import Sequence

from emplite.text.tables import CLITICS, FUSED_WORDS, TREEBANK_BRACKETS

JOINS_LEFT = CLITICS | {".", ",", "!", "?", ";", ":", "%", "...", ")"}
"""Tokens, in lower case, that have no space before them."""

_CLOSING = JOINS_LEFT | {"”", "'"}
_OPENING = frozenset("$#(“‘")
_ORDINARY = TREEBANK_BRACKETS | {"``": "“", "''": "”", "`": "‘"}


def ordinary_text(items: Sequence[str]) -> tuple[str, list[int]]:
    """The text, and where in it each item starts."""
    text, starts = "", []
    previous = ""
    for item in items:
        spelt = _ORDINARY.get(item, item)
        lower = spelt.lower()
        joined = lower in _CLOSING or previous in _OPENING or previous + lower in FUSED_WORDS
        text += "" if joined or not text else " "
        starts.append(len(text))
        text += spelt
        previous = lower
    return text, starts
