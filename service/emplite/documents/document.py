"""What every format offers: it gives its text in segments, and takes the spans to mark back."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from typing import ClassVar, Literal

from emplite.documents.limits import DocumentLimits
from emplite.documents.options import DocumentOptions
from emplite.documents.segment import Segment, Span
from emplite.results import Notice


class Document(ABC):
    """One file. It knows nothing of the model.

    `read` and `write` yield None wherever they can pause, so that no step of a job takes long.
    """

    holds: ClassVar[Literal["paragraphs", "speech", "separate texts"]] = "paragraphs"

    def __init__(self, options: DocumentOptions, limits: DocumentLimits) -> None:
        self.options = options
        self.limits = limits
        self.progress = 0.0
        """The share of the file that has been read."""
        self.content_type = ""
        """Of an Office file's main part. It tells a show or a template from a plain deck."""
        self.warnings: list[Notice] = []

    @abstractmethod
    def read(self) -> Iterator[Segment | None]:
        """The text that a reader sees, in the order of the file."""

    @abstractmethod
    def mark(self, segment: Segment, spans: Sequence[Span]) -> None:
        """Mark exactly these spans. Every segment comes back once, in the order of `read`."""

    @abstractmethod
    def write(self) -> Generator[None, None, bytes]:
        """The file with its marks. A text format writes UTF-8."""

    def accepts(self, segment: Segment, span: Span) -> bool:
        """Whether the format can mark this span."""
        return segment.allows(span)

    def has_markers(self, segment: Segment) -> bool:
        """Whether it holds the caller's markers, as from an earlier run."""
        return False

    def accepted(self, segment: Segment, spans: Sequence[Span]) -> list[Span]:
        """The spans to mark. A required one stands in for a longer one that cannot be marked."""
        kept: list[Span] = []
        for span in spans if spans and not self.has_markers(segment) else ():
            if (not kept or kept[-1].end <= span.start) and self.accepts(segment, span):
                kept.append(span)
        return kept

    def place(self, segment: Segment, span: Span) -> str:
        """Where a person would look for the span."""
        return segment.place

    def warn(self, code: str, message: str) -> None:
        if all(warning.code != code for warning in self.warnings):
            self.warnings.append(Notice(code, message))
