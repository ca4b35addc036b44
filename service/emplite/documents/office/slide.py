"""Find the paragraphs of a slide that may take emphasis."""

import re
from collections.abc import Iterator

from emplite.documents.markup.prose import is_reference_row, placeholder_for, without_code
from emplite.documents.office.document import HEAVY, MONOSPACE, Run, spells_out_defaults
from emplite.documents.office.layouts import PLAIN, Levels, Placeholders, font_of, placeholder_type
from emplite.documents.office.xml import Element
from emplite.documents.segment import SENTENCE_BREAK, Segment, Style

_TITLES = ("title", "ctrTitle")
_NO_PROSE = (*_TITLES, "subTitle", "dt", "ftr", "hdr", "sldNum")
_MOST_TITLE_WORDS = 15
_USUAL_SIZE, _TITLE_SIZE = 1800, 3600  # in hundredths of a point
_LEVELS = {str(level): level for level in range(9)}
_COMMAND = re.compile(r"\A\s*+(?:\$ ?[a-z]|>>>|//|#!)|\s--[a-z]")


def paragraphs(slide: Element, layout: Placeholders) -> Iterator[Segment | None]:
    title = _untitled_heading(slide, layout)
    for shape in slide.find("sp", "tbl"):
        if shape.name == "tbl":
            style, rows = shape.child("tblPr"), list(shape.find("tr"))
            for row in rows[style.is_on("firstRow") :]:  # a header is bold by the table's style
                cells = list(row.find("tc"))
                quiet = is_reference_row([cell.all_text() for cell in cells], len(rows))
                for cell in cells[style.is_on("firstCol") :]:
                    yield from (_segment(p, PLAIN, quiet=quiet) for p in cell.find("p"))
        elif (kind := placeholder_type(shape)) not in _NO_PROSE and shape is not title:
            fonts, was_item = layout.fonts(shape), False
            for paragraph in shape.find("p"):
                if segment := _segment(paragraph, fonts):
                    own = paragraph.child("pPr")
                    has_bullet = any(own.find("buChar", "buAutoNum", "buBlip"))
                    is_item = has_bullet or (bool(kind) and not own.child("buNone"))
                    segment.joint = SENTENCE_BREAK if was_item and is_item else ""
                    was_item = is_item
                yield segment


def _untitled_heading(slide: Element, layout: Placeholders) -> Element | None:
    """Many tools make a title of a plain text box. It is short, and larger than all other text."""
    boxes = []
    for shape in slide.find("sp"):
        if any(map(str.isalpha, text := shape.all_text())):
            if placeholder_type(shape) in _TITLES:
                return None
            inherited = layout.fonts(shape)[0]
            stated = ((inherited | font_of(r.child("rPr"))).get("sz", "") for r in shape.find("r"))
            size = max(map(int, filter(str.isdecimal, stated)), default=_USUAL_SIZE)
            boxes.append((size, len(text.split()), shape))
    if not boxes:
        return None
    (size, words, shape), *others = sorted(boxes, key=lambda box: -box[0])
    is_largest = size > others[0][0] if others else size >= _TITLE_SIZE
    return shape if is_largest and words <= _MOST_TITLE_WORDS else None


def _segment(paragraph: Element, fonts: Levels, *, quiet: bool = False) -> Segment | None:
    properties = paragraph.child("pPr")
    level = _LEVELS.get(properties.attributes.get("lvl", ""), 0)
    inherited = fonts[level] | font_of(properties.child("defRPr"))
    is_exported = spells_out_defaults(r.child("rPr").attributes.keys() for r in paragraph.find("r"))
    segment, runs, looks = Segment(), [], set()
    for element in paragraph.children:
        own, text = element.child("rPr"), element.child("t").text
        font = inherited | font_of(own)
        typeface, is_link = font.get("typeface", ""), bool(own.child("hlinkClick"))
        if element.name == "br":
            segment.add_context("\n")
        elif element.name not in ("r", "pPr") or (text and MONOSPACE.search(typeface)):
            segment.add_context(placeholder_for(text or "x"))  # a field, a formula, code
        elif "b" in own.attributes and not own.is_on("b") and not is_exported:
            segment.add_context(text)
        elif text:
            runs.append(Run(element, element.child("t"), len(segment.text)))
            is_bold = font.get("b") in ("1", "true") or bool(HEAVY.search(typeface))
            segment.add(text, len(segment.text), Style(is_bold, is_link))
            if not is_link and not is_bold and any(map(str.isalnum, text)):
                looks.add(_look(own))
    if not runs or _COMMAND.search(segment.text):
        return None
    segment = without_code(segment)
    segment.origin, segment.quiet = runs, quiet or len(looks) > 1 or segment.has_bold()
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
