"""Write text as CommonMark that reads back as that text, with the given ranges in bold."""

import re
import unicodedata
from collections.abc import Iterable

_INLINE_SYNTAX = re.compile(r"[\\`*_\[\]<>~|]|&(?=#?\w+;)")
_BLOCK_START = re.compile(
    r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=#{1,6}(?:\s|$)|[-+](?:\s|-|$)|=|:-))", re.MULTILINE
)
# Parsers strip white space at a line's ends, and turn a carriage return into a line feed.
# Control characters are left as they are, because parsers refuse references to them.
_SPACE = r"[^\S\n\x0b\x1c-\x1f\x85]"
_FRAGILE_SPACE = re.compile(rf"\r|^{_SPACE}|{_SPACE}$|\A\n|\n\Z", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n{2,}")


def to_markdown(text: str, ranges: Iterable[tuple[int, int]]) -> str:
    pieces = []
    position = 0
    for start, end in (_renderable(text, *bounds) for bounds in ranges):
        if start < end:
            pieces += [_escape(text[position:start]), "**", _escape(text[start:end]), "**"]
            position = end
    inline = "".join(pieces) + _escape(text[position:])
    spaced = _FRAGILE_SPACE.sub(lambda match: f"&#{ord(match[0])};", inline)
    escaped = _BLOCK_START.sub(r"\g<0>\\", spaced)
    # Hard breaks keep the number of blank lines, which a new paragraph would lose.
    return _BLANK_LINES.sub(lambda match: "\\\n" * len(match[0]), escaped)


def _escape(text: str) -> str:
    return _INLINE_SYNTAX.sub(r"\\\g<0>", text)


def _renderable(text: str, start: int, end: int) -> tuple[int, int]:
    """`**` between punctuation inside and a letter outside is no marker, so move it inwards."""
    if start > 0 and not _is_boundary(text[start - 1]):
        while start < end and _is_boundary(text[start]):
            start += 1
    if end < len(text) and not _is_boundary(text[end]):
        while start < end and _is_boundary(text[end - 1]):
            end -= 1
    return start, end


def _is_boundary(character: str) -> bool:
    """White space or punctuation, as CommonMark 0.31 defines them."""
    category = unicodedata.category(character)
    return category[0] in "PS" or category == "Zs" or character in "\t\n\f\r\0"
