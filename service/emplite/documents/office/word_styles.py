"""What a Word paragraph or run inherits from the document's styles."""

import re
from collections.abc import Sequence
from contextlib import suppress

from emplite.documents.office.xml import MISSING, Element

Properties = dict[str, Element]
"""The elements that set a paragraph or a run, by name. Later ones override with `|`."""

_READ = ("b", "rFonts", "sz", "vanish", "vertAlign", "outlineLvl", "numPr")
_LONGEST_CHAIN = 20  # a style can be based on itself
# The bits of a table's `tblLook`, which say what parts of its style are in use.
_TABLE_PARTS = {"firstRow": 0x20, "lastRow": 0x40, "firstCol": 0x80, "lastCol": 0x100}
_CODE_STYLE = re.compile(r"\bcode\b|verbatim|preformatted|keyboard|macro")


def value(element: Element, name: str = "val") -> str:
    return element.attributes.get(element.prefix + name, "")[:100]


def is_on(switch: Element) -> bool:
    return bool(switch) and value(switch) not in ("0", "false", "off")


def stated(*groups: Element) -> Properties:
    """The properties that these `pPr` and `rPr` elements hold."""
    return {
        child.name: child
        for group in groups
        for child in group.first_children()
        # Fonts are often named only for other scripts.
        if child.name in _READ and (child.name != "rFonts" or value(child, "ascii"))
    }


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {value(style, "styleId"): style for style in root.find("style")}
        self._known: dict[tuple[str, str], Properties] = {}
        defaults = root.child("docDefaults")
        self.defaults = stated(defaults.child("rPrDefault", "rPr"))
        usual = (
            id
            for id, style in self._styles.items()
            if value(style, "type") == "paragraph" and value(style, "default") in ("1", "true")
        )
        self.usual_paragraph = next(usual, "")

    def name(self, id: str) -> str:
        """Built-in styles have English names in every language, but translated ids."""
        return (value(self._styles.get(id, MISSING).child("name")) or id).lower()

    def is_code(self, id: str) -> bool:
        return bool(_CODE_STYLE.search(self.name(id)))

    def properties(self, id: str, table_part: str = "") -> Properties:
        if (id, table_part) not in self._known:
            found: Properties = {}
            style = self._styles.get(id, MISSING)
            for _ in range(_LONGEST_CHAIN):
                parts = (p for p in style.first_children() if value(p, "type") == table_part)
                own = next(parts, MISSING) if table_part else style
                found = stated(own.child("pPr"), own.child("rPr")) | found
                if not (style := self._styles.get(value(style.child("basedOn")), MISSING)):
                    break
            self._known[id, table_part] = found
        return self._known[id, table_part]

    def of_cell(self, table: Element, edges: Sequence[bool]) -> Properties:
        """`table` is its `tblPr`. `edges` says whether the cell is in each of _TABLE_PARTS."""
        id, look = value(table.child("tblStyle")), table.child("tblLook")
        found, bits = self.properties(id), 0
        with suppress(ValueError):
            bits = int(value(look), 16)
        for (part, bit), is_in_part in zip(_TABLE_PARTS.items(), edges, strict=True):
            switch = value(look, part.replace("Col", "Column"))
            if is_in_part and (switch in ("1", "true") if switch else bits & bit):
                found = found | self.properties(id, part)
        return found
