"""Slack's and WhatsApp's `*bold*`, which has no escapes and renders only between words."""

import html
import re
from collections.abc import Iterator, Sequence

import regex

from emplite.selection import Mark
from emplite.text.placeholders import placeholders

# Code, the text's own bold, and a link with whatever sticks to it.
_NO_MARKERS_INSIDE = re.compile(
    r"```[^`]+```|`[^`\n]+`|(?<![\w*])\*[^\s*][^*\n]*\*|(?:://|www\.)\S+", re.IGNORECASE
)
_WORD = re.compile(r"\S+")
_STICKS_TO_MARKER = regex.compile(r"[\p{L}\p{N}*]|(?<=\p{L})\p{M}")
_SLACK_SYNTAX = re.compile(
    # Not <!here> and <!channel>, nor a link under another label: a user's text must not be able
    # to call everyone or to disguise a link.
    r"<(?:[@#]|!subteam\^)[A-Z0-9]{1,32}(?:\|[^<>&\n]{0,99})?>"
    r"|<(https?://|mailto:|tel:)([^\s<>|]+)(?:\|\1?\2)?>|&(?:amp|lt|gt);|(?P<bare>[&<>])"
)


def renderable(text: str, marks: Sequence[Mark]) -> Iterator[Mark]:
    """The marks, less each word around which a `*` would show as a star."""
    blocked = bytearray(len(text))
    for match in _NO_MARKERS_INSIDE.finditer(text):
        blocked[match.start() : match.end()] = b"\1" * len(match[0])
    unbroken = list(text)  # a placeholder is one word, even with spaces in it
    for start, end, _ in placeholders(text):
        unbroken[start:end] = text[start:end].replace(" ", "_")
    text = "".join(unbroken)
    for mark in marks:
        part = None
        for word in _WORD.finditer(text, mark.start, mark.end):
            start, end = word.span()
            stuck = _STICKS_TO_MARKER.match(text, end) or (
                start and _STICKS_TO_MARKER.match(text, start - 1)
            )
            if not (stuck or "*" in word[0] or any(blocked[start:end])):
                part = mark._replace(start=part.start if part else start, end=end)
            elif part:
                yield part
                part = None
        if part:
            yield part


def escape_for_slack(text: str) -> str:
    """Escape `&`, `<` and `>`, except where Slack wrote them: a mention, a link or `&amp;`."""
    return _SLACK_SYNTAX.sub(lambda m: html.escape(m[0]) if m["bare"] else m[0], text)
