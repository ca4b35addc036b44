"""SubRip subtitles, as loosely as players read them."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from emplite.documents.errors import line_at, malformed, too_large
from emplite.documents.segment import MAX_SEGMENT_CHARS, Segment, Style
from emplite.documents.subtitles.cues import Cue
from emplite.documents.subtitles.speech import Subtitles, seconds

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,6})?"
# What may be a damaged timing is found too, or it would pass for speech.
_TIMING_LINE = re.compile(
    rf"(?<![^\r\n])[ \t]*+(?:-?(?P<start>{_TIME})[ \t]*-->[ \t]*-?(?P<end>{_TIME})(?![\w:])"
    r"|(?![^\r\n]{0,12}?[A-Za-z]{3})[^\r\n]{0,30}?(?:\d[:.]\d\d[:.,]\d|-->|\d:\d\d[^\r\n]{0,9}>))"
    r"[^\r\n]*"
)
_TAG_OR_LINE_END = re.compile(
    rf"<(?P<time>{_TIME})>|</?[A-Za-z\d][^<>\r\n]*+>|\{{(?:/?[biu]|(?:\\|[a-zA-Z]:)[^{{}}\r\n]*+)\}}"
    r"|(?P<space>\\h)|[\r\n]+|\\N"
)
_SWITCH = re.compile(r"^[<{](/?)(b|i|strong|em)[\s.>}]|\\([bi])(\d*)(?=[\\}])", re.IGNORECASE)
_BLANK_LINE = re.compile(r"(?>\r{0,2}\n|\r)[ \t]*(?>\r{0,2}\n|\r)")
_VOICE = re.compile(r"<v[\s.][^<>]*+>")


class SubRip(Subtitles):
    example_timing = "00:00:01,000 --> 00:00:02,500"

    def cues(self) -> Iterator[Cue]:
        number = 0
        for number, (timing, following) in enumerate(pairwise(chain(self._timings(), [None])), 1):
            assert timing
            yield self._cue(number, timing, following)
        if not number:
            raise malformed(f"the file has no cues: no line is a timing like {self.example_timing}")

    def text_length(self, block: str, *, has_next: bool) -> int:
        """How much of what lies between two timings is text. The rest is the next cue's number."""
        text = block.rstrip()
        last_line = max(text.rfind("\n"), text.rfind("\r")) + 1
        # A last line of digits with a blank line after it, and none before, is a spoken number.
        is_number = text[last_line:].strip("\ufeff \t").isdigit()
        if is_number and (_BLANK_LINE.search(text) or (has_next and not _BLANK_LINE.search(block))):
            return last_line
        return len(text)

    @staticmethod
    def color_tags(color: str) -> tuple[str, str]:
        return f'<font color="{color}">', "</font>"

    def _timings(self) -> Iterator[re.Match[str]]:
        """A damaged timing differs from a time in speech by its place: where a cue starts."""
        reached = 0
        for timing in _TIMING_LINE.finditer(self.source):
            above = self.source[max(reached, timing.start() - 200) : timing.start()]
            lines = [line.strip() for line in re.split(r"\r{0,2}\n|\r", above)[1:-1]]
            starts_cue = not reached or "" in lines[-2:] or "".join(lines[-1:]).isdigit()
            if timing["start"] or starts_cue:
                reached = timing.end()
                yield timing

    def _cue(self, number: int, timing: re.Match[str], following: re.Match[str] | None) -> Cue:
        start, stop = timing.end(), following.start() if following else len(self.source)
        if stop - start > MAX_SEGMENT_CHARS:
            line, limit = line_at(self.source, start), MAX_SEGMENT_CHARS
            raise too_large(f"line {line}: the cue is over the limit of {limit:,} characters")
        end = start + self.text_length(self.source[start:stop], has_next=bool(following))
        source, shown_for = (
            self.source[start:end],
            self.timing(timing["start"], timing["end"], start),
        )
        text, style, times = Segment(), Style(), {}
        for match in _TAG_OR_LINE_END.finditer(self.source, start, end):
            text.add_escaped(self.source, start, match.start(), style)
            start = match.end()
            if match["time"]:
                times[len(text.text)] = seconds(match["time"])
            elif match[0][0] not in "<{" or match[0].lower().startswith("<br"):
                text.add_context(" " if match["space"] else "\n")
            for slash, tag, override, value in _SWITCH.findall(match[0].lower()):
                is_on = not slash if tag else value not in ("", "0", "400")
                is_bold = (tag or override) in ("b", "strong")
                style = style._replace(bold=is_on) if is_bold else style._replace(italic=is_on)
        text.add_escaped(self.source, start, end, style)
        voice = _VOICE.search(source)
        return Cue(number, *shown_for, text, source, voice[0] if voice else "", times=times)
