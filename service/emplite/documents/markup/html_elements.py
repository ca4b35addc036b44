"""Follow which HTML elements are open, to know whether text there is prose, and how it looks."""

import re
from collections import deque
from typing import NamedTuple

from emplite.documents.segment import Style


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


CODE = _tags("code kbd samp tt var")
BOLD = _tags("b strong mark")
INLINE = (CODE | BOLD) | _tags(
    "a abbr bdi bdo big br cite data del dfn em font i img ins nobr o:p q rt ruby s small span "
    "strike sub sup time u wbr"
)
_NO_PROSE = CODE | _tags(
    "h1 h2 h3 h4 h5 h6 th caption summary dt legend nav button label select datalist pre svg math "
    "template noscript object video audio canvas address sub sup rt del s strike"
)
_VOID = _tags("area base br col embed hr img input link meta param source track wbr")
# The open elements that a start tag ends, since their end tags may be left out.
_ENDED_BY = {
    "p": _tags("p"),
    "li": _tags("li"),
    **dict.fromkeys(("dt", "dd"), _tags("dt dd")),
    **dict.fromkeys(("td", "th"), _tags("td th")),
    "tr": _tags("tr td th caption"),
    "tbody": _tags("thead tr td th caption"),
}
_DEEPEST = 512  # as in browsers
_LONGEST_TAG = 10_000  # what goes beyond is an embedded picture
_LONGEST_STYLE_SHEET = 100_000

_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|\S*))?""")
_SELF_CLOSING = ("/", " /", '"/', "'/")
_CSS_RULE = re.compile(r"([^{}]*+)(?:\{([^{}]*+)\}|([{}])|\Z)")
_CSS_CLASS = re.compile(r"\s*+\w*+\.([\w-]++)\s*+")
_CSS_WEIGHT = re.compile(
    r"(?<!-)font-weight\s*:\s*(?:(bold|[6-9]00)|normal|[1-5]00)", re.IGNORECASE
)
_CSS_NO_PROSE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:opacity|max-height)\s*:\s*0(?![.\d])"
    r"|font-family\s*:[^;]{0,200}(?:monospace|courier)",
    re.IGNORECASE,
)


class Element(NamedTuple):
    name: str = ""
    is_prose: bool = True
    is_in_item: bool = False
    style: Style = Style()


class OpenElements:
    def __init__(self) -> None:
        self.innermost = Element()
        self._outer: deque[Element] = deque(maxlen=_DEEPEST)
        self._class_rules: dict[str, str] = {}

    def open(self, name: str, attribute_text: str) -> None:
        while self.innermost.name in _ENDED_BY.get(name, ()):
            self._pop()
        if name in _VOID or attribute_text[-2:] in _SELF_CLOSING:
            return
        found = (match.groups("") for match in _ATTRIBUTE.finditer(attribute_text, 0, _LONGEST_TAG))
        attributes = {key.lower(): value.strip("\"'") for key, value in found}
        classes = attributes.get("class", "").split()
        css = ";".join(
            [attributes.get("style", ""), *(self._class_rules.get(c, "") for c in classes)]
        )
        parent, weight = self.innermost, _CSS_WEIGHT.search(css)
        hides = name in _NO_PROSE or "hidden" in attributes or _CSS_NO_PROSE.search(css)
        self._outer.append(parent)
        self.innermost = Element(
            name,
            is_prose=parent.is_prose and not hides,
            is_in_item=parent.is_in_item or name == "li",
            style=Style(
                bold=bool(weight[1]) if weight else parent.style.bold or name in BOLD,
                link=parent.style.link or (name == "a" and "href" in attributes),
            ),
        )

    def close(self, name: str) -> None:
        if name == self.innermost.name or any(element.name == name for element in self._outer):
            while self._pop().name != name:
                pass

    def read_style_sheet(self, css: str) -> None:
        """Emails hide their preview text with a class, and word processors make bold with one."""
        depth = 0
        for selectors, declarations, brace in _CSS_RULE.findall(css[:_LONGEST_STYLE_SHEET]):
            depth += {"{": 1, "}": -1}.get(brace, 0)
            found = [rule.search(declarations) for rule in (_CSS_WEIGHT, _CSS_NO_PROSE)]
            if any(found) and not depth:  # a rule under @media holds on some screens only
                for selector in re.split(r"[,;]|\*/|<!--", selectors):
                    if match := _CSS_CLASS.fullmatch(selector):
                        self._class_rules[match[1]] = ";".join(rule[0] for rule in found if rule)

    def _pop(self) -> Element:
        closed, self.innermost = self.innermost, self._outer.pop() if self._outer else Element()
        return closed
