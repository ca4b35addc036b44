"""How text looks, given what it inherits from its text box, its layout and the master."""

import re
from typing import NamedTuple

from emplite.documents.pptx.xml import Element

_MONOSPACE = re.compile(
    r"\bmono\b|courier|consol|menlo|monaco|\bcode\b|typewriter|cascadia", re.IGNORECASE
)
_HEAVY = re.compile(r"bold|black|heavy|impact", re.IGNORECASE)


class Font(NamedTuple):
    """Each field is None where it is inherited."""

    bold: bool | None = None
    size: int | None = None
    typeface: str | None = None

    @classmethod
    def of(cls, properties: Element) -> "Font":
        size = properties.attributes.get("sz", "")[:9]
        return cls(
            properties.is_on("b") if "b" in properties.attributes else None,
            int(size) if size.isdecimal() else None,
            properties.child("latin").attributes.get("typeface", "")[:100] or None,
        )

    def over(self, parent: "Font") -> "Font":
        return Font(
            parent.bold if self.bold is None else self.bold,
            self.size or parent.size,
            self.typeface or parent.typeface,
        )

    @property
    def is_heavy(self) -> bool:
        return bool(self.bold or _HEAVY.search(self.typeface or ""))

    @property
    def is_monospace(self) -> bool:
        return bool(_MONOSPACE.search(self.typeface or ""))


Levels = tuple[Font, ...]
"""The font of each of the nine levels of a list."""

PLAIN: Levels = (Font(),) * 9


class Placeholders(NamedTuple):
    """What a master or a layout hands down."""

    by_index: dict[str, Levels]
    by_type: dict[str, Levels]

    def fonts(self, shape: Element) -> Levels:
        inherited = PLAIN
        if placeholder := shape.child("nvSpPr", "nvPr", "ph"):
            inherited = self.by_index.get(
                placeholder.attributes.get("idx", "")
            ) or self.by_type.get(placeholder_type(shape), self.by_type["body"])
        return levels(shape.child("txBody", "lstStyle"), inherited)


NO_PLACEHOLDERS = Placeholders({}, {"body": PLAIN})


def placeholder_type(shape: Element) -> str:
    """Empty for a shape that is no placeholder."""
    placeholder = shape.child("nvSpPr", "nvPr", "ph")
    return placeholder.attributes.get("type", "body") if placeholder else ""


def levels(list_style: Element, inherited: Levels) -> Levels:
    if not list_style.children:
        return inherited
    own = (Font.of(list_style.child(f"lvl{level}pPr", "defRPr")) for level in range(1, 10))
    return tuple(map(Font.over, own, inherited))


def read_master(master: Element) -> Placeholders:
    """Layouts find a master's placeholders by their type alone."""
    styles = {"title": "titleStyle", "body": "bodyStyle"}
    base = {kind: levels(master.child("txStyles", name), PLAIN) for kind, name in styles.items()}
    own = {
        placeholder_type(shape): Placeholders({}, base).fonts(shape) for shape in master.find("sp")
    }
    return Placeholders({}, base | own)


def read_layout(layout: Element, master: Placeholders) -> Placeholders:
    by_index = {}
    for shape in layout.find("sp"):
        if index := shape.child("nvSpPr", "nvPr", "ph").attributes.get("idx"):
            by_index[index] = master.fonts(shape)
    return Placeholders(by_index, master.by_type)
