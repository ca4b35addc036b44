"""How a slide's text looks, given what it inherits from its text box, its layout and the master."""

from operator import or_
from typing import NamedTuple

from emplite.documents.office.xml import Element

Font = dict[str, str]
"""Those of `b`, `sz` and `typeface` that are not inherited."""
Levels = tuple[Font, ...]
"""The font of each of the nine levels of a list."""
PLAIN: Levels = ({},) * 9


def font_of(properties: Element) -> Font:
    stated = properties.attributes | properties.child("latin").attributes
    return {name: stated[name][:100] for name in ("b", "sz", "typeface") if stated.get(name)}


class Placeholders(NamedTuple):
    """What a master or a layout hands down."""

    by_index: dict[str, Levels]
    by_type: dict[str, Levels]

    def fonts(self, shape: Element) -> Levels:
        inherited = PLAIN
        if kind := placeholder_type(shape):
            of_type = self.by_type.get(kind) or self.by_type.get("body", PLAIN)
            inherited = self.by_index.get(_placeholder_index(shape), of_type)
        return _levels(shape.child("txBody", "lstStyle"), inherited)


def placeholder_type(shape: Element) -> str:
    """Empty for a shape that is no placeholder."""
    placeholder = shape.child("nvSpPr", "nvPr", "ph")
    return placeholder.attributes.get("type", "body") if placeholder else ""


def read_master(master: Element) -> Placeholders:
    """Layouts find a master's placeholders by their type alone."""
    styles = master.child("txStyles")
    base = {kind: _levels(styles.child(f"{kind}Style"), PLAIN) for kind in ("title", "body")}
    fonts = Placeholders({}, base).fonts
    return Placeholders({}, base | {placeholder_type(sp): fonts(sp) for sp in master.find("sp")})


def read_layout(layout: Element, master: Placeholders) -> Placeholders:
    shapes = filter(_placeholder_index, layout.find("sp"))
    return master._replace(by_index={_placeholder_index(sp): master.fonts(sp) for sp in shapes})


def _placeholder_index(shape: Element) -> str:
    return shape.child("nvSpPr", "nvPr", "ph").attributes.get("idx", "")


def _levels(list_style: Element, inherited: Levels) -> Levels:
    if not list_style.children:
        return inherited
    own = (font_of(list_style.child(f"lvl{level}pPr", "defRPr")) for level in range(1, 10))
    return tuple(map(or_, inherited, own))
