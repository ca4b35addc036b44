"""A tree of the XML elements that bear on text, which knows where each stands in the bytes."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from emplite.documents.errors import malformed, too_large
from emplite.documents.limits import DocumentLimits

_BYTES_AT_ONCE = 1 << 15
_BYTES_PER_ELEMENT = 50  # real files have more, so only a crafted one meets the limit on elements
_TAG = re.compile(rb"""<(?>[^"'>]++|"[^"]*+"|'[^']*+')*+>""")
# Geometry, animation and the like: most of a file, and none of its text.
_UNREAD = frozenset({
    "spPr", "grpSpPr", "nvGrpSpPr", "cNvSpPr", "bodyPr", "tcPr", "tblGrid", "endParaRPr", "pic",
    "cxnSp", "timing", "extLst", "lnSpc", "spcBef", "spcAft", "ea", "cs", "latentStyles", "szCs",
    "lang", "spacing", "jc", "ind", "tabs", "proofErr", "bookmarkStart", "bookmarkEnd",
})  # fmt: skip


class Part(NamedTuple):
    name: str
    xml: bytes


@dataclass(slots=True, eq=False)
class Element:
    name: str
    prefix: str = ""
    """With its colon."""
    attributes: dict[str, str] = field(default_factory=dict)
    part: Part = field(default=Part("", b""), repr=False)
    start: int = 0
    content_start: int = 0
    content_end: int = 0
    end: int = 0
    text: str = ""
    children: list["Element"] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self is not MISSING

    def first_children(self) -> list["Element"]:
        """Properties come before content, so a search for one need not go through it all."""
        return self.children[:100]

    def child(self, *path: str) -> "Element":
        """The first element along the path, or else MISSING, which is false and empty."""
        found = self
        for name in path:
            found = next((child for child in found.first_children() if child.name == name), MISSING)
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

    def all_text(self) -> str:
        return "".join(element.text for element in self.find("t"))

    def is_on(self, attribute: str) -> bool:
        return self.attributes.get(attribute) in ("1", "true")

    def new(self, name: str, attributes: bytes = b"", content: bytes = b"") -> bytes:
        """The XML of another element in this one's namespace."""
        tag = (self.prefix + name).encode()
        return b"<%b%b%b>" % (tag, attributes, b">%b</%b" % (content, tag) if content else b"/")


MISSING = Element("")


def parse(part: Part, shown: str, limits: DocumentLimits) -> Generator[None, None, Element]:
    """Return the root element. `shown` names the part in errors."""
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    xml, path = part.xml, [Element("")]  # MISSING stands for each unread element
    count, most = 0, limits.max_document_text_bytes // _BYTES_PER_ELEMENT

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        if len(path) > (depth := limits.max_xml_depth):
            raise too_large(f"{shown} is nested deeper than the limit of {depth} (max_xml_depth)")
        prefix, colon, name = tag.rpartition(":")
        if path[-1] is MISSING or name in _UNREAD:
            path.append(MISSING)
            return
        if (count := count + 1) > most:
            raise too_large(
                f"{shown} is over the limit of {most:,} elements (max_document_text_bytes)"
            )
        position = parser.CurrentByteIndex
        path.append(Element(intern(name), intern(prefix + colon), attributes, part, position))
        path[-2].children.append(path[-1])

    def end(tag: str) -> None:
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
        raise malformed(f"{shown} has a DOCTYPE; entities are never expanded")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, refuse
    try:
        for position in range(0, len(xml), _BYTES_AT_ONCE):
            parser.Parse(xml[position : position + _BYTES_AT_ONCE])
            yield
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise malformed(f"{shown} is not valid XML in UTF-8: {error}") from None
    finally:
        # The handlers and the parser refer to each other, and would keep the tree for long.
        parser.StartElementHandler = parser.EndElementHandler = parser.CharacterDataHandler = None
    return next(iter(path[0].children), MISSING)


def _tag_end(xml: bytes, start: int) -> int:
    if not (tag := _TAG.match(xml, start)):
        raise expat.ExpatError(f"no tag at byte {start}")
    return tag.end()
