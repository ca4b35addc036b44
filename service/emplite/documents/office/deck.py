"""PowerPoint decks."""

import re
from collections.abc import Generator, Iterator

from emplite.documents.errors import malformed
from emplite.documents.office.document import OfficeDocument
from emplite.documents.office.layouts import Placeholders, read_layout, read_master
from emplite.documents.office.slide import paragraphs
from emplite.documents.office.xml import Element
from emplite.documents.segment import Segment

_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")


class Deck(OfficeDocument):
    root_name = "presentation"

    def read(self) -> Iterator[Segment | None]:
        main = yield from self.main_part()
        parts = yield from self.package.related(main.part.name, "slide")
        ids = (id for slide in main.find("sldId") for id in slide.attributes.values())
        if not (slides := dict.fromkeys(parts[id] for id in ids if id in parts)):
            raise malformed("the deck has no slides")
        known: dict[str, Placeholders] = {}
        for index, part in enumerate(slides):
            self.progress = index / len(slides)
            layout = yield from self._inherited(part, "slideLayout", known)
            for segment in paragraphs((yield from self.package.parse(part)), layout):
                if segment:
                    segment.place = f"slide {index + 1}"
                yield segment

    def bold_properties(self, run: Element) -> bytes:
        old, xml = run.child("rPr"), run.part.xml
        found = _ATTRIBUTE.finditer(xml, old.start, old.content_start)
        attributes = b"".join(attribute[0] for attribute in found if attribute[1] != b"b")
        content = xml[old.content_start : old.content_end]
        if color := self.options.color:
            fill = run.new("solidFill", b"", run.new("srgbClr", f' val="{color[1:]}"'.encode()))
            # The schema has the fill right after the outline, or else first.
            after_outline = old.child("ln").end or old.content_start
            fills = ((child.start, child.end) for child in old.children if child.name in _FILLS)
            start, end = next(fills, (after_outline, after_outline))
            content = xml[old.content_start : start] + fill + xml[end : old.content_end]
        return run.new("rPr", attributes + b' b="1"', content)

    def _inherited(
        self, part: str, kind: str, known: dict[str, Placeholders]
    ) -> Generator[None, None, Placeholders]:
        """What a slide gets from its layout, or a layout from its master."""
        for parent in (yield from self.package.related(part, kind)).values():
            if parent not in known and kind == "slideLayout":
                master = yield from self._inherited(parent, "slideMaster", known)
                known[parent] = read_layout((yield from self.package.parse(parent)), master)
            elif parent not in known:
                known[parent] = read_master((yield from self.package.parse(parent)))
            return known[parent]
        return Placeholders({}, {})
