"""Fold the many ways of typing a text into one, and remember where each character came from."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html.entities import html5
from typing import NamedTuple

import regex

_REPLACEMENTS = {
    "'": "‘’‚‛‹›ʼʻʹ′‵´`＇｀ꞌ❛❜",
    '"': "“”„‟«»″‶＂〝〞〟❝❞「」『』",
    "-": "‐‑−﹣－",
    "–": "‒",
    "—": "―",
    "/": "⁄",
    "\n": "\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029",
    " ": "\t\xa0\u1680\u202f\u205f\u2800\u3000"
    + "".join(map(chr, [*range(0x2000, 0x200B), *range(9), *range(14, 28), 31, 127])),
}
_ONE_FOR_ONE = str.maketrans({old: new for new, olds in _REPLACEMENTS.items() for old in olds})

# Normalising is quadratic in a run of marks, so runs are taken 30 at a time (as in UAX #15).
_MARK = r"\p{Default_Ignorable_Code_Point}{0,4}\p{M}"
_NON_ASCII_CLUSTER = regex.compile(rf"(?:[^\x00-\x7f]|[\x00-\x7f](?={_MARK}))(?:{_MARK}){{0,30}}")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\x80-\x9f]")
# NFKC would spell these with letters, and so glue "TM" to a brand's name.
_PICTURES = frozenset("™℠ℹ㊗㊙🈁🈂🈚🈯🈲🈳🈴🈵🈶🈷🈸🈹🈺🉐🉑")
_KEYCAP = "\u20e3"
_LONGEST_EXPANSION = 4
# Text that was escaped twice has "&amp;#39;" and "&amp;amp;".
_REFERENCE = re.compile(
    r"&(?:amp;(?=#|amp;))?(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z0-9]{2,31};)"
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,32}m")


class Origins(NamedTuple):
    """For each character of a folded text, the range of the original that it stands for."""

    starts: Sequence[int]
    ends: Sequence[int]


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


Folded = tuple[str, Origins | None]
"""A text and its origins, which are None where every character kept its place."""


def fold(text: str) -> Folded:
    """Read character references, apply NFKC, drop what is invisible, and unify look-alikes."""
    origins = None
    if "&" in text:
        text, origins = replace(text, origins, list(_references(text)))
    if not (text.isascii() and text.isprintable()) or "`" in text:
        if "\x1b" in text:
            colours = [Replacement(*match.span(), "") for match in _TERMINAL_COLOUR.finditer(text)]
            text, origins = replace(text, origins, colours)
        text = text.replace("\r\n", " \n").translate(_ONE_FOR_ONE)
    if text.isascii():
        return text, origins
    return replace(text, origins, list(_changed_clusters(text)))


def replace(text: str, origins: Origins | None, replacements: Sequence[Replacement]) -> Folded:
    """Make the replacements, which come in order, and keep track of the origins."""
    if not replacements:
        return text, origins
    old_starts, old_ends = origins or (range(len(text)), range(1, len(text) + 1))
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    position = 0
    for start, end, new in replacements:
        pieces += text[position:start], new
        starts += *old_starts[position:start], *[old_starts[start]] * len(new)
        ends += *old_ends[position:start], *[old_ends[end - 1]] * len(new)
        position = end
    starts += old_starts[position:]
    ends += old_ends[position:]
    return "".join(pieces) + text[position:], Origins(starts, ends)


def _references(text: str) -> Iterator[Replacement]:
    for match in _REFERENCE.finditer(text):
        name = match[1]
        if name.startswith("#") or name in html5:
            yield Replacement(*match.span(), html.unescape("&" + name))


def _changed_clusters(text: str) -> Iterator[Replacement]:
    """A cluster is a character with its combining marks, which no word boundary may part."""
    for match in _NON_ASCII_CLUSTER.finditer(text):
        cluster = match[0]
        if (folded := _fold_cluster(cluster)) != cluster or len(cluster) > 1:
            yield Replacement(*match.span(), folded)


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
