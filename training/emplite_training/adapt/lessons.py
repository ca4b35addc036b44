"""Decide what the network should answer on the examples and on each made-up line.

A made-up line either gets the style's marks or keeps the old model's answer. A narrow style, such
as a brand's name, is applied wherever it fits. A broad one, such as all verbs, would overturn every
line, so it goes to the lines most like the examples, until a set amount of change is used up.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from emplite.model.features import CASE_IDS
from emplite_training.adapt.example import MarkedTokens
from emplite_training.adapt.lines import LineMaker
from emplite_training.adapt.start import Lines, Start
from emplite_training.adapt.style import WORD_CLASSES, Style, word_traits
from emplite_training.evaluation.match import overlaps
from emplite_training.student.dataset import Examples

Flags = NDArray[np.bool_]
Numbers = NDArray[np.float32]

_ORDINARY_SHARE, _VARIANT_SHARE, _PLANTED_SHARE, _OWN_SHARE = 0.6, 0.22, 0.12, 0.06
_SURELY_MARKED, _SURELY_UNMARKED = 0.5, 0.3
_MARKED_FLOOR, _OLD_SCORE_SCALE = 0.8, 0.18
"""So that an unmarked word scores too low for the default selection to add it."""
_MOST_CHANGE = 0.03
"""Over all ordinary lines, the share of the old model's top words that the style may displace."""
_LEAST_CHANGE = 0.05
"""What restyling a line counts for even if its order stays, since it is learnt imperfectly."""


class Lessons(NamedTuple):
    lines: Examples
    is_limited: bool
    """Whether the style was kept from lines unlike the examples."""


class LessonMaker:
    def __init__(self, start: Start, *, everywhere: bool, line_count: int) -> None:
        """With `everywhere`, a broad style is applied to every line too."""
        self._start, self._line_count = start, line_count
        self._most_change = np.inf if everywhere else _MOST_CHANGE
        self._maker = LineMaker(start.vocabulary, start.vectors, random.Random(0))
        self._ordinary = self._read(self._maker.ordinary(round(line_count * _ORDINARY_SHARE)))

    def make(self, examples: Sequence[MarkedTokens]) -> Lessons:
        vectors, count = self._start.vectors, self._line_count
        own = self._start.read([example.tokens for example in examples])
        own_marks = np.fromiter(chain(*(example.marks for example in examples)), np.bool_)
        style = Style(word_traits(own, vectors), torch.tensor(own_marks[own.columns["is_word"]]))
        own = _restyled(own, own_marks, lines=np.ones(len(examples), bool))
        own.repeats *= max(1, count * _OWN_SHARE / len(examples))

        made_up = (
            self._ordinary,
            self._read(self._maker.planted(examples, round(count * _PLANTED_SHARE))),
            self._read(self._maker.variants(examples, round(count * _VARIANT_SHARE))),
        )
        ordinary, planted, variants = (_Marked(lines, style, vectors) for lines in made_up)
        direction = _direction(variants.summaries, ordinary.summaries)
        least = _least_closeness(ordinary, direction, most_change=self._most_change)
        parts = [
            own,
            variants.lessons(np.True_),
            *(each.lessons(each.summaries @ direction > least) for each in (ordinary, planted)),
        ]
        return Lessons(Examples.concatenate(parts), is_limited=least > -np.inf)

    def _read(self, lines: Lines) -> Examples:
        return self._start.read(sorted(lines, key=len))  # so that batches need little padding


class _Marked:
    """Made-up lines, with the marks that the style would give them."""

    def __init__(self, old: Examples, style: Style, vectors: torch.Tensor) -> None:
        self._old, self._starts = old, old.lengths.cumsum() - old.lengths
        strengths = np.zeros_like(old.columns["targets"])
        strengths[old.columns["is_word"]] = style.marks(word_traits(old, vectors)).numpy()
        strongest = np.maximum.reduceat(strengths, self._starts)
        self._marks, self._has_marks = strengths > _SURELY_MARKED, strongest > _SURELY_MARKED
        self._is_unsure = ~self._has_marks & (strongest > _SURELY_UNMARKED)

        self.summaries = _summaries(old, self._starts)

    def changes(self) -> Numbers:
        """For each line, the share of the old model's top words that the marks would displace."""
        old, new = self._old.columns["targets"], _targets(self._old, self._marks)
        table = overlaps(np.split(old, self._starts[1:]), np.split(new, self._starts[1:]))
        changes: Numbers = (np.nan_to_num(1 - table).mean(1) + _LEAST_CHANGE) * self._has_marks
        return changes

    def lessons(self, is_close: Flags | np.bool_) -> Examples:
        """The lines that are close to the examples get the style. The others stay as they were."""
        lessons = _restyled(self._old, self._marks, lines=is_close & self._has_marks)
        # Where the style may or may not apply, either answer could fight it.
        return replace(lessons, repeats=lessons.repeats * ~(is_close & self._is_unsure))


def _restyled(old: Examples, marks: Flags, *, lines: Flags) -> Examples:
    """In `lines`, marked words go to the top. The others score low, but keep their order."""
    columns = {name: values for name, values in old.columns.items() if name != "states"}
    is_restyled = np.repeat(lines, old.lengths)
    columns["targets"] = np.where(is_restyled, _targets(old, marks), columns["targets"])
    next_marks = np.roll(marks, -1)
    columns["joins"] = np.where(
        is_restyled & (marks | next_marks), marks & next_marks, columns["joins"]
    )
    return replace(old, columns=columns)


def _targets(old: Examples, marks: Flags) -> Numbers:
    targets: Numbers = old.columns["targets"] * _OLD_SCORE_SCALE + np.float32(_MARKED_FLOOR) * marks
    return targets


def _summaries(lines: Examples, starts: NDArray[np.int64]) -> Numbers:
    """A row for each line, by which to tell kinds of text apart: more by form than by subject."""
    columns = lines.columns
    word_classes = np.eye(len(WORD_CLASSES), dtype=np.float32)[WORD_CLASSES[columns["tag_ids"]]]
    cases = np.eye(CASE_IDS, dtype=np.float32)[columns["case_ids"]]
    totals = [np.add.reduceat(part, starts) for part in (columns["states"], word_classes, cases)]
    means = np.hstack(totals) / lines.lengths[:, None]
    ends_on_word = columns["is_word"][starts + lines.lengths - 1]
    return np.column_stack([means, ends_on_word, np.log(lines.lengths)])


def _direction(near: Numbers, far: Numbers) -> Numbers:
    """Fisher's discriminant: along it, the rows of `near` lie furthest beyond those of `far`."""
    spread = np.cov(far.T) + np.diag(far.var(0) + 1e-5)
    direction: Numbers = np.linalg.solve(spread, near.mean(0) - far.mean(0))
    return direction


def _least_closeness(ordinary: _Marked, direction: Numbers, *, most_change: float) -> float:
    """How far along `direction` a line must lie to get the style, for the change to stay small."""
    closeness = ordinary.summaries @ direction
    order = np.argsort(-closeness)
    too_far = order[ordinary.changes()[order].cumsum() > most_change * len(order)]
    return float(closeness[too_far].max(initial=-np.inf))
