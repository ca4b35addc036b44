"""The marks of a document as rows that a person can review, and the way back from such rows."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from emplite.documents.document import Document
from emplite.documents.passage import Passage
from emplite.documents.segment import PLACEHOLDER, SENTENCE_BREAK, Segment, Span
from emplite.errors import InputError

_CONTEXT_CHARS = 80
_SPACE = re.compile(r"\s+")


@dataclass(frozen=True, slots=True)
class Change:
    """One mark."""

    number: int
    """Counts the file's marks from 1. The option `skip` takes these numbers."""
    file: str
    """The file's name, where it has one."""
    place: str
    """Such as `line 12`, `cue 4`, `slide 3` or `paragraph 8`."""
    text: str
    """The words that are marked."""
    context: str
    """The same with the words around them."""
    start: int
    """Where `text` starts in `context`, in code points."""
    end: int
    """Where it ends, exclusive."""
    probability: float
    """Its best word's."""
    reason: str
    """Why it was chosen, as for a `Span`."""
    position: int
    """How many characters of the file's prose stand before it, not counting spaces."""


class Approved(NamedTuple):
    """A row that a reviewer has left in the list."""

    position: int
    text: str
    row: int


class ChangeLog:
    """Hands a document its marks, less those to skip, and keeps the record."""

    def __init__(self, document: Document, *, list_changes: bool) -> None:
        self.changes: list[Change] = []
        self.proposed = self.marks = self.position = 0
        self._document, self._list_changes = document, list_changes
        self._skipped = deque(document.options.skipped())

    def mark(self, passage: Passage, offset: int, segment: Segment, spans: Sequence[Span]) -> None:
        """Every segment comes here in turn. `offset` is where `passage` has it."""
        kept, position, counted = [], self.position, 0
        for span in spans:
            self.proposed += 1
            while self._skipped and self._skipped[0].stop <= self.proposed:
                self._skipped.popleft()
            if self._skipped and self.proposed in self._skipped[0]:
                continue
            kept.append(span)
            if self._list_changes:
                position += _visible_length(segment.text[counted : span.start])
                counted = span.start
                text, shift = passage.text, offset - segment.repeated
                if span.start < segment.repeated:
                    text, shift = segment.text, 0
                before, after = _around(text, span.start + shift, span.end + shift)
                self._add(segment, span, before, after, position)
        self.marks += len(kept)
        self.position += _visible_length(segment.text)
        self._document.mark(segment, kept)

    def _add(self, segment: Segment, span: Span, before: str, after: str, position: int) -> None:
        self._document.limits.check_changes(len(self.changes))
        text = _SPACE.sub(" ", segment.text[span.start : span.end])
        change = Change(
            number=self.proposed,
            file="",
            place=self._document.place(segment, span),
            text=text,
            context=before + text + after,
            start=len(before),
            end=len(before) + len(text),
            probability=span.probability,
            reason=span.reason,
            position=position,
        )
        self.changes.append(change)


def apply_list(document: Document, rows: Iterable[Approved], log: ChangeLog) -> Iterator[None]:
    """Make exactly these marks. The model is not asked, so no selection option matters."""
    waiting = deque(sorted({row[:2]: row for row in rows}.values()))
    for segment in document.read():
        if segment:
            spans: list[Span] = []
            indices = [index for index, c in enumerate(segment.text) if not c.isspace()]
            while waiting and (first := waiting[0].position - log.position) < len(indices):
                position, text, row = waiting.popleft()
                letters = "".join(text.split())
                inside = indices[max(first, 0) : first + len(letters)]
                if document.holds == "speech" and 0 < len(inside) < len(letters):
                    # Captions that are cut anew can part a mark.
                    letters, rest = letters[: len(inside)], letters[len(inside) :]
                    waiting.appendleft(Approved(position + len(inside), rest, row))
                if not (inside and _spells(segment.text, inside[0], inside[-1] + 1, letters)):
                    raise misfit(row, "its words are not at its place")
                span = Span(inside[0], inside[-1] + 1, 1.0, required=True)
                is_taken = (spans and spans[-1].end > span.start) or document.has_markers(segment)
                if is_taken or not document.accepts(segment, span):
                    raise misfit(row, "its words are marked already, or cannot be marked")
                spans.append(span)
            log.mark(Passage(segment.text), segment.repeated, segment, spans)
        yield
    if waiting:
        raise misfit(waiting[0].row, "the file ends before its place")


def misfit(row: int, cause: str) -> InputError:
    return InputError(f"row {row} of the list does not fit the file: {cause}", "list_does_not_fit")


def _visible_length(text: str) -> int:
    return sum(map(len, text.split()))


def _spells(text: str, start: int, end: int, letters: str) -> bool:
    """Whether this part is the letters, and no mere part of a word."""
    edges = text[max(0, start - 1) : start + 1], text[end - 1 : end + 1]
    is_whole = not any(re.fullmatch("[a-z]{2}", edge) for edge in edges)
    return is_whole and "".join(text[start:end].split()).casefold() == letters.casefold()


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    """The words before and after a mark, within its paragraph."""
    before = text[max(0, start - _CONTEXT_CHARS) : start].rpartition(SENTENCE_BREAK)[2]
    after = text[end : end + _CONTEXT_CHARS].partition(SENTENCE_BREAK)[0]
    if len(before) == _CONTEXT_CHARS:
        before = "…" + before.split(" ", 1)[-1]
    if len(after) == _CONTEXT_CHARS:
        after = after.rsplit(" ", 1)[0] + "…"
    before, after = (_SPACE.sub(" ", side.replace(PLACEHOLDER, "[…]")) for side in (before, after))
    return before.lstrip(), after.rstrip()
