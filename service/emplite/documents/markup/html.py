"""HTML pages, emails and fragments.

A pattern finds the tags, since `html.parser` misreads template tags and takes quadratic time on
unclosed ones.
"""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from emplite.documents.errors import malformed
from emplite.documents.markup.templates import TEMPLATE_TAG
from emplite.documents.segment import MAX_SEGMENT_CHARS, PLACEHOLDER, Segment, Style
from emplite.documents.text_document import TextDocument

ATTRIBUTES = rf"""(?:
    [^<>{{=]++ | {TEMPLATE_TAG}
  | =\s*+"(?:[^"{{<]++|{TEMPLATE_TAG}|[^"])*+" | =\s*+'(?:[^'{{<]++|{TEMPLATE_TAG}|[^'])*+'
  | [^>]
)*+"""
_MARKUP = re.compile(
    rf"""(?=[<{{\[%*$\#]|\Z)(?:
    <!--.*?(?:-->|\Z) | <!\[CDATA\[.*?(?:\]\]>|\Z)
  | <(?P<raw>script|style|textarea|title|xmp|iframe)(?=[\s>])(?![^<>]*/>)
      (?P<content>.*?)(?:</(?P=raw)\s*>|\Z)
  | <(?P<closing>/)?(?P<name>[a-z][^\s/<>{{]*+)(?P<attributes>{ATTRIBUTES})>?
  | (?P<template>{TEMPLATE_TAG}|\[[^\[\]<>]*+\])
  | <[!/][^>]*+>? | \Z
    )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*=\s*("[^"]*+"|'[^']*+'|\S*))?""")
_CSS_RULE = re.compile(r"([^{}]*+)(?:\{([^{}]*+)\}|([{}])|\Z)")
_CSS_CLASS = re.compile(r"\s*\w*\.([\w-]+)\s*")
_CSS_WEIGHT = re.compile(r"font-weight\s*:\s*(?:(bold|[6-9]00)|\w)", re.IGNORECASE)
_CSS_NO_PROSE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|font-family\s*:[^;]{0,200}monospace", re.IGNORECASE
)


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


CODE = _tags("code kbd samp tt var")
BOLD = _tags("b strong mark")
_NO_PROSE = CODE | _tags(
    "h1 h2 h3 h4 h5 h6 th caption summary dt legend nav button label select datalist pre svg math "
    "template noscript object video audio canvas address sub sup rt del s strike"
)
_INLINE = (CODE | BOLD) | _tags(
    "a abbr bdi bdo big br cite data del dfn em font i img ins nobr o:p q rt ruby s small span "
    "strike sub sup time u wbr"
)
_VOID = _tags("area base br col embed hr img input link meta param source track wbr")
# A start tag ends an open element of its own group, whose end tag may be left out.
_SIBLINGS = {"p": "p", "li": "li", "dt": "dt dd", "dd": "dt dd", "td": "td th", "th": "td th"}
_SIBLINGS["tr"] = "tr td th"
_DEEPEST = 512  # as in browsers


class _Element(NamedTuple):
    name: str
    is_prose: bool
    style: Style


_ROOT = _Element("", is_prose=True, style=Style())


class HtmlFragment(TextDocument):
    def segments(self) -> Iterator[Segment | None]:
        source, position = self.source, 0
        self._open: deque[_Element] = deque(maxlen=_DEEPEST)
        self._class_rules: dict[str, str] = {}
        segment = Segment()
        for match in _MARKUP.finditer(source):
            inside = self._open[-1] if self._open else _ROOT
            if inside.is_prose and (segment.text or source[position : match.start()].strip()):
                segment.add_escaped(source, position, match.start(), inside.style)
            position = match.end()
            name = (match["name"] or match["raw"] or "").lower()
            if match["raw"]:
                self._note_class_rules(match["content"] if name == "style" else "")
            elif match["closing"]:
                self._close(name)
            elif name:
                self._start(name, match["attributes"])
            if inside.is_prose and (match["template"] or (name in CODE and not match["closing"])):
                segment.add_context(PLACEHOLDER)
            elif name == "br":
                segment.add_context("\n")
            is_long = name == "br" and len(segment.text) > MAX_SEGMENT_CHARS // 10
            if segment.text and (is_long or not match[0] or (name and name not in _INLINE)):
                segment.quiet = any(style.bold for style in segment.letter_styles())
                yield segment
                segment = Segment()
            self.reached(position)
            yield None

    def marks(self, style: Style) -> tuple[str, str]:
        color = f' style="color:{self.options.color}"' if self.options.color else ""
        return f"<strong{color}>", "</strong>"

    def _start(self, name: str, attribute_text: str) -> None:
        while self._open and self._open[-1].name in _SIBLINGS.get(name, "").split():
            self._open.pop()
        if name in _VOID or (
            attribute_text.endswith("/") and not attribute_text.endswith("=/") and name != "a"
        ):
            return
        attributes = {
            key.lower(): value.strip("\"'") for key, value in _ATTRIBUTE.findall(attribute_text)
        }
        rules = [self._class_rules.get(name, "") for name in attributes.get("class", "").split()]
        css = ";".join([attributes.get("style", ""), *rules])
        parent = self._open[-1] if self._open else _ROOT
        weight = _CSS_WEIGHT.search(css)
        bold = bool(weight[1]) if weight else parent.style.bold or name in BOLD
        link = parent.style.link or (name == "a" and "href" in attributes)
        is_prose = not (name in _NO_PROSE or "hidden" in attributes or _CSS_NO_PROSE.search(css))
        self._open.append(_Element(name, parent.is_prose and is_prose, Style(bold, link)))

    def _close(self, name: str) -> None:
        if any(element.name == name for element in reversed(self._open)):
            while self._open.pop().name != name:
                pass

    def _note_class_rules(self, css: str) -> None:
        """Emails hide their preview text with a class, and word processors make bold with one."""
        depth = 0
        for selectors, declarations, brace in _CSS_RULE.findall(css[:MAX_SEGMENT_CHARS]):
            depth += {"{": 1, "}": -1}.get(brace, 0)
            found = [rule.search(declarations) for rule in (_CSS_WEIGHT, _CSS_NO_PROSE)]
            if not depth and any(found):  # a rule under @media holds on some screens only
                for selector in re.split(r"[,>]|\*/", selectors, maxsplit=100):
                    if match := _CSS_CLASS.fullmatch(selector):
                        self._class_rules[match[1]] = ";".join(m[0] for m in found if m)


class Html(HtmlFragment):
    def segments(self) -> Iterator[Segment | None]:
        if not re.search("<[A-Za-z!]", self.source):
            raise malformed("the file is not HTML: it has no tags")
        return super().segments()
