"""What the formats with inline marks share: the marks are spliced into the original text."""

from abc import abstractmethod
from collections.abc import Generator, Iterator, Sequence

from emplite.documents.document import Document
from emplite.documents.errors import line_at
from emplite.documents.limits import DocumentLimits
from emplite.documents.options import DocumentOptions
from emplite.documents.segment import Segment, Span, Style
from emplite.documents.splicer import Splicer


class TextDocument(Document):
    def __init__(self, source: str, options: DocumentOptions, limits: DocumentLimits) -> None:
        super().__init__(options, limits)
        self.source = source
        self._splicer = Splicer(source, limits)
        self._line, self._counted = 1, 0

    @abstractmethod
    def segments(self) -> Iterator[Segment | None]:
        """Parse `source`, calling `reached` on the way."""

    @abstractmethod
    def marks(self, style: Style) -> tuple[str, str]:
        """The format's own opening and closing mark, for text in this style."""

    def read(self) -> Iterator[Segment | None]:
        if self.options.markers:
            # Without the markers of an earlier run, the text reads as it did then.
            yield from self._splicer.set_aside(*self.options.markers)
            self.source = self._splicer.source
        yield from self.segments()

    def reached(self, position: int) -> None:
        self.progress = position / (len(self.source) or 1)

    def has_markers(self, segment: Segment) -> bool:
        return bool(self.options.markers) and self._splicer.had_markers(*segment.extent())

    def place(self, segment: Segment, span: Span) -> str:
        if segment.place:
            return segment.place
        position = max(self._counted, min(place.start for place in segment.places(span)))
        self._line += line_at(self.source, position, self._counted) - 1
        self._counted = position
        return f"line {self._line}"

    def mark(self, segment: Segment, spans: Sequence[Span]) -> None:
        for span in spans:
            for start, end, style in segment.places(span):
                if start >= self._splicer.position:  # spans can share a place that cannot be cut
                    opening, closing = self.options.markers or self.marks(style)
                    self._splicer.replace(start, start, opening)
                    self._splicer.replace(end, end, closing)

    def write(self) -> Generator[None, None, bytes]:
        yield
        return self._splicer.finish()
