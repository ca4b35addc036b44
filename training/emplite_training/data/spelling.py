"""Turn the corpus's Penn Treebank tokens back into text as people write it."""

from collections.abc import Sequence

_ORDINARY = {"-LRB-": "(", "-RRB-": ")", "``": "“", "''": "”", "`": "‘"}
_JOINS_LEFT = frozenset(
    {".", ",", "!", "?", ";", ":", "%", "...", "-rrb-", "''", "'"}
    | {"n't", "'s", "'re", "'ve", "'ll", "'m", "'d"}
)
_JOINS_RIGHT = frozenset({"$", "#", "-lrb-", "``", "`"})
_FUSED = frozenset({("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta")})


def ordinary_text(items: Sequence[str]) -> tuple[str, list[int]]:
    """The text, and where in it each item starts."""
    text, starts = "", []
    previous = ""
    for item in items:
        lower = item.lower()
        joined = lower in _JOINS_LEFT or previous in _JOINS_RIGHT or (previous, lower) in _FUSED
        text += "" if joined or not text else " "
        starts.append(len(text))
        text += _ORDINARY.get(item, item)
        previous = lower
    return text, starts
