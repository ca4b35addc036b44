"""What an editor would leave plain in a long document, whatever the model says of a sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

from emplite.documents.boilerplate import plain_parts
from emplite.documents.document import Document
from emplite.documents.passage import SENTENCE_END, Passage
from emplite.documents.segment import PLACEHOLDER, Segment, Span
from emplite.model.scored import ScoredText, ScoredWord
from emplite.selection import Mark
from emplite.selection.lexicon import FUNCTION_WORDS, NEGATIONS
from emplite.selection.terms import own_key
from emplite.text.placeholders import UNKNOWN_VALUE, placeholders

_PAGE_WORDS = 400
_WORDS_PER_MARKED_SENTENCE = 40
_MOST_MARKS_IN_SENTENCE = 3
_WORTH_MARKING, _WORTH_ADDING = 0.3, 0.45
"""The least mean probability of the marks of a paragraph's best sentence, and of its others."""
_SHORT_WORDS = 20
_WORD = re.compile(r"\w\S*")
_CODE_NAME = re.compile(r"\d{3}|.[A-Z]")
_INSIDE_CODE = re.compile(r"\w[./\\=(]\w")
_LEAST_PARAGRAPH_WORDS = 3


class Restraint:
    """Sees each scored text in turn. It ignores bold, so that a second run decides as the first."""

    def __init__(self, document: Document) -> None:
        self._document, options = document, document.options
        self._is_prose = document.holds == "paragraphs"
        has_amount = options.top_m or options.density or options.threshold is not None
        self._thins = self._is_prose and not has_amount
        self._words = 0
        self._marked_at: dict[str, int] = {}
        """For each term that was marked on the last page, how many words had gone by."""

    def may_stay_plain(self, passage: Passage) -> bool:
        """A paragraph of whole sentences gets its mark. A list, a label or a lead-in need not."""
        is_statement = len(passage.segments) == 1 and SENTENCE_END.search(passage.text[-9:])
        return passage.is_part and not (self._is_prose and is_statement)

    def discourage(self, passage: Passage, shift: int, scored: ScoredText) -> None:
        """Bar boilerplate and code from the selection, and demote what was marked just now."""
        is_barred = bytearray(len(passage.text))
        is_item = len(passage.segments) > 1
        for offset, segment in passage.segments if self._is_prose else ():
            for part in plain_parts(segment, is_part=passage.is_part, is_item=is_item):
                is_barred[offset + part.start : offset + part.stop] = b"\1" * len(part)
        for span in passage.required:
            is_barred[span.start : span.end] = bytes(span.end - span.start)
        for word in scored.words:
            source = scored.text[word.start : word.end]
            # In a page, a field whose name tells nothing, as {{ content }}, may hold whole blocks.
            is_unknown = self._is_prose and word.key == UNKNOWN_VALUE and placeholders(source)
            if is_barred[word.start + shift] or PLACEHOLDER in source or is_unknown:
                word.selectable = False
            elif self._marked_at and _stem(scored, word) in self._marked_at:
                word.probability = 0.0

    def thin(self, scored: ScoredText, marks: list[Mark]) -> list[Mark]:
        """The marks of the best sentences. A sentence keeps all or none, or it might mislead."""
        if not self._thins:
            return marks
        starts = [word.start for word in scored.words]
        sentences = [starts[sentence.start] for sentence in scored.sentences]

        def inside(mark: Mark) -> range:
            return range(bisect_left(starts, mark.start), bisect_left(starts, mark.end))

        groups = [list(g) for _, g in groupby(marks, lambda m: bisect_right(sentences, m.start))]
        room = 1 + len(starts) // _WORDS_PER_MARKED_SENTENCE
        least = _WORTH_MARKING if len(starts) > _SHORT_WORDS else 0.0
        kept: list[Mark] = []
        for group in sorted(groups, key=_merit, reverse=True):
            terms = _terms(scored, [scored.words[i] for mark in group for i in inside(mark)])
            is_required, is_preferred, probability = _merit(group)
            is_likely = is_preferred or probability >= (_WORTH_ADDING if kept else least)
            fits = room > 0 and len(group) <= _MOST_MARKS_IN_SENTENCE
            if is_required or (fits and is_likely and not self._repeats(terms)):
                kept += group
                room -= 1
                self._marked_at |= dict.fromkeys(terms, self._words)
        self._words += len(starts)
        recent = self._words - _PAGE_WORDS
        self._marked_at = {term: at for term, at in self._marked_at.items() if at > recent}
        return sorted(kept)

    def trim(self, passage: Passage, segment: Segment, spans: list[Span]) -> list[Span]:
        """Of a segment's spans, those that would read as emphasis."""
        kept = [span for span in spans if self._document.accepts(segment, span)]
        if self._is_prose:
            kept = [span for span in kept if not _is_in_code(span, segment.text)]
            if passage.is_part and not _contrasts(kept, segment.text):
                return []
        lost = " ".join(segment.text[span.start : span.end] for span in {*spans} - {*kept})
        # Without a negation that cannot be marked, as in a link, the rest would say the opposite.
        return kept if NEGATIONS.isdisjoint(lost.lower().replace("’", "'").split()) else []

    def _repeats(self, terms: dict[str, str]) -> bool:
        """Whether they say nothing new, or hold a code such as 429 or SSO that was just marked."""
        old = [form for term, form in terms.items() if term in self._marked_at]
        return bool(old) and (len(old) == len(terms) or any(map(_CODE_NAME.search, old)))


def _terms(scored: ScoredText, words: Sequence[ScoredWord]) -> dict[str, str]:
    """The content words' stems and spellings. "Not free" is news after "free"."""
    sign = "-" * any(word.key in NEGATIONS for word in words)
    content = (w for w in words if w.key not in FUNCTION_WORDS and w.key not in NEGATIONS)
    return {sign + _stem(scored, word): word.form for word in content}


def _stem(scored: ScoredText, word: ScoredWord) -> str:
    return own_key(scored.text[word.start : word.end], word.key).removesuffix("s")


def _merit(marks: Sequence[Mark]) -> tuple[bool, bool, float]:
    reasons = {mark.reason for mark in marks}
    chosen = [mark for mark in marks if mark.reason != "negation"] or marks
    return "always" in reasons, "preferred" in reasons, fmean(m.probability for m in chosen)


def _is_in_code(span: Span, text: str) -> bool:
    """Whether it starts or ends inside a path or an identifier that the author set as prose."""
    edges = (text[max(0, span.start - 2) : span.start + 1], text[span.end - 1 : span.end + 2])
    return any(map(_INSIDE_CODE.fullmatch, edges))


def _contrasts(spans: Sequence[Span], text: str) -> bool:
    """A label is taken in at a glance, and a paragraph that is all bold looks like a heading."""
    if not spans or len(_WORD.findall(text.replace(PLACEHOLDER, ""))) < _LEAST_PARAGRAPH_WORDS:
        return False
    return bool(_WORD.search(text[: spans[0].start] + text[spans[0].end :]))
