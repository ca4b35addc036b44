"""Text with no structure of its own: a `.txt` file, or a CSV cell. `format` names its marks."""

import html
import re
from collections.abc import Generator, Iterator, Sequence

from emplite.documents.limits import DocumentLimits
from emplite.documents.markup.markdown_inline import MarkdownText
from emplite.documents.markup.prose import without_code
from emplite.documents.options import DocumentOptions
from emplite.documents.segment import SENTENCE_BREAK, Segment, Span, Style
from emplite.formats import chat
from emplite.formats.render import format_warnings, render
from emplite.selection import Mark

_CHAT, _SSML = ("whatsapp", "slack"), ("ssml", "ssml_document")
_SSML_BYTES_PER_MARK = 40
_BULLET = r"[ \t]*+(?:[-*+•–]|\d{1,3}[.)])[ \t]"
# A line that stops short or ends a sentence was broken on purpose. Any other may have been wrapped.
_PARAGRAPH = re.compile(
    rf"""(?P<bullet>{_BULLET})?(?P<text>
      (?>[^\r\n]{{50,200}}+(?<![.!?:])(?>\r\n?|\n)(?![ \t]*[\r\n]|{_BULLET})){{0,400}}
      [^\r\n]++)""",
    re.VERBOSE,
)


class ShortText(MarkdownText):
    def __init__(self, source: str, options: DocumentOptions, limits: DocumentLimits) -> None:
        self._marks: list[Mark] = []
        if options.format in _CHAT:
            options = options.model_copy(update={"markers": ("*", "*")})
        super().__init__(source, options, limits)
        if options.format in _CHAT + _SSML:
            for warning in format_warnings(self.source, options):
                self.warn(warning.code, warning.message)

    def accepts(self, segment: Segment, span: Span) -> bool:
        if self.options.format in (*_SSML, "html"):
            return segment.allows(span)
        if not super().accepts(segment, span):
            return False
        if self.options.format not in _CHAT:
            return True
        offset = max(0, segment.starts[span.start] - 200)
        marks = [Mark(p.start - offset, p.end - offset, 0) for p in segment.places(span)]
        shown = chat.renderable(self.source[offset : segment.ends[span.end - 1] + 200], marks)
        return [mark[:2] for mark in shown] == [mark[:2] for mark in marks]

    def mark(self, segment: Segment, spans: Sequence[Span]) -> None:
        if self.options.format in _SSML:
            self._marks += [Mark(*p[:2], s.probability) for s in spans for p in segment.places(s)]
            self.limits.check_growth(_SSML_BYTES_PER_MARK * len(self._marks))
        else:
            super().mark(segment, spans)

    def write(self) -> Generator[None, None, bytes]:
        if self.options.format in _SSML:
            return str(render(self.source, self._marks, self.options)).encode()
        return (yield from super().write())


class PlainText(ShortText):
    def __init__(self, source: str, options: DocumentOptions, limits: DocumentLimits) -> None:
        if options.format in ("html", "slack", *_SSML):
            limits.check_growth(len("amp;") * sum(map(source.count, "&<>\r")))
        if options.format == "html":
            source = html.escape(source, quote=False)
        elif options.format == "slack":
            source = chat.escape_for_slack(source)
        super().__init__(source, options, limits)

    def segments(self) -> Iterator[Segment | None]:
        was_item = False
        for match in _PARAGRAPH.finditer(self.source):
            segment = without_code(self.paragraph(*match.span("text")))
            segment.quiet = segment.has_bold()
            segment.joint = SENTENCE_BREAK if was_item and match["bullet"] else ""
            was_item = bool(match["bullet"])
            self.reached(match.end())
            yield segment

    def marks(self, style: Style) -> tuple[str, str]:
        return ("<strong>", "</strong>") if self.options.format == "html" else super().marks(style)
