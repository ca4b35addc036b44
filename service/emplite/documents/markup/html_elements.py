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
    "h1 th caption summary dt legend nav button label select datalist pre svg math template "
    "noscript object video audio canvas address sub sup rt del s strike"
)
_VOID = _tags("area base br col embed hr img input link meta param source track wbr")
# The open elements that a start tag ends, since their end tags may be left out.
_ENDED_BY = {
    **{name: _tags(name) for name in ("p", "li", "h1")},
    **dict.fromkeys(("dt", "dd"), _tags("dt dd")),
    **dict.fromkeys(("td", "th"), _tags("td th")),
    "tr": _tags("tr td th caption"),
    "tbody": _tags("thead tr td th caption"),
}
_DEEPEST = 512  # as in browsers
_LONGEST_TAG = 10_000  # what goes beyond is an embedded picture
_LONGEST_STYLE_SHEET = 100_000

_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|\S*))?""")
_HEADING = re.compile(r"h[2-6]\Z")  # any heading's end tag closes any other
_CSS_RULE = re.compile(r"([^{}]*+)(?:\{([^{}]*+)\}|([{}])|\Z)")
_CSS_SUBJECT = re.compile(r"\s*+(?:\w*+(?P<whole>[.#][\w-]++)|.*?(?P<last>[.#]?[\w-]++))\s*+")
_CSS_WEIGHT = re.compile(r"(?i)(?<!-)font-weight\s*:\s*(?:(bold|[6-9]00)|normal|[1-5]00)")
_CSS_NO_PROSE = re.compile(
    r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|(?:opacity|max-height)\s*:\s*0(?![.\d])"
    r"|font-family\s*:[^;]{0,200}(?:monospace|courier|icons|symbols)"
)
# There a tag would make a box of its own, and the spaces beside it would vanish.
_CSS_FLEX = re.compile(r"(?i)display\s*:\s*(?:inline-)?(?:flex|grid)")
# These match an element's name, id and classes, each written as in a selector after a space.
_FLEX = re.compile(r" \.(?:\w+:)?(?:d-(?:\w\w-)?|is-)?(?:inline-)?(?:flex|grid) ")
_NOTATION = re.compile(r"(?i) \.(?:mermaid|plantuml|graphviz|math|mathjax|katex|(?:source)?code) ")
_ICON = re.compile(r"(?i)[-. ]icons? | \.(?:icon-|material-|mdi)| \.\S++ i $")
_FOOTER = re.compile(r"(?i) [.#]?(?!has|no|with|sticky|above)[a-z]{0,12}[-_]?footer")


class Element(NamedTuple):
    name: str = ""
    is_prose: bool = True
    is_flex: bool = False
    is_footer: bool = False
    list: int = 0
    """Tells the outermost list around it from other lists. It is 0 outside them."""
    style: Style = Style()


class OpenElements:
    def __init__(self) -> None:
        self.innermost = Element()
        self._outer: deque[Element] = deque(maxlen=_DEEPEST)
        self._rules: dict[str, str] = {}
        self._opened = 0
        self.is_in_reference = False
        """Whether the table has had a header cell. One that only lays out a page has none."""

    def open(self, name: str, attribute_text: str) -> None:
        name = _HEADING.sub("h1", name)
        while self.innermost.name in _ENDED_BY.get(name, ()):
            self._pop()
        if name in _VOID or (name in ("svg", "math") and attribute_text.endswith("/")):
            return
        self.is_in_reference = name in ("th", "thead") or (self.is_in_reference and name != "table")
        found = (match.groups("") for match in _ATTRIBUTE.finditer(attribute_text, 0, _LONGEST_TAG))
        attributes = {key.lower(): value.strip("\"'") for key, value in found}
        classes = (f".{name}" for name in attributes.get("class", "").split())
        selectors = [f"#{attributes.get('id', '')}", *classes, name]
        css = ";".join([attributes.get("style", ""), *(self._rules.get(s, "") for s in selectors)])
        parent, weight, names = self.innermost, _CSS_WEIGHT.search(css), f" {' '.join(selectors)} "
        is_icon = (name in INLINE or "-" in name) and _ICON.search(names)
        is_hidden = "hidden" in attributes or attributes.get("aria-hidden") == "true"
        is_code = is_icon or _NOTATION.search(names) or _CSS_NO_PROSE.search(css)
        is_footer = name != "body" and bool(_FOOTER.search(names))
        self._opened += 1
        self._outer.append(parent)
        self.innermost = Element(
            name,
            is_prose=parent.is_prose and not (name in _NO_PROSE or is_hidden or is_code),
            is_flex=bool(_CSS_FLEX.search(css) or _FLEX.search(names)),
            is_footer=parent.is_footer or is_footer or attributes.get("role") == "contentinfo",
            list=parent.list or (self._opened if name in ("ul", "ol") else 0),
            style=Style(
                bold=bool(weight[1]) if weight else parent.style.bold or name in BOLD,
                link=parent.style.link or (name == "a" and "href" in attributes),
            ),
        )

    def close(self, name: str) -> None:
        name = _HEADING.sub("h1", name)
        self.is_in_reference &= name != "table"
        if name == self.innermost.name or any(element.name == name for element in self._outer):
            while self._pop().name != name:
                pass

    def read_style_sheet(self, css: str) -> None:
        """Emails hide their preview text with a class, and word processors make bold with one."""
        depth = 0
        for selectors, declarations, brace in _CSS_RULE.findall(css[:_LONGEST_STYLE_SHEET]):
            depth += {"{": 1, "}": -1}.get(brace, 0)
            found = [rule.search(declarations) for rule in (_CSS_FLEX, _CSS_WEIGHT, _CSS_NO_PROSE)]
            for selector in re.split(r"[,;]|\*/|<!--", selectors) if any(found) else ():
                if subject := _CSS_SUBJECT.fullmatch(selector[-200:]):
                    # Of a rule that holds only in some places or on some screens, flex counts.
                    kept = filter(None, found if subject["whole"] and not depth else found[:1])
                    key = subject["whole"] or subject["last"]
                    old = self._rules.get(key, "")[:200]
                    self._rules[key] = ";".join([*(rule[0] for rule in kept), old])

    def _pop(self) -> Element:
        closed, self.innermost = self.innermost, self._outer.pop() if self._outer else Element()
        return closed
