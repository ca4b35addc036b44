"""Slack's and WhatsApp's `*bold*`, which has no escapes and renders only between words."""

import html
import re
from collections.abc import Iterator, Sequence

import regex

from emplite.selection.spans import Mark

# Code, the text's own bold, and a link with whatever sticks to it.
_NO_MARKERS_INSIDE = re.compile(
    r"```[^`]+```|`[^`\n]+`|(?<![\w*])\*[^\s*][^*\n]*\*|(?:://|www\.)\S+", re.IGNORECASE
)
_WORD = re.compile(r"\S+")
_STICKS_TO_MARKER = regex.compile(r"[\p{L}\p{N}*]|(?<=\p{L})\p{M}")
# Not <!here> and <!channel>: a user's text must not be able to call everyone.
_SLACK_MENTION = re.compile(r"(<(?:[@#]|!subteam\^)[A-Z0-9]{1,32}(?:\|[^<>&\n]{0,99})?>)")


def renderable(text: str, marks: Sequence[Mark]) -> Iterator[Mark]:
    """The marks, less each word around which a `*` would show as a star."""
    blocked = bytearray(len(text))
    for match in _NO_MARKERS_INSIDE.finditer(text):
        blocked[match.start() : match.end()] = b"\1" * len(match[0])
    for mark in marks:
        part = None
        for word in _WORD.finditer(text, mark.start, mark.end):
            start, end = word.span()
            stuck = _STICKS_TO_MARKER.match(text, end) or (
                start and _STICKS_TO_MARKER.match(text, start - 1)
            )
            if not (stuck or "*" in word[0] or any(blocked[start:end])):
                part = Mark(part.start if part else start, end, mark.probability)
            elif part:
                yield part
                part = None
        if part:
            yield part


def escape_for_slack(text: str) -> str:
    """Escape `&`, `<` and `>`, except in a mention of a person, a group or a channel."""
    parts = _SLACK_MENTION.split(text)
    parts[::2] = [html.escape(part, quote=False) for part in parts[::2]]
    return "".join(parts)
