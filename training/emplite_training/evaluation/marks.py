"""Measure a model against an editor's bold, on the lines that have some."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from statistics import fmean

import numpy as np

from emplite.results import Result, Word
from emplite_training.data.marked import MarkedText
from emplite_training.evaluation.calibration import Calibration, calibration

Emphasize = Callable[[str], Result]


def mark_scores(texts: Sequence[MarkedText], emphasize: Emphasize) -> dict[str, float]:
    """`top_word` is the share of lines whose most probable word is bold. `f1` counts words."""
    lines = list(_judged(texts, emphasize))
    counts = Counter((word.selected, is_bold) for word, is_bold in chain(*lines))
    hits, errors = counts[True, True], counts[True, False] + counts[False, True]
    return {
        "top_word": fmean(max(line, key=lambda pair: pair[0].probability)[1] for line in lines),
        "f1": 2 * hits / (2 * hits + errors),
        "calibration_error": _calibration(lines).gap,
    }


def scores_by_kind(
    texts: Sequence[MarkedText], emphasize: Emphasize
) -> dict[str, tuple[int, dict[str, float]]]:
    """Each kind's number of lines, and its scores."""
    by_kind = defaultdict(list)
    for text in texts:
        if text.has_bold:
            by_kind[text.kind].append(text)
    return {kind: (len(own), mark_scores(own, emphasize)) for kind, own in sorted(by_kind.items())}


def mark_calibration(texts: Sequence[MarkedText], emphasize: Emphasize) -> Calibration:
    return _calibration(list(_judged(texts, emphasize)))


def top_token_is_bold(texts: Sequence[MarkedText], scores: Sequence[Sequence[float]]) -> float:
    """`top_word` for a network in training, which scores tokens."""
    pairs = ((text.line.emphasis, row) for text, row in zip(texts, scores, strict=True))
    return fmean(labels[int(np.argmax(row))] > 0.5 for labels, row in pairs if max(labels) > 0.5)


def _judged(texts: Sequence[MarkedText], emphasize: Emphasize) -> Iterator[list[tuple[Word, bool]]]:
    """Each line's words, with whether the editor made them bold."""
    for text in texts:
        if text.has_bold:
            yield [
                (word, text.is_bold(word.start, word.end)) for word in emphasize(text.text).words
            ]


def _calibration(lines: Sequence[Sequence[tuple[Word, bool]]]) -> Calibration:
    return calibration(*zip(*((w.probability, bold) for w, bold in chain(*lines)), strict=True))
