"""Find the paragraphs of a slide that may take emphasis."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from emplite.documents.pptx.fonts import PLAIN, Font, Levels, Placeholders, placeholder_type
from emplite.documents.pptx.xml import Element
from emplite.documents.segment import PLACEHOLDER, SENTENCE_BREAK, Segment, Style

_TITLES = ("title", "ctrTitle")
_NO_PROSE = (*_TITLES, "subTitle", "dt", "ftr", "hdr", "sldNum")
_MOST_TITLE_WORDS = 15
_USUAL_SIZE, _TITLE_SIZE = 1800, 3600  # in hundredths of a point
_LEVELS = {str(level): level for level in range(9)}
# Code that the author did not set in a monospace font.
_COMMAND = re.compile(r"\A\s*+(?:\$ ?[a-z]|>>>|//|#!)|\s--[a-z]|(?:\{|\);)\s*+\Z|\w\s++[=!]=+\s")


class Run(NamedTuple):
    element: Element
    start: int
    """Where its text starts in the paragraph. That is what the segment's offsets count."""
    end: int


def paragraphs(slide: Element, layout: Placeholders) -> Iterator[Segment | None]:
    """Each segment's `origin` is its runs."""
    title = _untitled_heading(slide, layout)
    for shape in slide.find("sp", "tbl"):
        if shape.name == "tbl":
            style = shape.child("tblPr")  # a header row or column is bold by the table's style
            for row in list(shape.find("tr"))[style.is_on("firstRow") :]:
                for cell in list(row.find("tc"))[style.is_on("firstCol") :]:
                    yield from (_segment(paragraph, PLAIN) for paragraph in cell.find("p"))
        elif placeholder_type(shape) not in _NO_PROSE and shape is not title:
            fonts = layout.fonts(shape)
            joint = ""
            for paragraph in shape.find("p"):
                if segment := _segment(paragraph, fonts):
                    segment.joint, joint = joint, SENTENCE_BREAK
                yield segment


def _untitled_heading(slide: Element, layout: Placeholders) -> Element | None:
    """Many tools make a title of a plain text box. It is short, and larger than all other text."""
    boxes = []
    for shape in slide.find("sp"):
        text = "".join(element.text for element in shape.find("t"))
        if any(map(str.isalpha, text)):
            if placeholder_type(shape) in _TITLES:
                return None
            inherited = layout.fonts(shape)[0]
            sizes = [Font.of(run.child("rPr")).over(inherited).size for run in shape.find("r")]
            boxes.append((max(filter(None, sizes), default=_USUAL_SIZE), len(text.split()), shape))
    if not boxes:
        return None
    (size, words, shape), *others = sorted(boxes, key=lambda box: -box[0])
    is_largest = size > others[0][0] if others else size >= _TITLE_SIZE
    return shape if is_largest and words <= _MOST_TITLE_WORDS else None


def _segment(paragraph: Element, fonts: Levels) -> Segment | None:
    properties = paragraph.child("pPr")
    level = _LEVELS.get(properties.attributes.get("lvl", ""), 0)
    inherited = Font.of(properties.child("defRPr")).over(fonts[level])
    segment, runs, looks = Segment(), [], set()
    for element in paragraph.children:
        own, text = element.child("rPr"), element.child("t").text
        font = Font.of(own).over(inherited)
        if element.name == "br":
            segment.add_context("\n")
        elif element.name not in ("r", "pPr") or (text and font.is_monospace):  # a field, a formula
            segment.add_context(text if text.isspace() else PLACEHOLDER)
        elif text:
            start, is_link = len(segment.text), bool(own.child("hlinkClick"))
            segment.add(text, start, Style(font.is_heavy, is_link))
            runs.append(Run(element, start, start + len(text)))
            if not is_link and any(map(str.isalnum, text)):
                looks.add(_look(own))
    if not runs or _COMMAND.search(segment.text):
        return None
    segment.origin = runs
    segment.quiet = len(looks) > 1 or segment.has_bold()
    return segment


def _look(properties: Element) -> tuple[object, ...]:
    """What authors change to emphasise a part of a paragraph, besides its weight."""
    colors = [color.attributes.get("val") for color in properties.child("solidFill").children]
    return (
        properties.is_on("i"),
        properties.attributes.get("u", "none"),
        bool(properties.child("highlight")),
        *(color for color in colors if color not in ("tx1", "dk1", "000000")),
    )
