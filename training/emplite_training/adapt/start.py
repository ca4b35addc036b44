"""The model that adapting starts from: its network, made ready to learn, and its old answers."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from itertools import chain
from pathlib import Path
from unicodedata import category

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import nn

from emplite.model.bundle import MODEL_FILE, Bundle, load_bundle
from emplite.model.features import FIRST_WORD_ID, PADDING, UNKNOWN, Featurizer, token_key
from emplite_training.export.folder import MAX_BYTES
from emplite_training.export.graph import build_model
from emplite_training.export.stored import load_weights
from emplite_training.recipe import NetworkSettings, ObjectiveSettings
from emplite_training.recipe_reading import stored_recipe
from emplite_training.student.dataset import Examples
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective
from emplite_training.student.tagger import stored_tagger

Lines = Sequence[Sequence[str]]

_MOST_NEW_WORDS = 300
_JOIN_SIZE = 24
_NO_DROPOUT = {"dropout": 0, "recurrent_dropout": 0}
_ROOM_FOR_MANIFEST_AND_CARD = 12_000


class Start:
    def __init__(self, folder: Path, examples: Lines) -> None:
        self.bundle = load_bundle(folder)
        self.packed_tagger = stored_tagger(folder)
        recipe, known = stored_recipe(self.bundle.manifest, folder), self.bundle.runtime.vocabulary
        self._network = _read_network(folder, recipe.network, len(known))
        self._score_range = Objective(recipe.objective).score_range
        self.settings = self._network.settings
        # Where the bundle has no joins, the new output learns the shipped model's.
        self._join_source = self.bundle if recipe.network.join_size else load_bundle()

        self.new_words = _new_words(examples, known=set(known))
        assert self._network.words
        table = self._network.words.table.weight.detach()
        # A new word is like an unknown one, but far enough from it to be told apart.
        rows = table[UNKNOWN] + torch.randn(len(self.new_words), table.shape[1]) * table.std()
        # New words go first, because the last ones make room when there is too little.
        vectors = torch.cat([table[:FIRST_WORD_ID], rows, table[FIRST_WORD_ID:]])
        self._set_words(self.new_words + known, vectors)
        size = len(self.export(self._network)) + len(self.packed_tagger)
        if (excess := size + _ROOM_FOR_MANIFEST_AND_CARD - MAX_BYTES) > 0:
            dropped = excess // table.shape[1] + 1  # a word takes a byte for each number, and more
            self._set_words(self.vocabulary[:-dropped], vectors[:-dropped])

    def new_network(self) -> Network:
        """A copy to train."""
        return deepcopy(self._network)

    def export(self, network: Network) -> bytes:
        """The ONNX file. It gives probabilities, even where the old one gave ordinal scores."""
        return build_model(network, Objective(ObjectiveSettings()), self.vocabulary)

    @torch.no_grad()
    def read(self, lines: Lines) -> Examples:
        """The lines' inputs, with the old model's `targets`, `joins` and inner `states`."""
        encoded = Examples.encode(lines, self._featurizer, self.bundle.tagger)
        targets, joins = _answers(self.bundle, lines)
        low, high = self._score_range  # ordinal scores lie too close together to be learnt well
        targets = ((targets - low) / (high - low)).clip(0, 1)
        if self._join_source is not self.bundle:
            _, joins = _answers(self._join_source, lines)
        states = [self._network(b).states[b["word_ids"] != PADDING] for b in encoded.in_order(32)]
        is_sign = np.array([token == "%" or category(token[0]) == "Sc" for token in chain(*lines)])
        encoded.columns |= {
            "targets": targets,
            "joins": joins,
            "states": torch.cat(states).numpy(),
            "is_sign": is_sign,
            "is_word": encoded.columns["is_word"] | is_sign,
        }
        return encoded

    def _set_words(self, vocabulary: list[str], vectors: torch.Tensor) -> None:
        """Vectors are not trained, so that what is learnt of a word holds for those near it."""
        assert self._network.words
        self.vocabulary, self.vectors = vocabulary, vectors
        self._featurizer = Featurizer(vocabulary)
        self._network.words.table.weight = nn.Parameter(vectors, requires_grad=False)


def _read_network(folder: Path, settings: NetworkSettings, words: int) -> Network:
    """The bundle's network, with one logit and a join for each token."""
    stored = Network(settings, 1, words)
    load_weights(stored, onnx.load(folder / MODEL_FILE))
    changes = {"join_size": settings.join_size or _JOIN_SIZE, "word_start": "random"}
    network = Network(settings.model_copy(update=changes | _NO_DROPOUT), 1, words)
    network.load_state_dict(stored.state_dict(), strict=False)
    return network.eval()


def _new_words(examples: Lines, *, known: set[str]) -> list[str]:
    """A word that stands in only one example stays unknown, and so teaches about all such words."""
    counts = Counter(key for tokens in examples for key in dict.fromkeys(map(token_key, tokens)))
    repeated = [key for key, count in counts.most_common() if count > 1 and key not in known]
    return repeated[:_MOST_NEW_WORDS]


def _answers(bundle: Bundle, lines: Lines) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Each token's probability and join, as the service gets them."""
    described = [bundle.featurizer.describe(tokens) for tokens in lines]
    tags = bundle.tagger.tag([[token.key for token in line] for line in described])
    probabilities, joins = zip(*bundle.runtime.score(described, tags), strict=True)
    flat_joins = np.fromiter(chain(*joins), np.float32)
    return np.fromiter(chain(*probabilities), np.float32), flat_joins.clip(min=0)
