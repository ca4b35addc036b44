"""Score a document's segments, and hand each its spans. Only this module knows the model."""

import re
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from emplite.documents.document import Document
from emplite.documents.passage import Passage, passages
from emplite.documents.segment import PLACEHOLDER, Span
from emplite.documents.steps import relay
from emplite.model.scored import ScoredText
from emplite.model.scorer import Scorer
from emplite.options import Options
from emplite.selection import select
from emplite.selection.phrase import Phrase
from emplite.selection.phrases import find_phrases

_CHARS_AT_ONCE = 2000
_SEGMENTS_AT_ONCE = 200
# A longer paragraph is scored in pieces, which end with a sentence or at least with a word.
_PIECE = re.compile(r".{1,4000}\Z|.{2000,4000}[.!?]\s|.{2000,4000}\s|.{4000}", re.DOTALL)
_WORD = re.compile(r"\w\S*")
_INSIDE_CODE = re.compile(r"\w[./\\=(]\w")
_LEAST_PARAGRAPH_WORDS = 3


class Groups(NamedTuple):
    """What belongs together in a text, in code points."""

    phrases: list[Span]
    sentence_starts: list[int]


def find_groups(scorer: Scorer, options: Options, text: str) -> Groups:
    [scored] = scorer.score([text])
    phrases = find_phrases(scored, options.model_copy(update={"unit": "phrase"}))
    starts = [scored.words[sentence.start].start for sentence in scored.sentences]
    return Groups([_span(scored, phrase) for phrase in phrases], starts)


def emphasize(document: Document, scorer: Scorer) -> Generator[float, None, bytes]:
    """Yield the share that is done, and return what the document writes."""
    batch: list[Passage] = []
    texts = chars = segments = 0
    for passage in passages(document):
        if passage:
            if chars >= _CHARS_AT_ONCE or segments >= _SEGMENTS_AT_ONCE:
                yield from _mark(batch, document, scorer, is_part=True)
                batch, chars, segments = [], 0, 0
            batch.append(passage)
            texts += len(passage.segments) if document.holds == "paragraphs" else 1
            chars += len(passage.text)
            segments += len(passage.segments)
        yield document.progress
    yield from _mark(batch, document, scorer, is_part=texts > 1)
    content = yield from relay(document.write(), lambda _: 1.0)
    if not document.marked:
        document.warn(
            "nothing_marked",
            "Nothing was marked: the file has its emphasis already, or no prose that needs any.",
        )
    return content


def _mark(
    batch: Sequence[Passage], document: Document, scorer: Scorer, *, is_part: bool
) -> Iterator[float]:
    """A part of a longer text may get no emphasis. A cell, or a file's only text, gets some."""
    is_part = is_part and document.holds != "separate texts"
    pieces: list[tuple[Passage, re.Match[str]]] = []
    chars = 0
    for passage in batch:
        for piece in _PIECE.finditer(passage.text):
            if chars >= _CHARS_AT_ONCE:
                _select(pieces, document, scorer, is_part=is_part)
                pieces, chars = [], 0
                yield document.progress
            pieces.append((passage, piece))
            chars += len(piece[0])
    _select(pieces, document, scorer, is_part=is_part)
    for passage in batch:
        for segment, spans, required in passage.shares():
            if document.holds == "paragraphs":
                spans = [span for span in spans if not _is_in_code(span, segment.text)]
                if is_part and not _contrasts(spans, segment.text):
                    spans = []
            document.mark(segment, sorted(spans + required, key=lambda span: span.start))
            yield document.progress


def _select(
    pieces: Sequence[tuple[Passage, re.Match[str]]],
    document: Document,
    scorer: Scorer,
    *,
    is_part: bool,
) -> None:
    options = document.options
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


def _is_in_code(span: Span, text: str) -> bool:
    """Whether it starts or ends inside a path or an identifier that the author set as prose."""
    edges = (text[max(0, span.start - 2) : span.start + 1], text[span.end - 1 : span.end + 2])
    return any(map(_INSIDE_CODE.fullmatch, edges))


def _contrasts(spans: Sequence[Span], text: str) -> bool:
    """A label is taken in at a glance, and a paragraph that is all bold looks like a heading."""
    if not spans or len(_WORD.findall(text.replace(PLACEHOLDER, ""))) < _LEAST_PARAGRAPH_WORDS:
        return False
    return bool(_WORD.search(text[: spans[0].start] + text[spans[0].end :]))


def _span(scored: ScoredText, phrase: Phrase, shift: int = 0) -> Span:
    start, end = scored.words[phrase.first].start, scored.words[phrase.stop - 1].end
    return Span(start + shift, end + shift, phrase.probability, phrase.is_required)
