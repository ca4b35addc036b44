"""Wrap the selected spans in markup, while the user's text stays text."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from emplite.formats import chat
from emplite.formats.markdown import bold_ranges, has_syntax_in_placeholder, to_markdown
from emplite.options import Options
from emplite.results import Notice
from emplite.selection import Mark

_STRONG_FROM = 0.6
_SSML_ATTRIBUTES = 'version="1.0" xmlns="http://www.w3.org/2001/10/synthesis" xml:lang="en-US"'
_TRIMMED_LINE = re.compile(r"\S(?:[^\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]*\S)?")
_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CHAT_SYNTAX = re.compile(r"\*|(?<!\w)([_~`])(?=\S)[^_~`\n]+\1")
_STRIPPED_CONTROL = "[\x0b\x1c-\x1f\x85]"
_XML_LOSS = _FORBIDDEN_IN_XML, "Control characters that XML forbids became spaces."
_LOSSES = {
    "html": (re.compile("\0"), "HTML cannot carry the NUL character."),
    "markdown": (
        re.compile(rf"\0|^{_STRIPPED_CONTROL}|{_STRIPPED_CONTROL}$", re.MULTILINE),
        "Markdown cannot carry NUL, nor a control character at a line's start or end.",
    ),
    "xml": _XML_LOSS,
    "ssml": _XML_LOSS,
    "ssml_document": _XML_LOSS,
    "whatsapp": (_CHAT_SYNTAX, "WhatsApp cannot escape the text's own *, _, ~ or `."),
    "slack": (_CHAT_SYNTAX, "Slack cannot escape the text's own *, _, ~ or `."),
}
_UNESCAPED_PLACEHOLDER = "A placeholder holds Markdown syntax: fill it in before you render."
_MARK_NOT_SHOWN = "A span is not marked in full, because the format would show its marker as text."


def render(text: str, marks: Sequence[Mark], options: Options) -> str | None:
    """The text with its marks in the format or the markers of `options`, if they ask for any."""
    if markers := options.markers:
        escape = {"none": _unchanged, "html": _escape_html, "xml": _escape_xml}[options.escaping]
        return _wrap(text, marks, escape, lambda _: markers)
    if options.format is None:
        return None
    marks = list(_trimmed(text, marks))
    match options.format:
        case "markdown":
            return to_markdown(text, [(mark.start, mark.end) for mark in marks])
        case "html":
            return _wrap(text, marks, _escape_html, lambda _: ("<strong>", "</strong>"))
        case "ssml" | "ssml_document":
            opening = "<speak>" if options.format == "ssml" else f"<speak {_SSML_ATTRIBUTES}>"
            return f"{opening}{_wrap(text, marks, _escape_xml, _emphasis_tags)}</speak>"
        case "whatsapp" | "slack":
            escape = chat.escape_for_slack if options.format == "slack" else _unchanged
            return _wrap(text, chat.renderable(text, marks), escape, lambda _: ("*", "*"))


def format_warnings(text: str, options: Options, marks: Sequence[Mark] = ()) -> list[Notice]:
    """Say so where a reader of the markup would not get the text back, or not see a mark."""
    if (name := options.format or options.escaping) == "none":
        return []
    pattern, message = _LOSSES[name]
    messages = [message] if pattern.search(text) else []
    lines = list(_trimmed(text, marks))
    if name == "markdown":
        if has_syntax_in_placeholder(text):
            messages.append(_UNESCAPED_PLACEHOLDER)
        if len(bold_ranges(text, [(line.start, line.end) for line in lines])) < len(lines):
            messages.append(_MARK_NOT_SHOWN)
    elif name in ("whatsapp", "slack") and list(chat.renderable(text, lines)) != lines:
        messages.append(_MARK_NOT_SHOWN)
    return [Notice("lossy_format", " ".join(messages))] if messages else []


def _trimmed(text: str, marks: Sequence[Mark]) -> Iterator[Mark]:
    """Markers must not touch a space or span a line break, and a mark can hold both."""
    for mark in marks:
        for line in _TRIMMED_LINE.finditer(text, mark.start, mark.end):
            yield mark._replace(start=line.start(), end=line.end())


def _wrap(
    text: str,
    marks: Iterable[Mark],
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


def _unchanged(text: str) -> str:
    return text


def _escape_html(text: str) -> str:
    # A parser would turn a bare carriage return into a line feed.
    return html.escape(text).replace("\r", "&#13;")


def _escape_xml(text: str) -> str:
    return _FORBIDDEN_IN_XML.sub(" ", html.escape(text, quote=False)).replace("\r", "&#13;")


def _emphasis_tags(mark: Mark) -> tuple[str, str]:
    level = "strong" if mark.probability >= _STRONG_FROM else "moderate"
    return f'<emphasis level="{level}">', "</emphasis>"
