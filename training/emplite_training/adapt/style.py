"""Work out the rule behind a few marked lines, so that it can mark many more.

A network given forty lines learns them by heart. A Gaussian process does better: it weighs several
notions of how two words can be alike (the same word, a similar meaning, the same part of speech,
the same place in the line), and keeps those that explain the marks most simply.
"""

from functools import reduce

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from emplite.model.features import TAGS
from emplite_training.student.dataset import Examples

Traits = dict[str, Tensor]
"""A row for each word. Whole numbers are alike when equal, and vectors when near each other."""

WORD_CLASSES = np.array([0, *(1 + [t[:2] for t in TAGS].index(tag[:2]) for tag in TAGS)])
"""For each tag's id, a number that it shares with its kin, as VBD does with VB."""

# Each entry is one way to be alike: in all of the traits that it names.
_LIKENESSES = (
    ("word",),
    ("meaning",),
    ("broad_meaning",),
    ("tag",),
    ("word_class",),
    ("word_class", "broad_meaning"),
    ("case",),
    ("figure",),
    ("place",),
    ("place", "word_class"),
    ("before",),
    ("after",),
    ("before", "broad_meaning"),
    ("after", "broad_meaning"),
    ("class_before", "word_class"),
    ("class_after", "word_class"),
    ("context",),
    ("old_score",),
    ("old_rank",),
)
_MOST_FITTED_WORDS = 800
_FIT_STEPS = 60
_USUAL_LOG_WEIGHT = -5.5
_PULL_TO_USUAL = 2.0
"""Keeps a share for every likeness that fits the marks, not only for the one that fits best."""
_LEAST_NOISE = 1e-3
_WORDS_AT_ONCE = 256


class Style:
    def __init__(self, traits: Traits, marks: Tensor) -> None:
        """`marks` says of each word of `traits` whether it is marked."""
        kept = torch.randperm(len(marks))[:_MOST_FITTED_WORDS]
        self._known = {name: values[kept] for name, values in traits.items()}
        self._share = marks.float().mean()
        marks = marks[kept, None].float() - self._share
        noise = torch.eye(len(marks))
        kernels = torch.stack([*_kernels(self._known, self._known), noise])

        # Choose the weights under which the marks are most likely.
        log_weights = torch.full([len(kernels)], _USUAL_LOG_WEIGHT)
        optimizer = torch.optim.Adam([log_weights], lr=0.3, betas=(0.8, 0.9))
        for _ in range(_FIT_STEPS):
            weights = log_weights.exp()
            covariance = torch.tensordot(weights, kernels, 1) + _LEAST_NOISE * noise
            inverse = torch.cholesky_inverse(torch.linalg.cholesky(covariance))
            self._word_weights = inverse @ marks
            # The gradient of the marks' negative log-likelihood with respect to the covariance.
            slope = (inverse - self._word_weights @ self._word_weights.T).flatten()
            log_weights.grad = weights * (kernels.flatten(1) @ slope)
            log_weights.grad += _PULL_TO_USUAL * (log_weights - _USUAL_LOG_WEIGHT)
            optimizer.step()
        self._weights = weights[:-1]

    def marks(self, traits: Traits) -> Tensor:
        """For each word, about 1 where the style marks it and about 0 where it does not."""
        found = []
        for rows in torch.split(torch.arange(len(traits["word"])), _WORDS_AT_ONCE):
            some = {name: values[rows] for name, values in traits.items()}
            kernels = zip(self._weights, _kernels(some, self._known), strict=True)
            found.append(
                self._share + sum(w * (kernel @ self._word_weights)[:, 0] for w, kernel in kernels)
            )
        return torch.cat(found)


def word_traits(lines: Examples, vectors: Tensor) -> Traits:
    """`lines` has the old model's `targets` and `states`; `vectors` is its table of words."""
    column = {name: torch.from_numpy(values) for name, values in lines.columns.items()}
    is_word = column["is_word"]
    owners = torch.from_numpy(np.repeat(np.arange(len(lines.lengths)), lines.lengths))

    def shifted(values: Tensor, step: int) -> Tensor:
        """Each token gets its neighbour's value, or 0 at the line's edge."""
        return values.roll(step) * ~_is_edge(owners, step)

    meanings = normalize(vectors - vectors.mean(0))
    ids, tags = column["word_ids"].long(), column["tag_ids"].long()
    classes, word_owners = torch.from_numpy(WORD_CLASSES)[tags], owners[is_word]
    is_first, is_last = (_is_edge(word_owners, step) for step in (1, -1))
    first_characters = column["character_ids"][:, 0]
    is_number = (first_characters >= ord("0")) & (first_characters <= ord("9"))
    is_sign = column["is_sign"]
    has_sign = is_sign | is_number & (shifted(is_sign, 1) | shifted(is_sign, -1))
    figures = torch.where(has_sign, 2, is_number.long())  # "$5" and "5%" differ from "5"
    scores = column["targets"][is_word]
    # Sort by line and then by falling score; a word's rank is its distance from its line's start.
    ranks = (2 * word_owners - scores.double()).argsort().argsort()
    ranks -= torch.searchsorted(word_owners, word_owners)
    # The smaller a vector's factor, the further its likeness reaches.
    return {
        "word": ids[is_word],
        "meaning": meanings[ids[is_word]],
        "broad_meaning": meanings[ids[is_word]] * 0.5,
        "tag": tags[is_word],
        "word_class": classes[is_word],
        "case": column["case_ids"][is_word],
        "figure": figures[is_word],
        "place": is_first + 2 * is_last,
        "before": meanings[shifted(ids, 1)[is_word]] * 0.7,
        "after": meanings[shifted(ids, -1)[is_word]] * 0.7,
        "class_before": shifted(classes, 1)[is_word],
        "class_after": shifted(classes, -1)[is_word],
        "context": normalize(column["states"][is_word].float()) * 0.7,
        "old_score": scores[:, None] * 2,
        "old_rank": ranks.log1p()[:, None],
    }


def _is_edge(owners: Tensor, step: int) -> Tensor:
    """Which items come first in their line, for a `step` of 1, or last, for -1."""
    return pad(owners, (1, 1), value=-1).roll(step)[1:-1] != owners


def _kernels(some: Traits, others: Traits) -> list[Tensor]:
    """For each of `_LIKENESSES`, how alike every pair of words is, from 0 to 1."""
    by_trait = {name: _likeness(some[name], others[name]) for name in some}
    return [reduce(torch.mul, (by_trait[name] for name in names)) for names in _LIKENESSES]


def _likeness(some: Tensor, others: Tensor) -> Tensor:
    if not some.is_floating_point():
        return (some[:, None] == others).float()
    lengths = some.square().sum(1, keepdim=True) + others.square().sum(1)
    return torch.addmm(lengths, some, others.T, beta=-1, alpha=2).exp_()
