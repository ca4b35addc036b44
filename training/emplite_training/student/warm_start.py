"""Start a network from what an earlier one has learnt."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from emplite.model.features import FIRST_WORD_ID, UNKNOWN
from emplite_training.errors import TrainingError
from emplite_training.recipe import Recipe
from emplite_training.student.layers import WordEmbedding
from emplite_training.student.network import Network

_PROJECTION_STEPS = 800
_PROJECTION_BATCH = 512
_RESIZABLE = ("dense.", "context.", "output.", "join_head.", "editor_head.")


class StoredNetwork(NamedTuple):
    """What a bundle holds, in a form that can be trained further."""

    network: Network
    vocabulary: list[str]
    recipe: Recipe


def warm_start(network: Network, vocabulary: Sequence[str], stored: StoredNetwork) -> None:
    """Copy every layer that both have. The vocabulary and the last layers' sizes may differ."""
    earlier = stored.network
    weights = dict(earlier.named_parameters())
    for name, parameter in network.named_parameters():
        if name.startswith("words.") or name not in weights:
            continue
        if parameter.shape != weights[name].shape and not name.startswith(_RESIZABLE):
            raise TrainingError(
                f"fit.start_from: the layer {name} has the shape {tuple(weights[name].shape)} in "
                f"the bundle, and {tuple(parameter.shape)} in the recipe"
            )
        shared = tuple(map(slice, map(min, parameter.shape, weights[name].shape)))
        parameter.data[shared] = weights[name].data[shared]

    if network.settings.word_size != earlier.settings.word_size:
        raise TrainingError(
            f"fit.start_from needs network.word_size = {earlier.settings.word_size}"
        )
    if not network.words or not earlier.words:
        raise TrainingError("fit.start_from cannot be used with network.encoder")
    ids = {word: number for number, word in enumerate(stored.vocabulary, FIRST_WORD_ID)}
    pairs = [(special, special) for special in range(FIRST_WORD_ID)]
    pairs += [(new, ids[word]) for new, word in enumerate(vocabulary, FIRST_WORD_ID) if word in ids]
    new_ids, earlier_ids = torch.tensor(pairs).T
    # With no projection to guess from, a new word starts as the unknown word that it was.
    if not network.words.projection:
        network.words.table.weight.data[:] = earlier.words.table.weight[UNKNOWN]
    _set_vectors(network.words, new_ids, earlier.words(earlier_ids).detach())


def _set_vectors(words: WordEmbedding, ids: torch.Tensor, vectors: torch.Tensor) -> None:
    """Fit the projection to the known words first, so that it gives new words a good guess."""
    if words.projection:
        optimizer = torch.optim.Adam(words.projection.parameters(), lr=1e-3)
        for chosen in torch.randint(len(ids), (_PROJECTION_STEPS, _PROJECTION_BATCH)):
            error = words.projection(words.source[ids[chosen]]) - vectors[chosen]
            error.square().mean().backward()
            optimizer.step()
            optimizer.zero_grad()
    words.table.weight.data[ids] += vectors - words(ids).detach()
