"""Score a document's passages, and hand it their spans. The formats never see the model."""

import re
from collections.abc import Iterator, Sequence

from emplite.documents.changes import ChangeLog
from emplite.documents.document import Document
from emplite.documents.passage import Passage, batches
from emplite.documents.restraint import Restraint
from emplite.documents.segment import Span
from emplite.model.scored import ScoredText
from emplite.model.scorer import Scorer
from emplite.selection import find_phrases, select

# A longer paragraph is scored in pieces, which end with a sentence or at least with a word.
_PIECE = re.compile(r".{1,4000}\Z|.{2000,4000}[.!?]\s|.{2000,4000}\s|.{4000}", re.DOTALL)


def propose(document: Document, scorer: Scorer, log: ChangeLog) -> Iterator[None]:
    """Mark what the model proposes, as far as the format allows. Yield wherever it can pause."""
    restraint = Restraint(document)
    has_prose = has_spans = False
    for batch in batches(document):
        for passage, shift, scored in _score(batch, scorer):
            _select(document, passage, shift, scored, restraint)
            has_prose, has_spans = has_prose or bool(scored.words), has_spans or bool(passage.spans)
            yield
        for passage in batch:
            for offset, segment, spans, required in passage.shares():
                spans = restraint.trim(passage, segment, spans) + required
                spans = document.accepted(segment, sorted(spans, key=lambda span: span.start))
                log.mark(passage, offset, segment, spans)
                yield
        yield
    if not log.proposed:
        cause = "the file has its emphasis already, or no prose that needs any"
        if not has_prose:
            cause = "the file has no prose"
        elif not has_spans and document.options.threshold:
            cause = f"no word reached the threshold of {document.options.threshold:g}"
        document.warn("nothing_marked", f"Nothing was marked: {cause}.")


def _score(batch: Sequence[Passage], scorer: Scorer) -> Iterator[tuple[Passage, int, ScoredText]]:
    """Each piece with its offset. The first pieces share one run of the model."""
    pieces = [list(_PIECE.finditer(passage.text)) for passage in batch]
    firsts = iter(scorer.score([found[0][0] for found in pieces if found]) if batch else ())
    for passage, found in zip(batch, pieces, strict=True):
        for piece in found:
            scored = scorer.score([piece[0]])[0] if piece.start() else next(firsts)
            yield passage, piece.start(), scored


def _select(
    document: Document, passage: Passage, shift: int, scored: ScoredText, restraint: Restraint
) -> None:
    options, words = document.options, scored.words
    for phrase in find_phrases(scored, options) if options.always else ():
        if phrase.is_required:
            start, end = words[phrase.first].start + shift, words[phrase.stop - 1].end + shift
            passage.required.append(Span(start, end, phrase.probability, True, "always"))
    if any(warning.code == "not_english" for warning in scored.warnings):
        document.warn("not_english", "Text that does not seem to be English was left alone.")
        return
    restraint.discourage(passage, shift, scored)
    selection = select(
        scored,
        options,
        part_of_longer_text=restraint.may_stay_plain(passage),
        cover=passage.places(shift) if options.every_cue else (),
    )
    for warning in selection.warnings:
        if warning.code != "fewer_spans":  # most documents have a short paragraph
            document.warn(warning.code, warning.message)
    for mark in restraint.thin(scored, selection.marks):
        start, end = mark.start + shift, mark.end + shift
        passage.spans.append(Span(start, end, mark.probability, reason=mark.reason))
