"""Match_m, by the rules of the SemEval-2020 Task 10 scorer."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emplite_training.data.corpus import LabelledText

TOP_SIZES = (1, 2, 3, 4)


def overlaps(gold: Sequence[ArrayLike], predicted: Sequence[ArrayLike]) -> NDArray[np.float64]:
    """One row a text and one column for each m; NaN where the text has m tokens or fewer."""
    table = np.full((len(gold), len(TOP_SIZES)), np.nan)
    for row, (truth, scores) in enumerate(zip(gold, predicted, strict=True)):
        truth, scores = np.asarray(truth), np.asarray(scores)
        if truth.shape != scores.shape:
            raise ValueError(f"text {row} has {len(truth)} labels and {len(scores)} scores")
        truth_in_predicted_order = truth[np.argsort(scores, kind="stable")]
        ascending_truth = np.sort(truth)
        for column, m in enumerate(TOP_SIZES):
            if len(truth) > m:  # every token that ties with the m-th best counts as gold
                table[row, column] = np.mean(truth_in_predicted_order[-m:] >= ascending_truth[-m])
    return table


def match_m(table: NDArray[np.float64]) -> list[float]:
    """Match_1 to Match_4, less any m for which every text is too short."""
    return [float(np.nanmean(column)) for column in table.T if not np.isnan(column).all()]


def mean_match(table: NDArray[np.float64]) -> float:
    matches = match_m(table)
    return sum(matches) / len(matches) if matches else 0.0


def score(gold: Sequence[ArrayLike], predicted: Sequence[ArrayLike]) -> float:
    return mean_match(overlaps(gold, predicted))


def token_score(texts: Sequence[LabelledText], token_scores: Sequence[Sequence[float]]) -> float:
    """The score of a model that gives a number for each of the texts' tokens."""
    predicted = [text.item_scores(row) for text, row in zip(texts, token_scores, strict=True)]
    return score([text.probabilities for text in texts], predicted)


def bootstrap_interval(table: NDArray[np.float64], resamples: int = 2000) -> tuple[float, float]:
    """The 95% percentile interval of the score, resampling whole texts."""
    draws = np.random.default_rng(0).integers(len(table), size=(resamples, len(table)))
    low, high = np.percentile([mean_match(table[draw]) for draw in draws], [2.5, 97.5])
    return float(low), float(high)
