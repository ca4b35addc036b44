"""Build a recipe's network, and train it unless the cache has its weights."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from emplite_training.cache import Cache, digest
from emplite_training.recipe import Recipe
from emplite_training.student.dataset import Examples
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective
from emplite_training.student.trainer import Trainer
from emplite_training.student.validation import Validation
from emplite_training.student.warm_start import StoredNetwork, warm_start


def fitted_network(
    recipe: Recipe,
    *,
    vocabulary: Sequence[str],
    examples: Examples,
    validation: Validation,
    word_start: Tensor | None,
    earlier: StoredNetwork | None,
    cache: Cache,
) -> Network:
    torch.manual_seed(recipe.fit.seed)
    vectors = examples.columns.get("vectors")
    words = len(vocabulary) if vectors is None else vectors.shape[1]
    network = Network(recipe.network, Objective(recipe.objective).outputs, words, word_start)
    key = digest(
        recipe.model_dump(include={"network", "objective", "augment", "fit"}),
        vocabulary,
        [examples.lengths, examples.repeats, examples.final_repeats],
        [*examples.columns.values(), word_start],
        [text.probabilities for text in validation.holdout],
        earlier and [earlier.vocabulary, *earlier.network.state_dict().values()],
    )
    checkpoint = cache.folder / f"network-{key}.checkpoint"

    def train(path: Path) -> None:
        if earlier and not checkpoint.exists():
            warm_start(network, vocabulary, earlier)
        torch.save(Trainer(recipe, network, examples, validation, checkpoint).fit(), path)

    weights = cache.get(f"network-{key}.pt", train)
    checkpoint.unlink(missing_ok=True)
    network.load_state_dict(torch.load(weights, weights_only=True))
    return network.cpu().eval()
