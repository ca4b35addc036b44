"""Copy a text from start to end, making changes on the way, so that nothing else can change."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from io import BytesIO, StringIO

from emplite.documents.limits import DocumentLimits

_CHARS_AT_ONCE = 1 << 16
_LONGEST_SPAN = 10_000


class Splicer:
    def __init__(self, source: str, limits: DocumentLimits) -> None:
        self.source = source
        self.position = 0
        """How much of `source` has been copied."""
        self._limits = limits
        self._output = BytesIO()
        self._added = 0
        self._markers = ("", "")
        self._marker_positions = array("q")  # an opening marker's, its closing one's, and so on
        self._restored = 0

    def set_aside(self, opening: str, closing: str) -> Iterator[None]:
        """Take pairs of markers out of `source`. They are put back as it is copied."""
        if not (opening or closing) or opening not in self.source or closing not in self.source:
            return
        self._markers = opening, closing
        left, right = re.escape(opening), re.escape(closing)
        # A marker that can both open and close, such as *, opens only if a word follows it.
        first = r"\S" if opening in closing or closing in opening else r"[^\r\n]"
        bare, copied = StringIO(), 0
        pair = rf"{left}({first}(?:(?!{left})[^\r\n]){{0,{_LONGEST_SPAN}}}?){right}"
        for match in re.finditer(pair, self.source):
            for piece in (self.source[copied : match.start()], match[1]):
                bare.write(piece)
                self._marker_positions.append(bare.tell())
            copied = match.end()
            yield
        bare.write(self.source[copied:])
        self.source = bare.getvalue()

    def had_markers(self, start: int, end: int) -> bool:
        positions = self._marker_positions
        return bisect_left(positions, start) < bisect_left(positions, end + 1)

    def replace(self, start: int, end: int, text: str) -> None:
        """Copy up to `start`, and then write `text` in the place of what lies up to `end`."""
        positions = self._marker_positions
        while self._restored < len(positions) and positions[self._restored] <= start:
            self._copy(positions[self._restored], self._markers[self._restored % 2])
            self._restored += 1
        self._copy(start, text)
        self.position = end
        self._added += len(text) - (end - start)
        self._limits.check_growth(self._added)

    def finish(self) -> bytes:
        """The whole text, in UTF-8."""
        self.replace(len(self.source), len(self.source), "")
        return self._output.getvalue()

    def _copy(self, end: int, extra: str) -> None:
        for start in range(self.position, end, _CHARS_AT_ONCE):
            self._output.write(self.source[start : min(end, start + _CHARS_AT_ONCE)].encode())
        self._output.write(extra.encode())
        self.position = end
