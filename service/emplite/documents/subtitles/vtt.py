"""WebVTT subtitles. They differ from SubRip in what lies between cues, and in their colours."""

import math
import re
from collections.abc import Iterator

from emplite.documents.errors import malformed
from emplite.documents.subtitles.speech import Cue
from emplite.documents.subtitles.srt import SubRip, clock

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
    def cues(self) -> Iterator[Cue]:
        if not self.source[:1000].lstrip().startswith("WEBVTT"):
            raise malformed("line 1: a WebVTT file must start with WEBVTT")
        return super().cues()

    def text_length(self, block: str, *, has_next: bool) -> int:
        stranded = _STRANDED_TEXT.match(block)
        if end := _EMPTY_LINE.search(block, stranded.end() if stranded else 0):
            return end.start()
        return 0 if stranded and has_next else super().text_length(block, has_next=has_next)

    def color_tags(self) -> tuple[str, str]:
        digits = str(self.options.color)[1:]
        wanted = bytes.fromhex(digits)
        name = min(_COLORS, key=lambda name: math.dist(bytes.fromhex(_COLORS[name]), wanted))
        if digits != _COLORS[name]:
            self.warn(
                "approximate_color",
                f"WebVTT has eight colours, of which {name} is the nearest. For the exact one, "
                f"give the page the style ::cue(.color{digits}) {{ color: #{digits} }}.",
            )
        return f"<c.{name}.color{digits}>", "</c>"

    @staticmethod
    def timing(start: float, end: float) -> str:
        return f"{clock(start)} --> {clock(end)}"
