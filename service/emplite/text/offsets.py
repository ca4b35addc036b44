"""Convert offsets from code points to the unit of the caller's programming language."""

from collections.abc import Iterable

from emplite.options import OffsetUnit
from emplite.results import Span, Word

_CODECS = {"utf8": ("utf-8", 1), "utf16": ("utf-16-le", 2)}


def convert(text: str, entries: Iterable[Word | Span], unit: OffsetUnit) -> None:
    """Change the entries in place. They must be in text order."""
    if unit == "codepoint" or text.isascii():
        return
    codec, width = _CODECS[unit]
    position = converted = 0
    for entry in entries:
        converted += len(text[position : entry.start].encode(codec)) // width
        position, entry.start = entry.end, converted
        converted += len(entry.text.encode(codec)) // width
        entry.end = converted
