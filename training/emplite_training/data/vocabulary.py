"""Choose the model's words, and read the pretrained vectors that they start from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from emplite.model.features import token_key
from emplite_training.errors import TrainingError
from emplite_training.files import numbered_lines

Vectors = dict[str, NDArray[np.float32]]

_LONGEST_WORD = 24


@cache
def read_glove(path: Path) -> Vectors:
    """Unit-length vectors in the file's order, which is by frequency."""
    vectors: Vectors = {}
    size = None
    for number, line in numbered_lines(path):
        word, *numbers = line.rstrip().split(" ")
        if not word:
            continue
        size = size or len(numbers)
        try:
            vector = np.array(numbers, np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        if len(vector) != size or not size or not np.isfinite(vector).all():
            raise TrainingError(f"{path}:{number}: expected a word and {size or 'its'} numbers")
        vectors.setdefault(word, vector / max(float(np.linalg.norm(vector)), 1e-9))
    if not vectors:
        raise TrainingError(f"{path} holds no vectors")
    return vectors


def choose_vocabulary(
    token_counts: Mapping[str, int], size: int | None, glove: Vectors, known: Sequence[str] = ()
) -> list[str]:
    """The most frequent words; of equally frequent ones, those that GloVe ranks higher.

    The `known` words of an earlier model count as often as Zipf's law says for their rank.
    """
    counts = defaultdict(float, {key: len(known) / rank for rank, key in enumerate(known, 1)})
    for token, count in token_counts.items():
        if len(key := token_key(token)) <= _LONGEST_WORD:
            counts[key] += count
    ranks = {word: rank for rank, word in enumerate(glove)}
    return sorted(counts, key=lambda key: (-counts[key], ranks.get(key, len(ranks)), key))[:size]


def glove_table(vocabulary: Sequence[str], glove: Vectors) -> NDArray[np.float32]:
    """One row a word, with zeros for the words that GloVe lacks."""
    missing = np.zeros_like(next(iter(glove.values())))
    return np.stack([glove.get(word, missing) for word in vocabulary])
