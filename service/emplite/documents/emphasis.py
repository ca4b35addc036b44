"""Score a document's segments, and hand each its spans. No format knows the model but by this."""

import re
from bisect import bisect_right
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from emplite.documents.document import Document
from emplite.documents.segment import PLACEHOLDER, Segment, Span
from emplite.documents.steps import relay
from emplite.model.scored import ScoredText
from emplite.model.scorer import Scorer
from emplite.options import Options
from emplite.selection import select
from emplite.selection.phrases import Phrase, find_phrases

_CHARS_AT_ONCE = 4000
_SEGMENTS_AT_ONCE = 200
# Joined segments are scored together until there are enough characters and a sentence ends, or
# until there are too many. `top_m` counts within one sentence of speech, or one bullet.
_PASSAGE_CHARS, _PASSAGE_CHARS_WITH_TOP_M = (1000, 3000), (1, 200)
_PIECE = re.compile(r".{1,4000}\Z|.{2000,4000}[.!?]\s|.{2000,4000}\s|.{4000}", re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?][\"'’”)]*\s*\Z")
_WORD = re.compile(r"\w\S*")
_LEAST_PARAGRAPH_WORDS = 3


class Groups(NamedTuple):
    """What belongs together in a text, in code points."""

    phrases: list[tuple[int, int]]
    sentence_starts: list[int]


def find_groups(scorer: Scorer, options: Options, text: str) -> Groups:
    [scored] = scorer.score([text])
    phrases = find_phrases(scored, options.model_copy(update={"unit": "phrase"}))
    spans = [_span(scored, phrase) for phrase in phrases]
    starts = [scored.words[sentence.start].start for sentence in scored.sentences]
    return Groups([(span.start, span.end) for span in spans], starts)


@dataclass(slots=True)
class _Passage:
    """Segments that are scored as one text."""

    text: str = ""
    segments: list[tuple[int, Segment]] = field(default_factory=list)
    """Each with the offset in `text` of its first character that is not a repeat."""
    spans: list[Span] = field(default_factory=list)
    required: list[Span] = field(default_factory=list)

    def add(self, segment: Segment) -> None:
        fresh = segment.text[segment.repeated :]
        if self.text and fresh:
            self.text += segment.joint
        self.segments.append((len(self.text), segment))
        self.text += fresh

    def takes(self, segment: Segment, enough: int, most: int) -> bool:
        if not segment.joint or len(self.text) >= most or len(self.segments) >= most:
            return False
        at_stop = segment.joint != " " or _SENTENCE_END.search(self.text[-9:])
        return len(self.text) < enough or not at_stop


def emphasize(document: Document, scorer: Scorer) -> Generator[float, None, bytes]:
    """Yield the share that is done, and return what the document writes."""
    batch: list[_Passage] = []
    chars = segments = 0
    for passage in _passages(document):
        if passage:
            batch.append(passage)
            chars, segments = chars + len(passage.text), segments + len(passage.segments)
        if chars >= _CHARS_AT_ONCE or segments >= _SEGMENTS_AT_ONCE:
            yield from _mark(batch, document, scorer)
            batch, chars, segments = [], 0, 0
        yield document.progress
    yield from _mark(batch, document, scorer)
    content = yield from relay(document.write(), lambda _: 1.0)
    if not document.marked:
        document.warn(
            "nothing_marked",
            "Nothing was marked: the file has its emphasis already, or no prose that needs any.",
        )
    return content


def _passages(document: Document) -> Iterator[_Passage | None]:
    sizes = _PASSAGE_CHARS_WITH_TOP_M if document.options.top_m else _PASSAGE_CHARS
    passage = None
    for segment in document.read():
        if segment is not None:
            if not (passage and passage.takes(segment, *sizes)):
                yield passage
                passage = _Passage()
            passage.add(segment)
        yield None
    yield passage


def _mark(batch: Sequence[_Passage], document: Document, scorer: Scorer) -> Iterator[float]:
    pieces: list[tuple[_Passage, re.Match[str]]] = []
    chars = 0
    for passage in batch:
        for piece in _PIECE.finditer(passage.text):
            if chars >= _CHARS_AT_ONCE:
                _select(pieces, document, scorer)
                pieces, chars = [], 0
                yield document.progress
            pieces.append((passage, piece))
            chars += len(piece[0])
    _select(pieces, document, scorer)
    for passage in batch:
        for offset, segment in passage.segments:
            spans = _within(passage.spans, offset, segment)
            if document.holds == "paragraphs" and not _gives_contrast(spans, segment.text):
                spans = []
            spans += _within(passage.required, offset, segment)
            document.mark(segment, sorted(spans, key=lambda span: span.start))
        yield document.progress


def _select(
    pieces: Sequence[tuple[_Passage, re.Match[str]]], document: Document, scorer: Scorer
) -> None:
    options, is_part = document.options, document.holds != "separate texts"
    texts = scorer.score([piece[0] for _, piece in pieces])
    for (passage, piece), scored in zip(pieces, texts, strict=True):
        shift = piece.start()
        if options.always:
            required = [phrase for phrase in find_phrases(scored, options) if phrase.is_required]
            passage.required += [_span(scored, phrase, shift) for phrase in required]
        if any(warning.code == "not_english" for warning in scored.warnings):
            document.warn("not_english", "Text that does not seem to be English was left alone.")
            continue
        marks = select(scored, options, part_of_longer_text=is_part).marks
        passage.spans += [Span(m.start + shift, m.end + shift, m.probability) for m in marks]


def _gives_contrast(spans: Sequence[Span], text: str) -> bool:
    """A label is taken in at a glance, and a paragraph that is all bold looks like a heading."""
    if not spans or len(_WORD.findall(text.replace(PLACEHOLDER, ""))) < _LEAST_PARAGRAPH_WORDS:
        return False
    return bool(_WORD.search(text[: spans[0].start] + text[spans[0].end :]))


def _span(scored: ScoredText, phrase: Phrase, shift: int = 0) -> Span:
    start, end = scored.words[phrase.first].start, scored.words[phrase.stop - 1].end
    return Span(start + shift, end + shift, phrase.probability, phrase.is_required)


def _within(spans: Sequence[Span], offset: int, segment: Segment) -> list[Span]:
    """The parts of a passage's spans that lie in one segment, in the segment's own offsets."""
    shift, size = segment.repeated - offset, len(segment.text)
    found = []
    for span in spans[bisect_right(spans, offset, key=lambda span: span.end) :]:
        start, end = max(span.start + shift, segment.repeated), min(span.end + shift, size)
        if start >= end:
            break
        found.append(span._replace(start=start, end=end))
    return found
