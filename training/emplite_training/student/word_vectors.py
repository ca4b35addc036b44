"""The pretrained knowledge that a network's word vectors start from."""

from collections.abc import Sequence

import torch
from torch import Tensor

from emplite_training.data.vocabulary import Vectors, glove_table

_LONG_WORD = 14


def glove_start(vocabulary: Sequence[str], glove: Vectors) -> Tensor:
    return torch.from_numpy(glove_table(vocabulary, glove))


def encoder_start(vocabulary: Sequence[str], encoder_vectors: Tensor, glove: Vectors) -> Tensor:
    """For each word, a pretrained encoder's vector, GloVe's if given, and its length and rarity."""
    tables = [encoder_vectors - encoder_vectors.mean(0)]
    if glove:
        tables.append(glove_start(vocabulary, glove))
    # On slides long and rare words draw emphasis, and subword vectors hide both facts.
    lengths = torch.tensor([min(len(word), _LONG_WORD) for word in vocabulary])
    rarity = torch.arange(1, len(lengths) + 1).log()
    facts = torch.stack([lengths - _LONG_WORD / 2, rarity - rarity.mean()], dim=1)
    return torch.cat([*(table / table.std() for table in tables), facts.repeat(1, 4)], dim=1)
