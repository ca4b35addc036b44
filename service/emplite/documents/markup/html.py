"""HTML pages, emails and fragments.

A pattern finds the tags, since `html.parser` misreads template tags and takes quadratic time on
unclosed ones.
"""

import re
from collections.abc import Iterator

from emplite.documents.errors import malformed
from emplite.documents.markup.html_elements import CODE, INLINE, OpenElements
from emplite.documents.markup.prose import without_code
from emplite.documents.markup.templates import (
    TEMPLATE_TAG,
    add_tag,
    front_matter_end,
    is_off_after,
)
from emplite.documents.segment import MAX_SEGMENT_CHARS, SENTENCE_BREAK, Segment, Style
from emplite.documents.text_document import TextDocument

# Repeated groups are atomic here and elsewhere, or Python before 3.11.5 mismatches them with *+.
_ATTRIBUTES = rf"""(?>
    [^<>{{=]++ | {TEMPLATE_TAG}
  | =\s*+"(?>[^"{{<]++|{TEMPLATE_TAG}|[^"])*+" | =\s*+'(?>[^'{{<]++|{TEMPLATE_TAG}|[^'])*+'
  | [^>]
)*+"""
_MARKUP = re.compile(
    rf"""(?=[<{{\[%*$@\#]|\Z)(?:
    (?P<comment><!--.*?(?:-->|\Z)) | <!\[CDATA\[.*?(?:\]\]>|\Z)
  | <(?P<raw>script|textarea|xmp|iframe|noframes|noembed|(?:style|title)(?![^<>]*/>))(?=[\s/>])
      [^>]*+>?(?P<content>.*?)(?:</(?P=raw)\s*>|\Z)
  | <(?P<closing>/)?(?P<name>[a-z][^\s/<>{{]*+)(?P<attributes>{_ATTRIBUTES})>?
  | (?P<template>{TEMPLATE_TAG}|\[[^\[\]<>]*+\])
  | <[!?/\#@][^>]*+>? | (?P<end>\Z)
    )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class HtmlFragment(TextDocument):
    def segments(self) -> Iterator[Segment | None]:
        source, position = self.source, front_matter_end(self.source)
        elements, segment, last_list, is_off = OpenElements(), Segment(), 0, False
        for match in _MARKUP.finditer(source, position):
            inside, name = elements.innermost, (match["name"] or match["raw"] or "").lower()
            if inside.is_prose and not inside.is_flex and not is_off:
                if segment.text or source[position : match.start()].strip():
                    segment.add_escaped(source, position, match.start(), inside.style)
                if match["template"] or (name in CODE and not match["closing"]):
                    add_tag(segment, match, inside.style)
                elif name == "br":
                    segment.add_context("\n")
            # Some pages have no paragraphs, only line breaks.
            is_long = name == "br" and len(segment.text) > MAX_SEGMENT_CHARS // 10
            is_edge = name not in INLINE if name else match.lastgroup == "end"
            if segment.text and (is_edge or is_long):
                segment = without_code(segment)
                segment.quiet = inside.is_footer or elements.is_in_reference or segment.has_bold()
                segment.joint = SENTENCE_BREAK if inside.list == last_list != 0 else ""
                yield segment
                segment, last_list = Segment(), inside.list
            if match["comment"]:
                is_off = is_off_after(match[0], is_off)
            elif match["raw"]:
                elements.read_style_sheet(match["content"] if name == "style" else "")
            elif match["closing"]:
                elements.close(name)
            elif name:
                elements.open(name, match["attributes"])
            position = match.end()
            self.reached(position)
            yield None

    def marks(self, style: Style) -> tuple[str, str]:
        color = f' style="color:{self.options.color}"' if self.options.color else ""
        return f"<strong{color}>", "</strong>"


class Html(HtmlFragment):
    def segments(self) -> Iterator[Segment | None]:
        if not re.search("<[A-Za-z!]", self.source):
            raise malformed("the file is not HTML: it has no tags")
        return super().segments()
