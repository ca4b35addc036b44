"""Score a document's passages, and find their spans. Only this module knows the model."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from emplite.documents.document import Document
from emplite.documents.passage import Passage, passages
from emplite.documents.segment import Span
from emplite.model.scored import ScoredText
from emplite.model.scorer import Scorer
from emplite.options import Options
from emplite.selection import Phrase, find_phrases, select

_CHARS_AT_ONCE = 2000
_SEGMENTS_AT_ONCE = 200
# A longer paragraph is scored in pieces, which end with a sentence or at least with a word.
_PIECE = re.compile(r".{1,4000}\Z|.{2000,4000}[.!?]\s|.{2000,4000}\s|.{4000}", re.DOTALL)


class Groups(NamedTuple):
    """What belongs together in a text, in code points."""

    phrases: list[Span]
    sentence_starts: list[int]


def find_groups(scorer: Scorer, options: Options, text: str) -> Groups:
    [scored] = scorer.score([text])
    phrases = find_phrases(scored, options.model_copy(update={"unit": "phrase"}))
    starts = [scored.words[sentence.start].start for sentence in scored.sentences]
    return Groups([_span(scored, phrase) for phrase in phrases], starts)


def scored_passages(document: Document, scorer: Scorer) -> Iterator[Passage | None]:
    """The document's passages with their spans. None stands for a place to pause."""
    batch: list[Passage] = []
    texts = chars = segments = 0
    for passage in passages(document):
        if passage:
            if chars >= _CHARS_AT_ONCE or segments >= _SEGMENTS_AT_ONCE:
                yield from _score(batch, document, scorer, is_part=True)
                batch, chars, segments = [], 0, 0
            batch.append(passage)
            texts += len(passage.segments) if document.holds == "paragraphs" else 1
            chars += len(passage.text)
            segments += len(passage.segments)
        yield None
    yield from _score(batch, document, scorer, is_part=texts > 1)


def _score(
    batch: Sequence[Passage], document: Document, scorer: Scorer, *, is_part: bool
) -> Iterator[Passage | None]:
    pieces: list[tuple[Passage, re.Match[str]]] = []
    chars = 0
    for passage in batch:
        passage.is_part = is_part and document.holds != "separate texts"
        for piece in _PIECE.finditer(passage.text):
            if chars >= _CHARS_AT_ONCE:
                _select(pieces, document, scorer)
                pieces, chars = [], 0
                yield None
            pieces.append((passage, piece))
            chars += len(piece[0])
    _select(pieces, document, scorer)
    yield from batch


def _select(
    pieces: Sequence[tuple[Passage, re.Match[str]]], document: Document, scorer: Scorer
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
        cues = passage.places(shift) if options.every_cue else ()
        selection = select(scored, options, part_of_longer_text=passage.is_part, cover=cues)
        for warning in selection.warnings:
            document.warn(warning.code, warning.message)
        for mark in selection.marks:
            start, end = mark.start + shift, mark.end + shift
            passage.spans.append(Span(start, end, mark.probability, reason=mark.reason))


def _span(scored: ScoredText, phrase: Phrase, shift: int = 0) -> Span:
    start, end = scored.words[phrase.first].start, scored.words[phrase.stop - 1].end
    return Span(start + shift, end + shift, phrase.probability, phrase.is_required, "always")
