"""What decks and Word files share: runs are split around a span, and keep all their properties."""

import html
import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Generator, Iterable, Sequence, Set
from itertools import groupby
from typing import ClassVar, NamedTuple

from emplite.documents.document import Document
from emplite.documents.errors import malformed
from emplite.documents.limits import DocumentLimits
from emplite.documents.office.package import Edit, Package
from emplite.documents.office.xml import MISSING, Element
from emplite.documents.options import DocumentOptions
from emplite.documents.segment import Segment, Span

MONOSPACE = re.compile(r"(?i)\bmono\b|courier|consol|menlo|monaco|\bcode\b|typewriter|cascadia")
HEAVY = re.compile(r"(?i)bold|black|heavy|impact")
_BLANK = re.compile(rb"\s*+")
_KINDS = {
    "presentation": "a PowerPoint deck",
    "document": "a Word document",
    "workbook": "an Excel workbook",
}


class Run(NamedTuple):
    """A segment's `origin` is a list of these."""

    element: Element
    text: Element
    start: int
    """Where its text starts in the paragraph. That is what the segment's offsets count."""


def spells_out_defaults(runs: Iterable[Set[str]]) -> bool:
    """Given each run's properties: whether "not bold" is an exporter's habit, and no correction."""
    return all("b" in names and not names.isdisjoint(("i", "strike")) for names in runs)


class OfficeDocument(Document):
    root_name: ClassVar[str]
    text_attributes: ClassVar[bytes] = b""

    def __init__(self, source: bytes, options: DocumentOptions, limits: DocumentLimits) -> None:
        super().__init__(options, limits)
        self.package = Package(source, limits)
        self._edits: dict[str, list[Edit]] = defaultdict(list)
        self._added_bytes = 0

    @abstractmethod
    def bold_properties(self, run: Element) -> bytes:
        """The run's `rPr` element, with bold and the colour added."""

    def main_part(self) -> Generator[None, None, Element]:
        parts = list((yield from self.package.related("", "officeDocument")).values())
        root = (yield from self.package.parse(parts[0])) if parts else MISSING
        if root.name != self.root_name:
            found = _KINDS.get(root.name, "another zip archive")
            raise malformed(f"the file is not {_KINDS[self.root_name]}: it is {found}")
        for entry in (yield from self.package.parse("[content_types].xml")).children:
            if entry.attributes.get("PartName", "").lower() == f"/{parts[0]}":
                self.content_type = entry.attributes.get("ContentType", "")
        return root

    def mark(self, segment: Segment, spans: Sequence[Span]) -> None:
        bold = {i for span in spans for p in segment.places(span) for i in range(p.start, p.end)}
        for run in segment.origin if bold else ():
            is_bold = [run.start + index in bold for index in range(len(run.text.text))]
            if any(is_bold):
                self._edits[run.element.part.name].append(self._split(run, is_bold))

    def write(self) -> Generator[None, None, bytes]:
        return self.package.rewrite(self._edits)

    def _split(self, run: Run, is_bold: list[bool]) -> Edit:
        """A Word run can hold more than this text, such as a tab. That stays in a plain run."""
        element, text, xml = run.element, run.text, run.element.part.xml
        head_end = element.child("rPr").end or element.content_start
        opening = xml[element.start : element.content_start]
        heads = xml[element.start : head_end], opening + self.bold_properties(element)
        closing = xml[element.content_end : element.end]
        is_first = _BLANK.fullmatch(xml, head_end, text.start)
        runs, position = [] if is_first else [b""], 0
        for bold, group in groupby(is_bold):
            piece = text.text[position : position + len(list(group))]
            position += len(piece)
            escaped = html.escape(piece, quote=False).replace("\r", "&#13;").encode()
            runs.append(heads[bold] + text.new("t", self.text_attributes, escaped))
            self._added_bytes += len(heads[bold])
            self.limits.check_growth(self._added_bytes)
        if not _BLANK.fullmatch(xml, text.end, element.content_end):
            runs.append(heads[False])
        return Edit(element.start if is_first else text.start, text.end, closing.join(runs))
