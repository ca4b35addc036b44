"""Split text into a reader's words and the model's finer tokens, in linear time."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial, reduce
from typing import NamedTuple

from emplite.text.folding import Folded, Origins, fold, replace
from emplite.text.lists import bullets, list_numbers, outline_numbers
from emplite.text.placeholders import OPAQUE, SILENT, placeholders
from emplite.text.tables import ABBREVIATIONS_WITH_STOP, FUSED_WORDS, TREEBANK_BRACKETS
from emplite.text.words import Piece, pieces
from emplite.text.wrapping import unwrap


class WordSlot(NamedTuple):
    """Where a word stands: `start` to `end` in the text, and `first` to `stop` among the tokens.

    A word that the model is not shown, such as a list's number or an HTML tag, has no token.
    """

    start: int
    end: int
    first: int
    stop: int
    selectable: bool


@dataclass(slots=True)
class Tokenized:
    tokens: list[str] = field(default_factory=list)
    words: list[WordSlot] = field(default_factory=list)
    line_starts: list[int] = field(default_factory=list)
    """Indices of the tokens that begin a new paragraph, item or line. Wrapping begins none."""


# A text with no line break, list or placeholder: most are, and they skip those steps.
_PLAIN = re.compile(r"""[A-Za-z0-9"'](?![.)])[^\n.){<\[%$:|\\]*\.?""")
_SILENT_OR_LINE_START = re.compile(rf"{SILENT}|(?<=\n) *[^ \n]")
_ENDINGS = frozenset(",.!?:;")
_NOT_PLAIN = FUSED_WORDS | ABBREVIATIONS_WITH_STOP
_CACHED_CHUNKS = 4096
_LONGEST_CACHED_CHUNK = 24
# Twice as fast as WordSlot(...), which would be the main cost of a plain word.
_slot: Callable[[tuple[int, int, int, int, bool]], WordSlot] = partial(tuple.__new__, WordSlot)


def tokenize(text: str) -> Tokenized:
    """Find a text's words, tokens and separate lines."""
    return _split(*_prepare(text))


def tokenize_items(items: Sequence[str]) -> Tokenized:
    """Tokenise a text that the caller has split: exactly one word comes back for each item."""
    result = Tokenized()
    token_starts = []
    position = 0
    for item in items:
        folded, _ = fold(TREEBANK_BRACKETS.get(item.upper(), item))
        inner = _split(*replace(folded, None, placeholders(folded)))
        token_starts.append(offset := len(result.tokens))
        # Punctuation around a word is context here too, so that both input forms score alike.
        slots = [slot for slot in inner.words if slot.first < slot.stop]
        _, _, first, stop, selectable = reduce(
            _joined, slots or [WordSlot(0, 0, 0, len(inner.tokens), False)]
        )
        selectable = selectable and len(slots) == len(inner.words)
        result.words.append(
            WordSlot(position, position + len(item), offset + first, offset + stop, selectable)
        )
        result.tokens += inner.tokens
        position += len(item) + 1
    _read_across_items(" ".join(items), result, token_starts)
    return result


def _read_across_items(text: str, result: Tokenized, token_starts: Sequence[int]) -> None:
    """Add what no item shows alone: lines, list numbers, and placeholders with spaces in them."""
    prepared, origins = _prepare(text)
    starts = origins.starts if origins else range(len(text))
    words = result.words
    item_starts = [word.start for word in words]
    for match in _SILENT_OR_LINE_START.finditer(prepared):
        first = bisect_right(item_starts, starts[match.end() - 1]) - 1
        if prepared[match.start() - 1 : match.start()] == "\n":
            result.line_starts.append(token_starts[first])
        if match[0].endswith(SILENT):
            words[first] = words[first]._replace(selectable=False)
    for start, end, _ in placeholders(text):
        items = range(bisect_right(item_starts, start) - 1, bisect_left(item_starts, end))
        for index in items if len(items) > 1 else ():
            words[index] = words[index]._replace(selectable=False)
    result.line_starts[:] = filter(None, result.line_starts)


def _prepare(text: str) -> Folded:
    """Fold a text, join its wrapped lines, and replace its placeholders and list markers."""
    text, origins = fold(text)
    if _PLAIN.fullmatch(text):
        return text, origins
    if "\n" in text:
        text = unwrap(text)
    for find in (placeholders, bullets, list_numbers, outline_numbers):
        text, origins = replace(text, origins, find(text))
    return text, origins


def _split(prepared: str, origins: Origins | None) -> Tokenized:
    tokens: list[str] = []
    words: list[WordSlot] = []
    line_starts = []
    position = 0
    for line in prepared.split("\n"):
        if tokens:
            line_starts.append(len(tokens))
        for chunk in line.split(" "):
            first, size = len(tokens), len(chunk)
            # A plain word, alone or with one mark after it, needs no pattern.
            plain = chunk[:-1] if chunk[-1:] in _ENDINGS else chunk
            if plain.isalpha() and plain.lower() not in _NOT_PLAIN and OPAQUE not in plain:
                tokens += (chunk,) if plain is chunk else (plain, chunk[-1])
                words.append(_slot((position, position + len(plain), first, first + 1, True)))
            elif chunk:
                found = _cached_pieces(chunk) if size <= _LONGEST_CACHED_CHUNK else pieces(chunk)
                for start, end, its_tokens, is_word, selectable in found:
                    first = len(tokens)
                    tokens += its_tokens
                    if is_word:
                        slot = position + start, position + end, first, len(tokens), selectable
                        words.append(_slot(slot))
            position += size + 1
    return Tokenized(tokens, _relocate(words, origins) if origins else words, line_starts)


@lru_cache(_CACHED_CHUNKS)
def _cached_pieces(chunk: str) -> Sequence[Piece]:
    return tuple(pieces(chunk))


def _relocate(words: Sequence[WordSlot], origins: Origins) -> list[WordSlot]:
    """Move offsets from the folded text to the original; words that share a character merge."""
    starts, ends = origins
    moved: list[WordSlot] = []
    previous_end = 0
    for start, end, first, stop, selectable in words:
        word = WordSlot(starts[start], ends[end - 1], first, stop, selectable)
        moved.append(_joined(moved.pop(), word) if starts[start] < previous_end else word)
        previous_end = ends[end - 1]
    return moved


def _joined(left: WordSlot, right: WordSlot) -> WordSlot:
    selectable = left.selectable and right.selectable
    return WordSlot(left.start, right.end, left.first, right.stop, selectable)
