"""Fold the many ways of typing a text into one, and remember where each character came from."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import regex

_REPLACEMENTS = {
    "'": "‘’‚‛‹›ʼʻʹ′‵´`＇｀ꞌ❛❜",
    '"': "“”„‟«»″‶＂〝〞〟❝❞「」『』",
    "-": "‐‑−﹣－",
    "—": "‒–―",
    "/": "⁄",
    "\n": "\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029",
    " ": "\t\xa0\u1680\u202f\u205f\u2800\u3000"
    + "".join(map(chr, [*range(0x2000, 0x200B), *range(9), *range(14, 28), 31, 127])),
}
_ONE_FOR_ONE = str.maketrans({old: new for new, olds in _REPLACEMENTS.items() for old in olds})

# Normalising is quadratic in a run of marks, so runs are taken 30 at a time (as in UAX #15).
_CLUSTER = regex.compile(r"(?s).(?:\p{DI}{0,4}+\p{M}|\ufe0f){0,30}")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\x80-\x9f]")
# NFKC would spell these with letters, and so glue "TM" to a brand's name.
_PICTURES = frozenset("™℠ℹ㊗㊙🈁🈂🈚🈯🈲🈳🈴🈵🈶🈷🈸🈹🈺🉐🉑")
_KEYCAP = "\u20e3"
_LONGEST_EXPANSION = 4


def fold(text: str) -> tuple[str, tuple[Sequence[int], Sequence[int]] | None]:
    """Return the folded text, and each of its characters' start and end in `text`.

    The offsets are None where every character kept its place.
    """
    if not (text.isascii() and text.isprintable()) or "`" in text:
        text = text.translate(_ONE_FOR_ONE)
    if text.isascii():
        return text, None
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    start = 0
    for cluster in _CLUSTER.findall(text):
        end = start + len(cluster)
        for character in _fold_cluster(cluster):
            pieces.append(character)
            starts.append(start)
            ends.append(end)
        start = end
    return "".join(pieces), (starts, ends)


@lru_cache(maxsize=2048)
def _fold_cluster(cluster: str) -> str:
    if cluster[0] in _PICTURES:
        return cluster[0]
    if _KEYCAP in cluster and cluster[0] in "0123456789#*":
        return "🔢"
    visible = _INVISIBLE.sub("", cluster)
    folded = unicodedata.normalize("NFKC", visible).translate(_ONE_FOR_ONE)
    # One character must not become several words, nor multiply the work without bound.
    if len(folded) > len(visible) * _LONGEST_EXPANSION or " " in folded[1:]:
        return visible
    return folded
