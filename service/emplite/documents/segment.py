"""A stretch of visible text that knows where each of its characters stands in the file."""

import html
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from emplite.documents.errors import too_large

MAX_SEGMENT_CHARS = 100_000
PLACEHOLDER = "{{x}}"
"""What the model reads in the place of code or a template tag: a word that it cannot select."""
SENTENCE_BREAK = "\n\n"
"""A joint that no sentence runs across. Segments so joined share their emphasis: the best win."""

_NOWHERE = -1
_MOST_LABEL_WORDS = 3
_REFERENCE_OR_LINE_END = re.compile(r"(&#\d{1,8};?|&#?\w{1,32};?)|[\r\n]\s*")
_LABEL = re.compile(r"\W{0,9}(?:[^\s:]{1,30}\s){0,5}[^\s:]{1,30}\s?:(?!\S)")


class Span(NamedTuple):
    """Characters of a segment's text to emphasise."""

    start: int
    end: int
    probability: float
    required: bool = False
    """Whether the caller asked for these words with `always`."""
    reason: str = "model"


class Style(NamedTuple):
    """How the author set a character."""

    bold: bool = False
    link: bool = False
    color: str = ""
    """The tag that restores its colour, in a format whose tags do not nest."""
    weight: str = ""
    """The same for its weight."""
    italic: bool = False


PLAIN = Style()


class Place(NamedTuple):
    """Characters of the file to put marks around. No markup and no line end lies inside."""

    start: int
    end: int
    style: Style


@dataclass(slots=True)
class Segment:
    """A paragraph, a cell or a line of a cue."""

    text: str = ""
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    styles: list[Style] = field(default_factory=list)
    quiet: bool = False
    """Whether to mark required spans only, as where the author has emphasised something."""
    joint: str = ""
    """What joins it to the segment before, if the two are to be scored as one text."""
    repeated: int = 0
    """How many of its first characters an earlier segment has shown. They are not scored again."""
    place: str = ""
    """Where a person would look for it, such as `slide 3`. A text format's default is the line."""
    origin: Any = None
    """Whatever else the format needs to find the segment again."""
    _pieces: int = 0

    def add(self, text: str, start: int, style: Style = PLAIN) -> None:
        """Add text that stands in the file, from `start`, as it is."""
        self._extend(text, style)
        self.starts += range(start, start + len(text))
        self.ends += range(start + 1, start + len(text) + 1)

    def add_whole(self, text: str, start: int, end: int, style: Style = PLAIN) -> None:
        """Add text whose place in the file cannot be cut, such as a character reference."""
        self._extend(text, style)
        self.starts += [start] * len(text)
        self.ends += [end] * len(text)

    def add_context(self, text: str, style: Style = PLAIN) -> None:
        """Add text for the model to read, which cannot be marked."""
        self.add_whole(text, _NOWHERE, _NOWHERE, style)

    def add_escaped(self, source: str, start: int, end: int, style: Style = PLAIN) -> None:
        """Add text that may hold character references, and whose line ends are mere spaces."""
        for match in _REFERENCE_OR_LINE_END.finditer(source, start, end):
            self.add(source[start : match.start()], start, style)
            if match[1] and (character := html.unescape(match[1])) != match[1]:
                self.add_whole(character, *match.span(), style)
            elif match[1] and not match[1].endswith(";"):  # as in AT&T
                self.add(match[1], match.start(), style)
            else:
                self.add_context(match[1] or " ")
            start = match.end()
        self.add(source[start:end], start, style)

    def hide(self, start: int, end: int) -> None:
        """Turn a part into spaces that cannot be marked."""
        self.text = self.text[:start] + " " * (end - start) + self.text[end:]
        self.starts[start:end] = self.ends[start:end] = [_NOWHERE] * (end - start)

    def part(self, start: int, end: int) -> "Segment":
        cut = slice(start, end)
        text, starts, ends = self.text[cut], self.starts[cut], self.ends[cut]
        return Segment(text, starts, ends, self.styles[cut], place=self.place)

    def extent(self) -> tuple[int, int]:
        """Where it starts and ends in the file."""
        return next((start for start in self.starts if start != _NOWHERE), 0), max(self.ends)

    def letter_styles(self, start: int = 0, end: int | None = None) -> set[Style]:
        pairs = zip(self.text[start:end], self.styles[start:end], strict=True)
        return {style for character, style in pairs if character.isalnum()}

    def label_end(self) -> int:
        """Where a leading label such as `Note:` ends, or 0."""
        if not (match := _LABEL.match(self.text)):
            return 0
        is_short = len(match[0].split()) <= _MOST_LABEL_WORDS
        return match.end() if is_short or self.styles[match.end() - 1].bold else 0

    def has_bold(self) -> bool:
        """Whether the author has emphasised something. A label in bold is no emphasis."""
        return any(style.bold for style in self.letter_styles(self.label_end()))

    def allows(self, span: Span, *, on_bold: bool = False) -> bool:
        """A span is marked whole or not at all. A link stands out already, so it is quiet too."""
        styles = self.letter_styles(span.start, span.end)
        if not span.required and (self.quiet or any(style.link for style in styles)):
            return False
        if not on_bold and any(style.bold for style in styles):
            return False
        indices = range(span.start, span.end)
        return not any(self.starts[i] == _NOWHERE and self.text[i].isalnum() for i in indices)

    def places(self, span: Span) -> list[Place]:
        """Where the span lies in the file. Marks around these nest with any markup."""
        places: list[Place] = []
        reached = _NOWHERE  # where the file could go on from the last place, past any spaces
        for index in range(span.start, span.end):
            start, end = self.starts[index], self.ends[index]
            adjoins = _NOWHERE < start <= reached
            if start == _NOWHERE or self.text[index].isspace():
                reached = end if adjoins else _NOWHERE
                continue
            places.append(Place(places.pop().start if adjoins else start, end, self.styles[index]))
            reached = end
        return places

    def _extend(self, text: str, style: Style) -> None:
        self._pieces += 1  # endless tags with no text between them count too
        if max(len(self.text) + len(text), self._pieces) > MAX_SEGMENT_CHARS:
            raise too_large(
                f"a paragraph, cue or cell is over the limit of {MAX_SEGMENT_CHARS:,} characters"
            )
        self.text += text
        self.styles += [style] * len(text)
