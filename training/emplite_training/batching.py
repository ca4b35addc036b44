"""Group texts of similar length, so that little work is spent on padding."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def batches_by_length(
    lengths: Sequence[int] | NDArray[np.int64],
    token_budget: int,
    rng: np.random.Generator | None = None,
    *,
    exact: bool = False,
) -> list[NDArray[np.int64]]:
    """Indices into `lengths`, shuffled if `rng` is given. `exact` allows no padding at all."""
    sizes = np.asarray(lengths)
    order = rng.permutation(len(sizes)) if rng else np.arange(len(sizes))
    order = order[np.argsort(-sizes[order], kind="stable")]
    negated = -sizes[order]
    batches = []
    start = 0
    while start < len(order):
        stop = start + max(1, token_budget // int(-negated[start]))
        if exact:
            stop = min(stop, int(np.searchsorted(negated, negated[start], side="right")))
        batches.append(order[start:stop])
        start = stop
    return [batches[index] for index in rng.permutation(len(batches))] if rng else batches
