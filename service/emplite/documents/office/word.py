"""Word documents. Only the body is read: headers, footers, notes and comments are other parts."""

from collections.abc import Iterator

from emplite.documents.office.document import OfficeDocument
from emplite.documents.office.word_body import Body
from emplite.documents.office.word_styles import Styles
from emplite.documents.office.xml import MISSING, Element
from emplite.documents.segment import Segment

# The schema's order of a run's properties, up to the colour.
_ORDER = (
    "rStyle", "rFonts", "b", "bCs", "i", "iCs", "caps", "smallCaps", "strike", "dstrike", "outline",
    "shadow", "emboss", "imprint", "noProof", "snapToGrid", "vanish", "webHidden", "color",
)  # fmt: skip


class WordDocument(OfficeDocument):
    root_name = "document"
    text_attributes = b' xml:space="preserve"'

    def read(self) -> Iterator[Segment | None]:
        main = yield from self.main_part()
        parts = list((yield from self.package.related(main.part.name, "styles")).values())
        styles = Styles((yield from self.package.parse(parts[0])) if parts else MISSING)
        for number, segment in enumerate(Body(styles).segments(main, styles.defaults), 1):
            if segment:
                segment.place = f"paragraph {number}"
                self.progress = max(self.progress, segment.origin[0].element.start / main.end)
            yield segment

    def bold_properties(self, run: Element) -> bytes:
        old, xml = run.child("rPr"), run.part.xml
        added = {"b": run.new("b")}
        if color := self.options.color:
            added["color"] = run.new("color", f' {run.prefix}val="{color[1:]}"'.encode())
        content, position = b"", old.content_start
        for name, new in added.items():
            earlier = _ORDER[: _ORDER.index(name)]
            start = max([position, *(child.end for child in old.children if child.name in earlier)])
            replaced = old.child(name)
            content += xml[position : replaced.start or start] + new
            position = max(position, replaced.end or start)
        return run.new("rPr", b"", content + xml[position : old.content_end])
