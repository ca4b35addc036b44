"""Split text into a reader's words and the model's finer tokens, in linear time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from emplite.folding import fold


class WordSlot(NamedTuple):
    """A word's place in the text (`start`, `end`) and among the tokens (`first`, `stop`)."""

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
    "|jan|feb|apr|aug|sept?|oct|nov|dec"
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


def tokenize(text: str) -> Tokenized:
    folded, origins = fold(text)
    result = Tokenized()
    tokens, words = result.tokens, result.words
    position = 0
    for line in folded.split("\n"):
        if tokens:
            result.line_starts.append(len(tokens))
        for chunk in line.split(" "):
            first = len(tokens)
            if chunk.isalpha() and chunk.lower() not in _FUSED:  # the usual case needs no pattern
                tokens.append(chunk)
                words.append(WordSlot(position, position + len(chunk), first, first + 1, True))
            elif chunk:
                _add_chunk(result, chunk, position)
            position += len(chunk) + 1
    if origins:
        result.words = list(_relocate(words, *origins))
    return result


def tokenize_items(items: Sequence[str]) -> Tokenized:
    """Tokenise a text that the caller has split: exactly one word comes back for each item."""
    result = Tokenized()
    position = 0
    for item in items:
        inner = tokenize(_TREEBANK_BRACKETS.get(item.upper(), item))
        offset = len(result.tokens)
        # Punctuation around a word is context here too, so that both input forms score alike.
        first, stop = (
            (inner.words[0].first, inner.words[-1].stop) if inner.words else (0, len(inner.tokens))
        )
        selectable = bool(inner.words) and all(word.selectable for word in inner.words)
        result.words.append(
            WordSlot(position, position + len(item), offset + first, offset + stop, selectable)
        )
        if "\n" in fold(item)[0]:
            result.line_starts += [offset + start for start in inner.line_starts] or [offset]
        result.tokens += inner.tokens
        position += len(item) + 1
    return result


def _add_chunk(result: Tokenized, chunk: str, position: int) -> None:
    """Add a run of characters that has no space in it."""
    tokens, words = result.tokens, result.words
    if chunk.lower() in _CLITICS:
        words.append(WordSlot(position, position + len(chunk), len(tokens), len(tokens) + 1, True))
        tokens.append(chunk)
        return
    for match in _PIECE.finditer(chunk):
        piece, kind = match[0], match.lastgroup
        if kind in ("word", "link"):
            first = len(tokens)
            tokens += _split_word(piece) if kind == "word" else (piece,)
            start, end = match.span()
            words.append(
                WordSlot(position + start, position + end, first, len(tokens), kind == "word")
            )
        elif piece[0] == "—":
            tokens.append("--")
        else:
            tokens.append(_REPEATED_MARKS.get(piece[0], piece[0]) if len(piece) > 1 else piece)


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
) -> Iterator[WordSlot]:
    """Move offsets from the folded text to the original; words that share a character merge."""
    held = None
    for word in words:
        moved = WordSlot(starts[word.start], ends[word.end - 1], *word[2:])
        if held and moved.start < held.end:
            selectable = held.selectable and moved.selectable
            moved = WordSlot(held.start, moved.end, held.first, moved.stop, selectable)
        elif held:
            yield held
        held = moved
    if held:
        yield held
