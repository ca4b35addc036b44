"""Split text into a reader's words and the model's finer tokens, in linear time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import NamedTuple

import regex

from emplite.text.folding import fold


class WordSlot(NamedTuple):
    """Where a word stands: `start` to `end` in the text, and `first` to `stop` among the tokens."""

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
    """Indices of the tokens that follow a line break."""


_ALNUM = r"[\p{L}\p{N}\p{M}]"
_LABEL = r"[\p{L}\p{N}][\p{L}\p{N}-]{0,62}+"
_URL_CHARACTER = r"[\p{L}\p{N}\p{M}/#%&=+@$~^|_\\-]"
# Punctuation belongs to a URL only when more of the URL follows it, and brackets only in pairs.
_URL_TAIL = rf"(?:[.,;:!?'*]*+(?:{_URL_CHARACTER}|\([^()<>\"]{{0,99}}+\)|\[[^][<>\"]{{0,99}}+\]))++"
# Endings that are also common words ("it", "me", "shop") count only when a path follows.
_DOMAINS = "com|org|net|edu|gov|io|co|ai|app|dev|info|biz|tv|fm|ly|xyz|uk|de|fr|ca|au|eu|nl|nz"
_ABBREVIATIONS = (
    "mr|mrs|ms|dr|prof|st|mt|jr|sr|vs|etc|inc|co|corp|ltd|ave|blvd|dept|approx|ph\\.d"
    "|jan|feb|apr|aug|sep|sept|oct|nov|dec"
)
# Every repeat that can fail and be tried again from the next word is bounded.
_PIECE = regex.compile(
    rf"""
    (?P<link>
        (?:[a-z]{{2,12}}://|www\.|mailto:){_URL_TAIL}
      | (?=[^@]{{1,64}}+@)\w[\w%+'-]*+(?:\.[\w%+'-]++)*+@(?:{_LABEL}\.){{1,6}}\p{{L}}{{2,24}}
        (?!{_ALNUM})
      | (?:{_LABEL}\.){{1,5}}(?:{_DOMAINS}|[a-z]{{2,8}}(?=/))(?!{_ALNUM})
        (?:(?=/|:\d|[?\#]\w){_URL_TAIL})?
    )
  | (?P<word>
        (?:(?:\p{{L}}\.){{2,}}+|(?:{_ABBREVIATIONS})\.)(?!{_ALNUM})(?:['-]{_ALNUM}++)*+
      | \p{{L}}(?:\.\p{{L}}){{1,7}}(?!{_ALNUM})
      | (?:and/or|\p{{L}}/\p{{L}})(?!{_ALNUM})
      | (?:(?<![\w%])[\#@]_*+ | (?<![\w.%)-])[-+]?\p{{Sc}}?\.?(?=\d) | \p{{Sc}}(?=\d))?
        [\p{{L}}\p{{N}}]{_ALNUM}*+
        (?:(?:['&-]|_++|(?<=\d)[.,:/](?=\d)|(?<=\d)°|\.(?=(?:js|pdf)\b)){_ALNUM}++)*+
        (?:(?<=\d)[%‰°]|(?<=\d)\p{{Sc}}(?!\d)|(?:\+\+?|(?<=\b\p{{L}})\#)(?![\w+]))?
    )
  | [\p{{Extended_Pictographic}}\p{{Regional_Indicator}}\p{{Emoji_Modifier}}]++
  | (?P<mark>.)(?P=mark)*+
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.DOTALL,
)
_CLITICS = frozenset({"n't", "'s", "'re", "'ve", "'ll", "'m", "'d"})
_FUSED = frozenset({"cannot", "gonna", "gotta", "wanna"})
_SIGNED_NUMBER = regex.compile(r"([\p{Sc}#](?=\d))?(.+?)((?<=\d)[%+])?")
_REPEATED_MARKS = {".": "...", "-": "--", "'": '"'}
_TREEBANK_BRACKETS = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip
_ENDINGS = frozenset(",.!?:;")
_NOT_PLAIN = _FUSED | frozenset(_ABBREVIATIONS.split("|"))
_CACHED_CHUNKS = 4096
_LONGEST_CACHED_CHUNK = 24


def tokenize(text: str) -> Tokenized:
    folded, origins = fold(text)
    tokens: list[str] = []
    words: list[WordSlot] = []
    line_starts = []
    position = 0
    for line in folded.split("\n"):
        if tokens:
            line_starts.append(len(tokens))
        for chunk in line.split(" "):
            first, size = len(tokens), len(chunk)
            # A plain word, alone or with one mark after it, needs no pattern.
            plain = chunk[:-1] if chunk[-1:] in _ENDINGS else chunk
            if plain.isalpha() and plain.lower() not in _NOT_PLAIN:
                tokens += (chunk,) if plain is chunk else (plain, chunk[-1])
                words.append(WordSlot(position, position + len(plain), first, first + 1, True))
            elif chunk:
                inner = _cached_split(chunk) if size <= _LONGEST_CACHED_CHUNK else _split(chunk)
                tokens += inner.tokens
                for start, end, begin, stop, selectable in inner.words:
                    moved = position + start, position + end, first + begin, first + stop
                    words.append(WordSlot(*moved, selectable))
            position += size + 1
    return Tokenized(tokens, _relocate(words, *origins) if origins else words, line_starts)


def tokenize_items(items: Sequence[str]) -> Tokenized:
    """Tokenise a text that the caller has split: exactly one word comes back for each item."""
    result = Tokenized()
    position = 0
    for item in items:
        inner = tokenize(_TREEBANK_BRACKETS.get(item.upper(), item))
        offset = len(result.tokens)
        # Punctuation around a word is context here too, so that both input forms score alike.
        slots = inner.words or [WordSlot(0, 0, 0, len(inner.tokens), False)]
        _, _, first, stop, selectable = reduce(_joined, slots)
        result.words.append(
            WordSlot(position, position + len(item), offset + first, offset + stop, selectable)
        )
        if "\n" in fold(item)[0]:
            result.line_starts += [offset + start for start in inner.line_starts] or [offset]
        result.tokens += inner.tokens
        position += len(item) + 1
    return result


def _split(chunk: str) -> Tokenized:
    """Tokenise a run of characters that has no space in it."""
    if chunk.lower() in _CLITICS:
        return Tokenized([chunk], [WordSlot(0, len(chunk), 0, 1, True)])
    result = Tokenized()
    tokens = result.tokens
    for match in _PIECE.finditer(chunk):
        piece, kind = match[0], match.lastgroup
        if kind in ("word", "link"):
            first = len(tokens)
            tokens += _split_word(piece) if kind == "word" else (piece,)
            result.words.append(WordSlot(*match.span(), first, len(tokens), kind == "word"))
        elif piece[0] == "—":
            tokens.append("--")
        else:
            tokens.append(_REPEATED_MARKS.get(piece[0], piece[0]) if len(piece) > 1 else piece)
    return result


_cached_split = lru_cache(_CACHED_CHUNKS)(_split)


def _split_word(word: str) -> Sequence[str]:
    """Split as the Penn Treebank does, because the labelled corpora are split that way."""
    lower = word.lower()
    if lower in _FUSED:
        return word[:3], word[3:]
    if word.isalnum():
        return (word,)
    for length in (3, 2):
        if len(word) > length and lower[-length:] in _CLITICS:
            return word[:-length], word[-length:]
    match = _SIGNED_NUMBER.fullmatch(word)
    return [part for part in match.groups() if part] if match else (word,)


def _relocate(
    words: Sequence[WordSlot], starts: Sequence[int], ends: Sequence[int]
) -> list[WordSlot]:
    """Move offsets from the folded text to the original; words that share a character merge."""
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
