"""Compare predicted probabilities with how often the words were emphasised."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_BINS = 10


class Calibration(NamedTuple):
    """Each has an entry for each tenth of the probability range that holds some word."""

    predicted: NDArray[np.float64]
    observed: NDArray[np.float64]
    counts: NDArray[np.int64]

    @property
    def gap(self) -> float:
        return float(np.average(abs(self.predicted - self.observed), weights=self.counts))


def calibration(probabilities: ArrayLike, labels: ArrayLike) -> Calibration:
    columns = np.array([probabilities, labels], np.float64)
    bins = np.minimum(columns[0] * _BINS, _BINS - 1).astype(int)
    counts = np.bincount(bins)
    used = counts > 0
    predicted, observed = (np.bincount(bins, column)[used] / counts[used] for column in columns)
    return Calibration(predicted, observed, counts[used])
