"""What subtitle formats share: cues are read as running speech, and repeats keep their emphasis."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from emplite.documents.errors import line_at, malformed
from emplite.documents.limits import DocumentLimits
from emplite.documents.options import DocumentOptions
from emplite.documents.segment import SENTENCE_BREAK, Segment, Span, Style
from emplite.documents.subtitles.cues import Cue, SpeechFinder
from emplite.documents.text_document import TextDocument
from emplite.model.scorer import Scorer

LONG_PAUSE_SECONDS = 2.0
"""No sentence runs on after a silence this long."""

_LEAST_REFRAIN_WORDS = 3
_REMEMBERED_LINES = 10_000


class Subtitles(TextDocument):
    holds = "speech"
    example_timing: ClassVar[str]

    def __init__(
        self, source: str, options: DocumentOptions, limits: DocumentLimits, scorer: Scorer
    ) -> None:
        super().__init__(source, options, limits)
        self.written_cues: Iterable[Cue] | None = None
        """Those of a file that was just written, which need not be parsed."""
        self._scorer = scorer
        self._line_spans: dict[str, list[Span]] = {}
        self._timed = 0
        self._first_fault = ""

    @abstractmethod
    def cues(self) -> Iterator[Cue | None]:
        """Parse `source`. None stands for a place to pause."""

    @staticmethod
    @abstractmethod
    def color_tags(color: str) -> tuple[str, str]:
        """What opens and closes a stretch in this colour."""

    @classmethod
    def tags(cls, style: Style, color: str | None) -> tuple[str, str]:
        opening, closing = ("", "") if style.bold else ("<b>", "</b>")
        color_on, color_off = cls.color_tags(color) if color else ("", "")
        return opening + color_on, color_off + closing

    def marks(self, style: Style) -> tuple[str, str]:
        return self.tags(style, self.options.color)

    def timing(self, start: str, end: str, position: int) -> tuple[float, float]:
        """A cue's times in seconds, or NaN if they are broken."""
        if start and end and seconds(start) <= seconds(end):
            self._timed += 1
            return seconds(start), seconds(end)
        self._first_fault = self._first_fault or (
            f"line {line_at(self.source, position)}: the timing is damaged; it should look like "
            + self.example_timing
        )
        return math.nan, math.nan

    def spoken_cues(self) -> Iterator[Cue | None]:
        for cue in SpeechFinder(self._scorer).read(self.cues()):
            if cue and any(line.is_foreign for line in cue.lines):
                self.warn("not_english", "Lines that do not seem to be English are not marked.")
            yield cue
        if self._first_fault and not self._timed:
            raise malformed(self._first_fault)
        if self._first_fault:
            fate = "given estimated times" if self.options.writes_new_captions else "left alone"
            self.warn("broken_cue", f"{self._first_fault.capitalize()}. Such cues were {fate}.")

    def read(self) -> Iterator[Segment | None]:
        return self.segments() if self.written_cues else super().read()

    def segments(self) -> Iterator[Segment | None]:
        previous, speaker = None, ""
        for cue in self.written_cues or self.spoken_cues():
            yield None
            if cue is None or math.isnan(cue.start):
                continue
            joint = " "
            if previous is None or cue.track != previous.track:
                joint = ""
            elif cue.start - previous.end >= LONG_PAUSE_SECONDS:
                joint = SENTENCE_BREAK
            bold = {style.bold for style in cue.text.letter_styles()}
            on_bold = bold == {True} and self._can_mark_bold(cue)
            for line in cue.lines:
                text = cue.text.text[line.start : line.start + len(line.shown)]
                turn = line.turn or cue.speaker
                if turn == "-" or (turn and turn != speaker):
                    joint, speaker = joint and SENTENCE_BREAK, turn
                if not any(map(str.isalnum, text)):
                    continue
                indent = len(text) - len(text.lstrip())
                segment = cue.text.part(line.start + indent, line.start + len(text.rstrip()))
                segment.quiet, segment.origin = True in bold and not on_bold, on_bold
                segment.repeated = len(text[: line.repeated].strip())
                segment.joint, segment.place = joint, f"cue {cue.number}"
                if segment.repeated < len(segment.text):
                    joint = " "
                previous = cue
                self.reached(segment.extent()[1])
                yield segment

    def accepts(self, segment: Segment, span: Span) -> bool:
        return segment.allows(span, on_bold=segment.origin)

    def accepted(self, segment: Segment, spans: Sequence[Span]) -> list[Span]:
        """A line that comes again gets the spans that it had, or the captions would flicker."""
        text, known = segment.text, self._line_spans
        is_refrain = len(text.split()) >= _LEAST_REFRAIN_WORDS and not self.options.cue_words
        if is_refrain and text in known:
            spans = known[text]
        else:
            spans = [*known.get(text[: segment.repeated], ()), *spans]
        known.pop(text, None)
        known[text] = spans = super().accepted(segment, spans)
        if len(known) > _REMEMBERED_LINES:
            del known[next(iter(known))]
        return spans

    def _can_mark_bold(self, cue: Cue) -> bool:
        """A cue that is bold throughout has no emphasis yet, but only a colour can give it any."""
        if self.options.color:
            return self.color_tags(self.options.color)[0].lower() not in cue.source.lower()
        return bool(self.options.markers)


def seconds(time: str) -> float:
    """Of a time such as 01:02:03,400 or 02:03.4."""
    whole, _, fraction = time.replace(",", ".").partition(".")
    parts = whole.split(":")[:3]
    total = sum(int(part) * 60**power for power, part in enumerate(reversed(parts)))
    return float(total + float(f"0.{fraction}0"))
