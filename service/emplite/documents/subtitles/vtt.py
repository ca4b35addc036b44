"""WebVTT subtitles. They differ from SubRip in what lies between cues, and in their colours."""

import math
import re
from collections.abc import Iterator

from emplite.documents.errors import malformed
from emplite.documents.segment import Style
from emplite.documents.subtitles.cues import Cue
from emplite.documents.subtitles.srt import SubRip

_LINE_END = r"(?>\r{0,2}\n|\r)"
_EMPTY_LINE = re.compile(_LINE_END * 2)
# YouTube starts a cue with a line of one space, which editors trim. The text then looks like a
# block of its own, but it is no comment, and no identifier since an empty line follows it.
_STRANDED_TEXT = re.compile(rf"{_LINE_END * 2}(?!NOTE\b|STYLE\b|REGION\b)(?=\S)")
# The only colours that need no style sheet. Some players read no cue at all after a STYLE block.
_COLORS = {
    "white": "FFFFFF", "lime": "00FF00", "cyan": "00FFFF", "red": "FF0000",
    "yellow": "FFFF00", "magenta": "FF00FF", "blue": "0000FF", "black": "000000",
}  # fmt: skip


class WebVtt(SubRip):
    example_timing = "00:00:01.000 --> 00:00:02.500"

    def cues(self) -> Iterator[Cue]:
        if not self.source[:1000].lstrip().startswith("WEBVTT"):
            raise malformed("line 1: a WebVTT file must start with WEBVTT")
        return super().cues()

    def text_length(self, block: str, *, has_next: bool) -> int:
        stranded = _STRANDED_TEXT.match(block)
        if end := _EMPTY_LINE.search(block, stranded.end() if stranded else 0):
            return end.start()
        return 0 if stranded and has_next else super().text_length(block, has_next=has_next)

    def marks(self, style: Style) -> tuple[str, str]:
        if (color := self.options.color) and color[1:] not in _COLORS.values():
            self.warn(
                "approximate_color",
                f"WebVTT has eight colours, of which {_nearest(color)} is the nearest. For the "
                f"exact one, give the page ::cue(.color{color[1:]}) {{ color: {color} }}.",
            )
        return super().marks(style)

    @staticmethod
    def color_tags(color: str) -> tuple[str, str]:
        return f"<c.{_nearest(color)}.color{color[1:]}>", "</c>"


def _nearest(color: str) -> str:
    wanted = bytes.fromhex(color[1:])
    return min(_COLORS, key=lambda name: math.dist(bytes.fromhex(_COLORS[name]), wanted))
