"""What subtitle formats share: cues are read as running speech, and repeats keep their emphasis."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from emplite.documents.limits import DocumentLimits
from emplite.documents.options import DocumentOptions
from emplite.documents.segment import SENTENCE_BREAK, Segment, Span
from emplite.documents.text_document import TextDocument

LONG_PAUSE_SECONDS = 2.0
"""No sentence runs on after a silence this long."""

_NAME = "|".join(
    [
        r"(?!\d)(?:[^\Wa-z_]++[ .'’#&/_-]{0,3}){1,5}",  # MAN #2
        r"(?:[A-ZÀ-Þ][\w.'’-]*+[ ]?(?:(?:d[aeiu]l?|v[ao]n|der|la)[ ]){0,2}){1,3}\d*",  # Ana de Sá
        r"[a-z]++[._\d][\w.]*+",  # ana.sa, as in a meeting's transcript
    ]
)
_NOT_SPEECH = re.compile(
    rf"""
    ^[ ]*+(?=\S)(?P<dash>[-–—]++|>>++)?[ ]*+
      (?:(?P<name>{_NAME})(?:[(\[][^()\[\]\n]*+[)\]])?:(?=\s|\Z))?
  | \[[^\[\]]*+(?:\]|\Z) | \([^()]*+\) | \*[^*\n]++\*(?=[ ]*$)
    """,
    re.MULTILINE | re.VERBOSE,
)
_LINE = re.compile(r"\S(?:.*\S)?")
_LATIN = re.compile("[A-Za-z0-9]")
_LEAST_REFRAIN_WORDS = 3
_REMEMBERED_LINES = 10_000


class Cue(NamedTuple):
    start: float
    end: float
    text: Segment
    """With a line feed between its lines."""
    source: str
    """Its text with the tags."""
    speaker: str = ""
    track: str = ""
    """Cues of different tracks, such as a song and its translation, are never one text."""


class Subtitles(TextDocument):
    holds = "speech"

    def __init__(self, source: str, options: DocumentOptions, limits: DocumentLimits) -> None:
        super().__init__(source, options, limits)
        self._line_spans: dict[str, list[Span]] = {}

    @abstractmethod
    def cues(self) -> Iterator[Cue | None]:
        """Parse `source`, calling `reached` on the way."""

    @abstractmethod
    def color_tag(self) -> str:
        """What shows that a cue has the caller's colour already."""

    def segments(self) -> Iterator[Segment | None]:
        previous, speaker = None, ""
        shown: list[str] = []
        for cue in self.cues():
            yield None
            if cue is None:
                continue
            turns = _hide_all_but_speech(cue.text)
            joint = " "
            if previous is None or cue.track != previous.track:
                joint = ""
            elif cue.start - previous.end >= LONG_PAUSE_SECONDS:
                joint = SENTENCE_BREAK
            bold = {style.bold for style in cue.text.letter_styles()}
            on_bold = bold == {True} and self._can_mark_bold(cue)
            lines = []
            for match in _LINE.finditer(cue.text.text):
                if not _LATIN.search(match[0]):  # music notes, or a translation beside the English
                    continue
                line = cue.text.part(*match.span())
                turn = turns.get(cue.text.text.rfind("\n", 0, match.start()) + 1, cue.speaker)
                if turn == "-" or (turn and turn != speaker):
                    joint, speaker = joint and SENTENCE_BREAK, turn
                line.quiet, line.origin = True in bold and not on_bold, on_bold
                line.repeated = _repeated(line.text, shown)
                line.joint = joint
                if line.repeated < len(line.text):
                    joint = " "
                lines.append(line.text)
                yield line
            if lines:
                previous, shown = cue, lines[-4:]

    def accepts(self, segment: Segment, span: Span) -> bool:
        return segment.allows(span, on_bold=segment.origin)

    def mark(self, segment: Segment, spans: Sequence[Span]) -> None:
        """A line that comes again gets the spans that it had, or the captions would flicker."""
        text, known = segment.text, self._line_spans
        if text in known and len(text.split()) >= _LEAST_REFRAIN_WORDS:
            spans = known[text]
        else:
            spans = [*known.get(text[: segment.repeated], ()), *spans]
        known.pop(text, None)
        known[text] = self.accepted(segment, spans)
        super().mark(segment, known[text])
        if len(known) > _REMEMBERED_LINES:
            del known[next(iter(known))]

    def _can_mark_bold(self, cue: Cue) -> bool:
        """A cue that is bold throughout has no emphasis yet, but only a colour can give it any."""
        if self.options.color:
            return self.color_tag().lower() not in cue.source.lower()
        return bool(self.options.markers)


def _hide_all_but_speech(text: Segment) -> dict[int, str]:
    """Hide sounds and speaker labels. Return who starts to speak, by the offset of their line."""
    turns = {}
    for match in _NOT_SPEECH.finditer(text.text):
        if match["name"] or match["dash"]:
            turns[match.start()] = match["name"] or "-"
        if match[0]:
            text.hide(*match.span())
    return turns


def _repeated(line: str, shown: Sequence[str]) -> int:
    """How much of the line the cue before showed: rolling captions repeat a line, or grow it."""
    starts = (old for old in shown if line == old or line.startswith(old + " "))
    return max(map(len, starts), default=0)
