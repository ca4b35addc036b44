"""The inside of a Markdown paragraph. No parser gives offsets, so a pattern finds the markup."""

import re
from collections.abc import Iterator

from emplite.documents.markup.html_elements import BOLD, CODE
from emplite.documents.markup.templates import MATH, TEMPLATE_TAG, add_tag, is_off_after
from emplite.documents.segment import Place, Segment, Span, Style
from emplite.documents.text_document import TextDocument
from emplite.formats.markdown import bold_range

_CODE_SPAN = r"(?<!`)(?P<ticks>`++).{1,10000}?(?<!`)(?P=ticks)(?!`)"
_BRACKETS = r"\[(?>\\.|`[^`\n]{1,200}+`|[^\[\]\\]|\[[^\[\]]*+\])*+\]"
_TARGET = r"""\((?>\\.|\s"[^"\n]*+"|<[^<>\n]*+>|[^()\\\s<]++|[\s<]|\([^()]*+\))*+\)|\[[^\[\]]++\]"""
_MARKUP = re.compile(
    rf"""
    (?P<code>
        {_CODE_SPAN} | {TEMPLATE_TAG} | {MATH}
      | <(?P<element>{"|".join(sorted(CODE))}|script|style)[\s>].*?(?:</(?P=element)>|\Z)
      | <[\w.+-]++[:@][^\s<>]*+> | \b(?:https?://|www\.)[^\s<]++
      | (?<!\w):[\w+-]++:(?!\w)                                           # an emoji's name
    )
  | (?P<escape>\\[!-/:-@\[-`{{-~])
  | (?P<line_end>(?P<hard>\\|[ ]{{2}})?(?>\r\n?|\n)[\s>]*+)
  | (?P<silent><!--.*?(?:-->|\Z) | !{_BRACKETS}(?:{_TARGET})? | \[\^[^\[\]]++\] | \](?:{_TARGET}))
  | (?P<label>{_BRACKETS})(?P<target>{_TARGET})?
  | <(?P<closing>/)?(?P<tag>[a-z][\w.-]*+)(?=[\s/>])(?>"[^"]*+"|'[^']*+'|=>|[^<>])*+>
  | (?P<delimiter>\*++ | (?<!\w)_++ | (?<!_)_++(?!\w) | ~~ | (?<![\s=])== | ==(?![\s=]))
  | \Z
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class MarkdownText(TextDocument):
    """A text with no blocks, such as a cell."""

    is_off = False

    def segments(self) -> Iterator[Segment | None]:
        yield self.paragraph(0, len(self.source), line_end="\n")

    def paragraph(self, start: int, end: int, *, line_end: str = " ") -> Segment:
        segment = Segment()
        self._add(segment, start, end, Style(), line_end)
        segment.quiet = segment.has_bold()
        return segment

    def marks(self, style: Style) -> tuple[str, str]:
        if self.options.color:
            self.warn("no_color", "Markdown has no colours, so the marks are only bold.")
        return "**", "**"

    def accepts(self, segment: Segment, span: Span) -> bool:
        if not segment.allows(span):
            return False
        return bool(self.options.markers) or all(map(self._renders, segment.places(span)))

    def _renders(self, place: Place) -> bool:
        """Whether `**` on both sides of the place is sure to make it bold, and to do no more."""
        source, (start, end, _) = self.source, place
        edges = source[max(0, start - 1) : start + 1] + source[end - 1 : end + 1]
        return set(edges).isdisjoint("*_~\\") and bold_range(source, start, end) == (start, end)

    def _add(self, segment: Segment, start: int, end: int, style: Style, line_end: str) -> None:
        for match in _MARKUP.finditer(self.source, start, end):
            if not self.is_off:
                segment.add_escaped(self.source, start, match.start(), style)
            start, tag = match.end(), (match["tag"] or "").lower()
            if match[0].startswith(("<!--", "{/*")):
                self.is_off = is_off_after(match[0], self.is_off)
            elif match["escape"] and not self.is_off:
                segment.add_whole(match[0][1], *match.span(), style)
            elif match["line_end"] or tag == "br":
                segment.add_context("\n" if tag or match["hard"] else line_end)
            elif match["target"] and not style.link:
                label_start, label_end = match.span("label")
                self._add(segment, label_start + 1, label_end - 1, style._replace(link=True), " ")
            elif (match["code"] or match["label"]) and not self.is_off:
                add_tag(segment, match, style)  # a label alone is a reference or a blank to fill
            elif tag == "a":
                style = style._replace(link=not match["closing"])
            elif tag in BOLD:
                style = style._replace(bold=not match["closing"])
            elif len(match["delimiter"] or "") > 1:  # struck and highlighted text counts as bold
                style = style._replace(bold=not style.bold)
