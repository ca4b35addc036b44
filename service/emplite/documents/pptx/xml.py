"""A tree of the XML elements that bear on text, which knows where each stands in the bytes."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from emplite.documents.errors import malformed, too_large

_BYTES_AT_ONCE = 1 << 15
_MAX_ELEMENTS = 50_000
_TAG = re.compile(rb"""<(?>[^"'>]++|"[^"]*+"|'[^']*+')*+>""")
# Geometry, animation and the like: most of a slide, and none of its text.
_UNREAD = frozenset({
    "spPr", "grpSpPr", "nvGrpSpPr", "cNvSpPr", "style", "bodyPr", "tcPr", "tblGrid", "endParaRPr",
    "pic", "cxnSp", "timing", "extLst", "lnSpc", "spcBef", "spcAft", "ea", "cs",
})  # fmt: skip


@dataclass(slots=True)
class Element:
    name: str
    """Without its prefix."""
    attributes: dict[str, str]
    start: int = 0
    content_start: int = 0
    content_end: int = 0
    end: int = 0
    text: str = ""
    children: list["Element"] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self is not MISSING

    def child(self, *path: str) -> "Element":
        """The first element along the path, or else MISSING, which is false and empty."""
        found = self
        for name in path:
            found = next((child for child in found.children if child.name == name), MISSING)
        return found

    def find(self, *names: str) -> Iterator["Element"]:
        """The outermost elements of these names below this one, in order."""
        waiting = self.children[::-1]
        while waiting:
            element = waiting.pop()
            if element.name in names:
                yield element
            else:
                waiting += element.children[::-1]

    def is_on(self, attribute: str) -> bool:
        return self.attributes.get(attribute) in ("1", "true")


MISSING = Element("", {})


def parse(xml: bytes, part: str, max_depth: int) -> Generator[None, None, Element]:
    """Return the root element. `part` names the XML in errors."""
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    path = [Element("", {})]  # MISSING stands for each unread element
    count = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal count
        if len(path) > max_depth:
            raise too_large(
                f"{part} is nested deeper than the limit of {max_depth} (max_xml_depth)"
            )
        name = name.rpartition(":")[2]
        if path[-1] is MISSING or name in _UNREAD:
            path.append(MISSING)
            return
        if (count := count + 1) > _MAX_ELEMENTS:
            raise too_large(f"{part} is over the limit of {_MAX_ELEMENTS:,} elements of text")
        element = Element(name, attributes, parser.CurrentByteIndex)
        path[-1].children.append(element)
        path.append(element)

    def end(name: str) -> None:
        if (element := path.pop()) is MISSING:
            return
        element.content_start = element.content_end = element.end = _tag_end(xml, element.start)
        if not xml.endswith(b"/>", 0, element.end):
            element.content_end = parser.CurrentByteIndex
            element.end = _tag_end(xml, element.content_end)

    def text(characters: str) -> None:
        if path[-1].name == "t":
            path[-1].text += characters

    def refuse(*_: object) -> NoReturn:
        raise malformed(f"{part} has a DOCTYPE, which no deck has; entities are never expanded")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, refuse
    try:
        for position in range(0, len(xml), _BYTES_AT_ONCE):
            parser.Parse(xml[position : position + _BYTES_AT_ONCE])
            yield
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise malformed(f"{part} is not valid XML in UTF-8: {error}") from None
    finally:
        # The handlers and the parser refer to each other, and would keep the tree for long.
        parser.StartElementHandler = parser.EndElementHandler = parser.CharacterDataHandler = None
    return path[0].children[0] if path[0].children else MISSING


def _tag_end(xml: bytes, start: int) -> int:
    if not (tag := _TAG.match(xml, start)):
        raise expat.ExpatError(f"no tag at byte {start}")
    return tag.end()
