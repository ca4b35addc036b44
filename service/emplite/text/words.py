"""Find the words in a run of characters that has no space in it, and split them into tokens."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from emplite.text.placeholders import OPAQUE, SILENT, UNKNOWN_VALUE
from emplite.text.tables import (
    ABBREVIATIONS_WITH_STOP,
    CLITICS,
    DOMAINS,
    FILE_EXTENSIONS,
    FUSED_WORDS,
)


class Piece(NamedTuple):
    """A word, or some punctuation or emoji."""

    start: int
    end: int
    tokens: Sequence[str]
    is_word: bool
    selectable: bool


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words)).replace(".", r"\.")


# These patterns take linear time: a repeat is bounded, or nothing after it can fail.
_ALNUM = r"[\p{L}\p{N}\p{M}]"
_IN_WORD = r"\p{L}\p{N}\p{M}_"
_END = rf"(?!{_ALNUM})"
_NO_VOWEL = rf"[b-df-hj-np-tv-xz]{{1,5}}{_END}"

_LABEL = r"[\p{L}\p{N}][\p{L}\p{N}-]{0,62}"
# Punctuation belongs to a URL only when more of the URL follows it, and brackets only in pairs.
URL_TAIL = (
    rf"(?:[.,;:!?'*]{{0,32}}"
    rf'(?:[{_IN_WORD}/#%&=+@$~^|\\-]|\([^()<>"]{{0,99}}\)|\[[^\[\]<>"]{{0,99}}\]))+'
)
_LINK = "|".join(
    [
        rf"(?:[a-z]{{2,12}}://|www\.|mailto:){URL_TAIL}",
        rf"(?=[^@]{{1,64}}@)[{_IN_WORD}][{_IN_WORD}%+'-]*(?:\.[{_IN_WORD}%+'-]+)*"
        rf"@(?:{_LABEL}\.){{1,6}}\p{{L}}{{2,24}}{_END}",
        rf"(?:{_LABEL}\.){{1,5}}(?:{_any_of(DOMAINS)}|[a-z]{{2,8}}(?=/)){_END}"
        rf"(?:(?=/|:\d|[?#][{_IN_WORD}]){URL_TAIL})?",
    ]
)
_MENTION = rf"(?<![{_IN_WORD}%])@[\p{{L}}_][{_IN_WORD}]*(?:['.-][{_IN_WORD}]+)*"

_EXTENSION = rf"(?:(?:{_any_of(FILE_EXTENSIONS)}|[a-z]{{1,4}}\d[a-z\d]?|7z){_END}|{_NO_VOWEL})"
_PREFIX = "|".join(
    [
        rf"(?<![{_IN_WORD}%])[#@]_{{0,8}}",  # #tag, @8pm
        rf"(?<![{_IN_WORD}.%)-])[-+]?\p{{Sc}}?\.?(?=\d)|\p{{Sc}}(?=\d)",  # -5, $5, .5
        r"""(?<![^("'/\[])\.(?=\p{L})""",  # .NET
        r"\\",  # the \n of a string in a program
    ]
)
_JOINER = "|".join(
    [
        r"['&\\-]|_+|(?<=\d)[.,:/](?=\d)|(?<=\d)°",
        r"(?<=\d\p{L}?)[%°\p{Sc}]?-\p{Sc}?(?=\d)",  # 10%-20%, $10-$25
        rf"\.(?=(?:[{_IN_WORD}-]{{1,32}}\.){{0,2}}{_EXTENSION})",  # setup.exe, 3.x
        rf"(?<={_ALNUM}_{_ALNUM}{{1,32}})\.",  # id_rsa.pub
        r"(?<=\d-\p{L}{1,8})\.(?=\d)",  # 2.0-beta.1
        # Censored words. After one !, @ or # another word may begin, but it would have a vowel.
        r"(?<=\p{L})(?:[*$]|[*$#@%][*$#@%!&]{1,8})(?=\p{L})",
        rf"(?<=\p{{L}})(?<!#\p{{L}}{{1,32}})[!@#](?={_NO_VOWEL})",
    ]
)
_SUFFIX = "|".join(
    [
        r"(?<=\d)(?:%%?|[‰°]|\p{Sc}(?!\d))",
        rf"(?:\+\+?|(?<=(?<![{_IN_WORD}])\p{{L}})#)(?![{_IN_WORD}+])",  # C++, C#
        # f*** and a$$, but not the end of **bold**
        rf"(?<=(?<![{_IN_WORD}*'])(?:\p{{L}}|[b-df-hj-np-tv-xz]{{2}}))[*$#@%]{{2,8}}",
        r"(?<=(?<![\p{L}*])\p{L}{2,8})\*{3,8}",
    ]
)
_WORD = "|".join(
    [
        rf"(?:(?:\p{{L}}\.){{2,12}}|(?:{_any_of(ABBREVIATIONS_WITH_STOP)})\.){_END}"
        rf"(?:['-]{_ALNUM}+)*",
        rf"\p{{L}}(?:\.\p{{L}}){{1,7}}{_END}",
        rf"(?:and/or|\p{{L}}/\p{{L}})(?!{_ALNUM}|[+#])",
        rf"(?:{_PREFIX})?[\p{{L}}\p{{N}}]{_ALNUM}*(?:(?:{_JOINER}){_ALNUM}+)*(?:{_SUFFIX})?",
    ]
)
_PIECE = regex.compile(
    rf"(?P<address>{_LINK}|{_MENTION})|(?P<word>{_WORD})|(?P<silent>{SILENT})"
    r"|[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]+"
    r"|(?P<mark>.)(?P=mark)*",
    regex.IGNORECASE | regex.DOTALL,
)
# Elsewhere an en dash is a dash: "dream big–never stop".
_DASH_OF_RANGE = regex.compile(
    r"(?<=\d[\p{L}%°\p{Sc}]{0,3}|^[ap]\.?m\.?|\p{Lu}\p{L}{0,11}\.?)–(?=\p{Sc}?\d|\p{Lu})"
)
_SIGNED_NUMBER = regex.compile(r"([\p{Sc}#](?=\d))?(.+?)((?<=\d)[%+])?")
_REPEATED_MARKS = {".": "...", "-": "--", "'": '"'}


def pieces(chunk: str) -> Iterator[Piece]:
    """Cut up a run of folded text, in which placeholders have been replaced."""
    if chunk.lower() in CLITICS:
        yield Piece(0, len(chunk), [chunk], is_word=True, selectable=True)
        return
    if "–" in chunk:
        chunk = _DASH_OF_RANGE.sub("-", chunk)
    for match in _PIECE.finditer(chunk):
        kind, text = match.lastgroup, match[0].replace(OPAQUE, UNKNOWN_VALUE)
        if kind == "word":
            tokens = _split_word(text)
        elif kind == "address":
            tokens = [text]
        else:
            tokens = [] if kind == "silent" else [_punctuation(text)]
        is_word = kind in ("word", "address", "silent")
        yield Piece(*match.span(), tokens, is_word, kind == "word" and OPAQUE not in match[0])


def _punctuation(run: str) -> str:
    if run[0] in "–—":
        return "--"
    return _REPEATED_MARKS.get(run[0], run[0]) if len(run) > 1 else run


def _split_word(word: str) -> list[str]:
    """Split as the Penn Treebank does, because the labelled corpora are split that way."""
    lower = word.lower()
    if lower in FUSED_WORDS:
        return [word[:3], word[3:]]
    if word.isalnum():
        return [word]
    for length in (3, 2):
        if len(word) > length and lower[-length:] in CLITICS:
            return [word[:-length], word[-length:]]
    match = _SIGNED_NUMBER.fullmatch(word)
    return [part for part in match.groups() if part] if match else [word]
