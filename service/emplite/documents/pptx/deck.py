"""PowerPoint decks. Runs are split where a span starts and ends, and keep all their properties."""

import html
import re
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from emplite.documents.document import Document
from emplite.documents.errors import malformed
from emplite.documents.limits import DocumentLimits
from emplite.documents.options import DocumentOptions
from emplite.documents.pptx.fonts import NO_PLACEHOLDERS, Placeholders, read_layout, read_master
from emplite.documents.pptx.package import Package
from emplite.documents.pptx.slide import paragraphs
from emplite.documents.pptx.xml import Element
from emplite.documents.segment import Segment, Span

_OTHER_DOCUMENTS = {"word/": "a Word document", "xl/": "an Excel workbook"}
_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_FILL = b'<a:solidFill><a:srgbClr val="%b"/></a:solidFill>'
_PREFIX = re.compile(rb"<((?:[^\s:>]+:)?)")
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")


class _Edit(NamedTuple):
    start: int
    end: int
    replacement: bytes


class Deck(Document):
    def __init__(self, source: bytes, options: DocumentOptions, limits: DocumentLimits) -> None:
        super().__init__(options, limits)
        self._source = source
        self._package = Package(source, limits)
        self._placeholders: dict[str, Placeholders] = {}
        self._edits: dict[str, list[_Edit]] = defaultdict(list)
        self._edited_bytes = 0

    def read(self) -> Iterator[Segment | None]:
        slides = yield from self._slides()
        for number, part in enumerate(slides):
            self.progress = number / len(slides)
            layout = yield from self._inherited(part, "slideLayout")
            xml = self._package.read(part)
            for segment in paragraphs((yield from self._package.parse(part, xml)), layout):
                if segment:
                    segment.origin = part, xml, segment.origin
                yield segment

    def mark(self, segment: Segment, spans: Sequence[Span]) -> None:
        part, xml, runs = segment.origin
        spans = self.accepted(segment, spans)
        self.marked += len(spans)
        is_bold = [False] * len(segment.text)
        for span in spans:
            is_bold[span.start : span.end] = [True] * (span.end - span.start)
        for element, start, end in runs:
            if any(is_bold[start:end]):
                self._split(part, xml, element, is_bold[start:end])

    def write(self) -> Generator[None, None, bytes]:
        changes = {part: partial(_apply, edits) for part, edits in self._edits.items()}
        written = yield from self._package.rewrite(changes)  # this also finds damaged pictures
        return written if changes else self._source

    def _slides(self) -> Generator[None, None, list[str]]:
        main = yield from self._package.related("", "officeDocument")
        if not main or (yield from self._package.parse(main[0])).name != "presentation":
            others = (
                kind
                for folder, kind in _OTHER_DOCUMENTS.items()
                if main and main[0].startswith(folder)
            )
            raise malformed(
                f"the file is not a PowerPoint deck: it is {next(others, 'another zip archive')}"
            )
        if not (slides := (yield from self._package.related(main[0], "slide"))):
            raise malformed("the deck has no slides")
        return slides

    def _inherited(self, part: str, kind: str) -> Generator[None, None, Placeholders]:
        """What a slide gets from its layout, or a layout from its master."""
        for parent in (yield from self._package.related(part, kind)):
            if parent not in self._placeholders:
                if kind == "slideLayout":
                    master = yield from self._inherited(parent, "slideMaster")
                    found = read_layout((yield from self._package.parse(parent)), master)
                else:
                    found = read_master((yield from self._package.parse(parent)))
                self._placeholders[parent] = found
            return self._placeholders[parent]
        return NO_PLACEHOLDERS

    def _split(self, part: str, xml: bytes, run: Element, is_bold: list[bool]) -> None:
        text = run.child("t")
        heads = xml[run.start : text.content_start], _bold_head(xml, run, self.options.color)
        pieces, start = [], 0
        for bold, group in groupby(is_bold):
            end = start + len(list(group))
            escaped = html.escape(text.text[start:end], quote=False).replace("\r", "&#13;")
            pieces.append(heads[bold] + escaped.encode() + xml[text.content_end : run.end])
            self._edited_bytes += len(pieces[-1])
            self.limits.check_growth(self._edited_bytes)
            start = end
        self._edits[part].append(_Edit(run.start, run.end, b"".join(pieces)))


def _bold_head(xml: bytes, run: Element, color: str | None) -> bytes:
    """The run up to its text, with bold and the colour added to its properties."""
    text, old = run.child("t"), run.child("rPr")
    prefix = next(_PREFIX.finditer(xml, run.start))[1]
    found = _ATTRIBUTE.finditer(xml, old.start, old.content_start)
    attributes = b"".join(attribute[0] for attribute in found if attribute[1] != b"b")
    content = xml[old.content_start : old.content_end]
    if color:
        fill = _FILL.replace(b"a:", prefix) % color[1:].encode()
        # The schema has the fill right after the outline, or else first.
        after_outline = old.child("ln").end or old.content_start
        fills = ((child.start, child.end) for child in old.children if child.name in _FILLS)
        start, end = next(fills, (after_outline, after_outline))
        content = xml[old.content_start : start] + fill + xml[end : old.content_end]
    properties = b'<%brPr%b b="1">%b</%brPr>' % (prefix, attributes, content, prefix)
    start, end = (old.start, old.end) if old else (text.start, text.start)
    return xml[run.start : start] + properties + xml[end : text.content_start]


def _apply(edits: Sequence[_Edit], xml: bytes) -> bytes:
    pieces, position = [], 0
    for start, end, replacement in edits:
        pieces += [xml[position:start], replacement]
        position = end
    return b"".join([*pieces, xml[position:]])
