"""Convert offsets from code points to the unit of the caller's programming language."""

from collections.abc import Sequence
from itertools import accumulate

from emplite.options import OffsetUnit


def offset_table(text: str, unit: OffsetUnit) -> Sequence[int]:
    """For each offset in code points, the text's end included, that offset in `unit`."""
    if unit == "codepoint" or text.isascii():
        return range(len(text) + 1)
    if unit == "utf8":
        return list(accumulate(map(len, map(str.encode, text)), initial=0))
    return list(accumulate([1 + (character > "\uffff") for character in text], initial=0))
