"""Wrap the selected spans in markup, while the user's text stays text."""

import html
import re
from collections.abc import Callable, Iterator, Sequence

from emplite.formats.markdown import to_markdown
from emplite.options import Options
from emplite.results import Notice
from emplite.selection.spans import Mark

_STRONG_FROM = 0.6
_TRIMMED_LINE = re.compile(r"\S(?:[^\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]*\S)?")
_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CHAT_SYNTAX = re.compile(r"\*|(?<!\w)([_~`])(?=\S)[^_~`\n]++\1")
_STRIPPED_CONTROL = "[\x0b\x1c-\x1f\x85]"
_LOSSES = {
    "html": (re.compile("\0"), "HTML cannot carry the NUL character."),
    "markdown": (
        re.compile(rf"\0|\A{_STRIPPED_CONTROL}|{_STRIPPED_CONTROL}\Z"),
        "Markdown cannot carry NUL, nor a control character at the text's start or end.",
    ),
    "ssml": (_FORBIDDEN_IN_XML, "Control characters that XML forbids became spaces."),
    "whatsapp": (_CHAT_SYNTAX, "WhatsApp cannot escape the text's own *, _, ~ or `."),
    "slack": (_CHAT_SYNTAX, "Slack cannot escape the text's own *, _, ~ or `."),
}


def render(text: str, marks: Sequence[Mark], options: Options) -> str | None:
    if markers := options.markers:
        return _wrap(text, marks, str, lambda _: markers)
    if options.format is None:
        return None
    marks = list(_trimmed(text, marks))
    match options.format:
        case "markdown":
            return to_markdown(text, [(mark.start, mark.end) for mark in marks])
        case "html":
            return _wrap(text, marks, _escape_html, lambda _: ("<strong>", "</strong>"))
        case "ssml":
            return f"<speak>{_wrap(text, marks, _escape_xml, _emphasis_tags)}</speak>"
        case "whatsapp":
            return _wrap(text, marks, str, lambda _: ("*", "*"))
        case "slack":
            return _wrap(text, marks, _escape_angles, lambda _: ("*", "*"))


def format_warnings(text: str, options: Options) -> list[Notice]:
    if options.format is None:
        return []
    pattern, message = _LOSSES[options.format]
    return [Notice("lossy_format", message)] if pattern.search(text) else []


def _trimmed(text: str, marks: Sequence[Mark]) -> Iterator[Mark]:
    """An item of `words` can hold spaces and line breaks, which markers must not touch or span."""
    for mark in marks:
        for line in _TRIMMED_LINE.finditer(text, mark.start, mark.end):
            yield Mark(line.start(), line.end(), mark.probability)


def _wrap(
    text: str,
    marks: Sequence[Mark],
    escape: Callable[[str], str],
    markers: Callable[[Mark], tuple[str, str]],
) -> str:
    pieces = []
    position = 0
    for mark in marks:
        opening, closing = markers(mark)
        before, inside = text[position : mark.start], text[mark.start : mark.end]
        pieces += [escape(before), opening, escape(inside), closing]
        position = mark.end
    return "".join(pieces) + escape(text[position:])


def _escape_angles(text: str) -> str:
    return html.escape(text, quote=False)


def _escape_html(text: str) -> str:
    # A parser would turn a bare carriage return into a line feed.
    return html.escape(text).replace("\r", "&#13;")


def _escape_xml(text: str) -> str:
    return _FORBIDDEN_IN_XML.sub(" ", _escape_angles(text)).replace("\r", "&#13;")


def _emphasis_tags(mark: Mark) -> tuple[str, str]:
    level = "strong" if mark.probability >= _STRONG_FROM else "moderate"
    return f'<emphasis level="{level}">', "</emphasis>"
