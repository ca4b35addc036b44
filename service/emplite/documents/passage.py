"""Join segments into the texts that are scored, and divide a text's spans among its segments."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from emplite.documents.document import Document
from emplite.documents.segment import Segment, Span

# A passage ends when it has enough characters and a sentence ends, or when it has too many.
# `top_m` counts within one sentence of speech, or one bullet.
_SIZES, _SIZES_WITH_TOP_M = (1000, 3000), (1, 200)
_CHARS_AT_ONCE, _SEGMENTS_AT_ONCE = 2000, 200
SENTENCE_END = re.compile(r"[.!?][\"'’”)]*\s*\Z")


@dataclass(slots=True)
class Passage:
    """A paragraph, a list, or about a minute of speech."""

    text: str = ""
    segments: list[tuple[int, Segment]] = field(default_factory=list)
    """Each with the offset in `text` of its first character that is not a repeat."""
    spans: list[Span] = field(default_factory=list)
    required: list[Span] = field(default_factory=list)
    """The entries of `always`, which are marked even where `spans` are not."""
    is_part: bool = False
    """Whether it is part of a longer text. A cell, or a file's only text, always gets a mark."""

    def takes(self, segment: Segment, enough: int, most: int) -> bool:
        if not segment.joint or max(len(self.text), len(self.segments)) >= most:
            return False
        at_stop = segment.joint != " " or SENTENCE_END.search(self.text[-9:])
        return len(self.text) < enough or not at_stop

    def add(self, segment: Segment) -> None:
        fresh = segment.text[segment.repeated :]
        if self.text and fresh:
            self.text += segment.joint
        self.segments.append((len(self.text), segment))
        self.text += fresh

    def places(self, origin: int) -> list[range]:
        """The part of `text` that each place, such as a cue, holds. They count from `origin`."""
        runs = groupby(self.segments, key=lambda entry: entry[1].place)
        edges = [*(next(run)[0] - origin for _, run in runs), len(self.text) - origin]
        return [range(start, stop) for start, stop in pairwise(edges)]

    def shares(self) -> Iterator[tuple[int, Segment, list[Span], list[Span]]]:
        """Each of `segments` with its parts of `spans` and of `required`, in its own offsets."""
        for at, segment in self.segments:
            yield at, segment, _clip(self.spans, at, segment), _clip(self.required, at, segment)


def batches(document: Document) -> Iterator[list[Passage]]:
    """The passages, as many at once as make a short step. An empty batch is a place to pause."""
    sizes = _SIZES_WITH_TOP_M if document.options.top_m else _SIZES
    batch: list[Passage] = []
    chars = segments = texts = 0
    for segment in document.read():
        if segment is not None:
            is_new = not (batch and batch[-1].takes(segment, *sizes))
            if is_new and (chars >= _CHARS_AT_ONCE or segments >= _SEGMENTS_AT_ONCE):
                yield batch
                batch, chars, segments = [], 0, 0
            if is_new:
                batch.append(Passage(is_part=document.holds != "separate texts"))
            batch[-1].add(segment)
            chars, segments = chars + len(segment.text), segments + 1
            texts += is_new or document.holds == "paragraphs"
        yield []
    if texts == 1:
        batch[0].is_part = False
    yield batch


def _clip(spans: Sequence[Span], offset: int, segment: Segment) -> list[Span]:
    shift, size = segment.repeated - offset, len(segment.text)
    found = []
    for span in spans[bisect_right(spans, offset, key=lambda span: span.end) :]:
        start, end = max(span.start + shift, segment.repeated), min(span.end + shift, size)
        if start >= end:
            break
        found.append(span._replace(start=start, end=end))
    return found
