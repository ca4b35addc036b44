"""Find the paragraphs of a Word document that may take emphasis."""

import re
from collections.abc import Iterator

from emplite.documents.markup.prose import is_reference_row, placeholder_for, without_code
from emplite.documents.office.document import HEAVY, MONOSPACE, Run, spells_out_defaults
from emplite.documents.office.word_styles import Properties, Styles, is_on, stated, value
from emplite.documents.office.xml import MISSING, Element
from emplite.documents.segment import PLACEHOLDER, SENTENCE_BREAK, Segment, Style

_TITLE_STYLE = re.compile(r"heading ?\d|title\b|\btoc ?\d|^index ?\d|table of |caption")
_QUIET_STYLE = re.compile(r"footer|address|envelope|salutation|closing|signature|bibliography")
_TITLE_SIZE = 32  # in half points
_MOST_TITLE_WORDS = 15
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Content controls whose text Word fills in, or keeps in one style.
_FILLED_IN = (
    "showingPlcHdr", "dataBinding", "text", "date", "comboBox", "dropDownList", "docPartObj",
    "citation", "bibliography",
)  # fmt: skip
# Bold in a tracked change would stand under its author's name, and Word rewrites a field's text.
_READ_ONLY = ("ins", "moveTo", "fldSimple", "rPrChange")


class Body:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._open_fields = 0  # a field can span runs and paragraphs

    def segments(
        self, parent: Element, inherited: Properties, *, quiet: bool = False
    ) -> Iterator[Segment | None]:
        """One item for each paragraph that has text: None if it is no prose."""
        was_item = False
        for block in parent.find("p", "tbl", "sdt"):
            if block.name == "tbl":
                yield from self._table(block, inherited)
            elif block.name == "p":
                settings = block.child("pPr")
                style = value(settings.child("pStyle")) or self._styles.usual_paragraph
                properties = inherited | self._styles.properties(style) | stated(settings)
                if (segment := self._paragraph(block, properties)).text.strip():
                    is_prose = bool(segment.origin) and self._is_prose(style, properties)
                    numbering = properties.get("numPr", MISSING)
                    is_item = bool(numbering) and value(numbering.child("numId")) != "0"
                    segment.joint = SENTENCE_BREAK if was_item and is_item else ""
                    segment.quiet |= quiet or bool(_QUIET_STYLE.search(self._styles.name(style)))
                    was_item = is_item and is_prose
                    yield segment if is_prose else None
                yield from self._text_boxes(block)
            elif not _is_filled_in(block):
                yield from self.segments(block, inherited, quiet=quiet)

    def _is_prose(self, style: str, properties: Properties) -> bool:
        is_in_outline = value(properties.get("outlineLvl", MISSING)) not in ("", "9")
        is_title = is_in_outline or _TITLE_STYLE.search(self._styles.name(style))
        return not is_title and not self._styles.is_code(style)

    def _table(self, table: Element, inherited: Properties) -> Iterator[Segment | None]:
        rows, settings = list(table.find("tr")), table.child("tblPr")
        for row in rows:
            cells = list(row.find("tc"))
            is_header = is_on(row.child("trPr", "tblHeader"))
            quiet = is_header or is_reference_row([cell.all_text() for cell in cells], len(rows))
            for cell in cells:
                edges = row is rows[0], row is rows[-1], cell is cells[0], cell is cells[-1]
                properties = inherited | self._styles.of_cell(settings, edges)
                yield from self.segments(cell, properties, quiet=quiet)

    def _text_boxes(self, parent: Element) -> Iterator[Segment | None]:
        for box in parent.find("txbxContent", "AlternateContent", "del", "moveFrom"):
            if box.name == "txbxContent":
                yield from self.segments(box, self._styles.defaults)
            elif box.name == "AlternateContent":  # a second copy, for old readers, is marked alike
                copies = self._text_boxes(box.child("Fallback"))
                for segment in self._text_boxes(box.child("Choice")):
                    if (copy := next(copies, None)) and segment and copy.text == segment.text:
                        segment.origin += copy.origin
                    yield segment

    def _paragraph(self, paragraph: Element, inherited: Properties) -> Segment:
        segment, runs, sizes = Segment(), [], set()
        found = list(_runs(paragraph))
        is_exported = spells_out_defaults(
            {child.name for child in run.child("rPr").children}
            for run, _, _ in found
            if run.child("t")
        )
        for run, is_link, is_read_only in found:
            own = run.child("rPr")
            style = value(own.child("rStyle"))
            properties = inherited | self._styles.properties(style) | stated(own)
            font = value(properties.get("rFonts", MISSING), "ascii")
            is_bold = is_on(properties.get("b", MISSING)) or bool(HEAVY.search(font))
            is_unbolded = own.child("b") and not is_on(own.child("b")) and not is_exported
            is_code = run.name != "r" or MONOSPACE.search(font) or self._styles.is_code(style)
            is_raised = value(properties.get("vertAlign", MISSING)) not in ("", "baseline")
            is_unread = is_raised or is_on(properties.get("vanish", MISSING))
            for child in run.children if run.name == "r" else [Element("t", text=PLACEHOLDER)]:
                if child.name == "fldChar":
                    step = {"begin": 1, "end": -1}.get(value(child, "fldCharType"), 0)
                    self._open_fields = max(0, self._open_fields + step)
                elif child.name != "t" or is_unread:
                    segment.add_context(_CHARACTERS.get(child.name, ""))
                elif is_code:
                    segment.add_context(placeholder_for(child.text))
                elif is_read_only or is_unbolded or self._open_fields or _has_idle_spaces(child):
                    segment.add_context(child.text, Style(is_bold, is_link))
                else:
                    runs.append(Run(run, child, len(segment.text)))
                    segment.add(child.text, len(segment.text), Style(is_bold, is_link))
                    sizes.add(value(properties.get("sz", MISSING)))
        segment = without_code(segment)
        is_in_columns = len(re.findall(r"\S *\t", segment.text)) > 1  # a table made with tabs
        segment.quiet = is_in_columns or segment.has_bold()
        segment.origin = [] if _looks_like_title(segment.text, sizes) else runs
        return segment


def _runs(
    parent: Element, is_link: bool = False, is_read_only: bool = False
) -> Iterator[tuple[Element, bool, bool]]:
    """Runs and formulas, each with whether it is in a link, and whether it must stay as it is."""
    for child in parent.children:
        stays = is_read_only or child.name in _READ_ONLY or _is_filled_in(child)
        if child.name in ("r", "oMath"):
            yield child, is_link, stays or any(child.child("rPr").find(*_READ_ONLY))
        elif child.name not in ("pPr", "del", "moveFrom", "AlternateContent"):
            yield from _runs(child, is_link or child.name == "hyperlink", stays)


def _is_filled_in(control: Element) -> bool:
    settings = control.child("sdtPr")
    return any(settings.find(*_FILLED_IN)) or "ontentLocked" in value(settings.child("lock"))


def _has_idle_spaces(text: Element) -> bool:
    """Word ignores the spaces around this text, but would show them once it is split."""
    return text.text != text.text.strip(" \t\r\n") and "xml:space" not in text.attributes


def _looks_like_title(text: str, sizes: set[str]) -> bool:
    """Many authors make a heading by enlarging a line."""
    is_large = all(size.isdecimal() and int(size) >= _TITLE_SIZE for size in sizes)
    return is_large and len(text.split()) <= _MOST_TITLE_WORDS and not text.rstrip().endswith(".")
