"""Group texts into batches, so that little work is spent on padding."""

from collections.abc import Sequence

import numpy as np
import torch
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


def packed_batches(
    sequences: Sequence[Sequence[int]], row_length: int, batch_rows: int, rng: np.random.Generator
) -> list[list[list[int]]]:
    """Whole sequences, shuffled and laid end to end in rows."""
    rows: list[list[int]] = []
    for index in rng.permutation(len(sequences)):
        if not rows or len(rows[-1]) + len(sequences[index]) > row_length:
            rows.append([])
        rows[-1] += sequences[index]
    return [rows[at : at + batch_rows] for at in range(0, len(rows), batch_rows)]


def padded(rows: Sequence[Sequence[int]], filler: int) -> torch.Tensor:
    table = np.full((len(rows), max(map(len, rows))), filler, np.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(table)
