"""SubRip subtitles, as loosely as players read them."""

import re
from collections.abc import Iterator

from emplite.documents.errors import line_at, malformed, too_large
from emplite.documents.segment import MAX_SEGMENT_CHARS, Segment, Style
from emplite.documents.subtitles.speech import Cue, Subtitles

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,6})?"
# A damaged timing is found too, or it would pass for speech: one with a flaw, or one cut short.
_TIMING_LINE = re.compile(
    rf"(?<![^\r\n])[ \t]*+(?:-?(?P<start>{_TIME})[ \t]*-->[ \t]*-?(?P<end>{_TIME})(?![\w:])"
    r"|[^\r\n]{0,12}?\d:\d\d[:.]\d[^\r\n>]{0,20}[-–—] ?>|\d\d:\d\d:[\d,. -]*+\Z)[^\r\n]*"
)
_TAG_OR_LINE_END = re.compile(
    r"</?[A-Za-z\d][^<>\r\n]*+>|\{(?:/?[biu]|(?:\\|[a-zA-Z]:)[^{}\r\n]*+)\}|[\r\n]+"
)
_BOLD_ON = re.compile(r"<(?:b|strong)[\s.>]|\{b\}|\{.*\\b[1-9]", re.IGNORECASE)
_BOLD_OFF = re.compile(r"</(?:b|strong)\s*>|\{/b\}|\{.*\\b0", re.IGNORECASE)
_BLANK_LINE = re.compile(r"(?>\r{0,2}\n|\r)[ \t]*(?>\r{0,2}\n|\r)")
_VOICE = re.compile(r"<v[\s.][^<>]*+>")


class SubRip(Subtitles):
    def cues(self) -> Iterator[Cue]:
        timing = _TIMING_LINE.search(self.source)
        if not timing:
            raise malformed(f"the file has no cues: no line is a timing like {self.timing(1, 2.5)}")
        while timing:
            following = _TIMING_LINE.search(self.source, timing.end())
            yield self._cue(timing, following)
            timing = following

    def text_length(self, block: str, *, has_next: bool) -> int:
        """How much of what lies between two timings is text. The rest is the next cue's number."""
        text = block.rstrip()
        last_line = max(text.rfind("\n"), text.rfind("\r")) + 1
        # A last line of digits with a blank line after it, and none before, is a spoken number.
        is_number = text[last_line:].strip("\ufeff \t").isdigit()
        if is_number and (_BLANK_LINE.search(text) or (has_next and not _BLANK_LINE.search(block))):
            return last_line
        return len(text)

    def marks(self, style: Style) -> tuple[str, str]:
        opening, closing = ("", "") if style.bold else ("<b>", "</b>")
        if not self.options.color:
            return opening, closing
        color_on, color_off = self.color_tags()
        return opening + color_on, color_off + closing

    def color_tags(self) -> tuple[str, str]:
        return f'<font color="{self.options.color}">', "</font>"

    def color_tag(self) -> str:
        return self.color_tags()[0]

    @staticmethod
    def timing(start: float, end: float) -> str:
        return f"{clock(start)} --> {clock(end)}".replace(".", ",")

    def _cue(self, timing: re.Match[str], following: re.Match[str] | None) -> Cue:
        start, stop = timing.end(), following.start() if following else len(self.source)
        if not timing["start"]:
            line, example = line_at(self.source, start), self.timing(1, 2.5)
            raise malformed(f"line {line}: the timing is damaged; it should look like {example}")
        if stop - start > MAX_SEGMENT_CHARS:
            line, limit = line_at(self.source, start), MAX_SEGMENT_CHARS
            raise too_large(f"line {line}: the cue is over the limit of {limit:,} characters")
        self.reached(stop)
        end = start + self.text_length(self.source[start:stop], has_next=bool(following))
        voice = _VOICE.search(self.source, start, end)
        return Cue(
            start=seconds(timing["start"]),
            end=seconds(timing["end"]),
            text=self._text(start, end),
            source=self.source[start:end],
            speaker=voice[0] if voice else "",
        )

    def _text(self, start: int, end: int) -> Segment:
        text, style = Segment(), Style()
        for match in _TAG_OR_LINE_END.finditer(self.source, start, end):
            text.add_escaped(self.source, start, match.start(), style)
            start = match.end()
            if match[0].isspace() or match[0].lower().startswith("<br"):
                text.add_context("\n")
            elif _BOLD_ON.match(match[0]) or _BOLD_OFF.match(match[0]):
                style = Style(bold=not _BOLD_OFF.match(match[0]))
        text.add_escaped(self.source, start, end, style)
        return text


def seconds(time: str) -> float:
    """Of a time such as 01:02:03,400 or 02:03.4."""
    whole, _, fraction = time.replace(",", ".").partition(".")
    parts = whole.split(":")[:3]
    total = sum(int(part) * 60**power for power, part in enumerate(reversed(parts)))
    return float(total + float(f"0.{fraction}0"))


def clock(time: float) -> str:
    minutes, milliseconds = divmod(round(time * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
