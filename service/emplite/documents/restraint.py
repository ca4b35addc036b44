"""What an editor would leave plain in a long document, whatever the model says of it."""

import re
from collections.abc import Sequence

from emplite.documents.segment import PLACEHOLDER, Span

_WORD = re.compile(r"\w\S*")
_INSIDE_CODE = re.compile(r"\w[./\\=(]\w")
_LEAST_PARAGRAPH_WORDS = 3


def worth_marking(spans: Sequence[Span], text: str, *, is_part: bool) -> list[Span]:
    spans = [span for span in spans if not _is_in_code(span, text)]
    return [] if is_part and not _contrasts(spans, text) else spans


def _is_in_code(span: Span, text: str) -> bool:
    """Whether it starts or ends inside a path or an identifier that the author set as prose."""
    edges = (text[max(0, span.start - 2) : span.start + 1], text[span.end - 1 : span.end + 2])
    return any(map(_INSIDE_CODE.fullmatch, edges))


def _contrasts(spans: Sequence[Span], text: str) -> bool:
    """A label is taken in at a glance, and a paragraph that is all bold looks like a heading."""
    if not spans or len(_WORD.findall(text.replace(PLACEHOLDER, ""))) < _LEAST_PARAGRAPH_WORDS:
        return False
    return bool(_WORD.search(text[: spans[0].start] + text[spans[0].end :]))
