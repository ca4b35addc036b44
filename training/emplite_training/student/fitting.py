"""Build a recipe's network, and train it unless the cache has its weights."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from emplite_training.cache import Cache, digest
from emplite_training.recipe import Recipe
from emplite_training.student.dataset import Examples
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective
from emplite_training.student.trainer import Trainer, kept_weights
from emplite_training.student.validation import Validation
from emplite_training.student.warm_start import StoredNetwork, warm_start


def fitted_network(
    recipe: Recipe,
    *,
    vocabulary: Sequence[str],
    examples: Callable[[int], Examples],
    validation: Validation,
    word_start: Tensor | None,
    earlier: StoredNetwork | None,
    cache: Cache,
) -> Network:
    """`examples` gives an epoch's. Each run of epochs that see the same ones is cached apart."""
    fit = recipe.fit
    torch.manual_seed(fit.seed)
    vectors = validation.encoded.columns.get("vectors")
    words = len(vocabulary) if vectors is None else vectors.shape[1]
    network = Network(recipe.network, Objective(recipe.objective).outputs, words, word_start)
    key = digest(
        recipe.model_dump(include={"network", "objective", "augment", "fit"}),
        [vocabulary, word_start],
        [text.probabilities for text in validation.holdout],
        earlier and [earlier.vocabulary, *earlier.network.state_dict().values()],
    )

    def train(seen: Examples, last_epoch: int, before: Path | None, path: Path) -> None:
        checkpoint = path.with_suffix(".checkpoint")
        if not checkpoint.exists():
            if before:
                shutil.copy(before, checkpoint)
            elif earlier:
                warm_start(network, vocabulary, earlier)
        Trainer(recipe, network, seen, validation, checkpoint).fit(last_epoch)
        checkpoint.replace(path)

    state = None
    later = {0, fit.final_epochs, int(bool(recipe.data.closing_marked))}
    for last_epoch in sorted(fit.epochs - count for count in later if count < fit.epochs):
        seen = examples(last_epoch)
        key = digest(key, seen.lengths, seen.repeats, *seen.columns.values())
        state = cache.get(f"network-{key}.pt", partial(train, seen, last_epoch, state))
    assert state
    network.load_state_dict(kept_weights(state))
    return network.cpu().eval()
