"""Training texts as flat arrays, built by the service's own feature code, and their batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from emplite.model.features import NO_CASE, PADDING, UNKNOWN, Featurizer, network_inputs
from emplite.model.tagger import Tagger
from emplite_training.batching import batches_by_length
from emplite_training.device import DEVICE
from emplite_training.recipe import AugmentSettings, FitSettings

Batch = dict[str, torch.Tensor]

_CHUNK_TEXTS = 4096


@dataclass
class Examples:
    columns: dict[str, NDArray[Any]]
    """Arrays with one row a token: the network's inputs, `targets` and perhaps `states`."""
    lengths: NDArray[np.int64]
    repeats: NDArray[np.int64]

    @classmethod
    def encode(
        cls, texts: Sequence[Sequence[str]], featurizer: Featurizer, tagger: Tagger
    ) -> "Examples":
        chunks = []
        for start in range(0, len(texts), _CHUNK_TEXTS):
            described = [featurizer.describe(text) for text in texts[start : start + _CHUNK_TEXTS]]
            tags = tagger.tag([[token.key for token in text] for text in described])
            inputs = network_inputs(described, tags)
            del inputs["lengths"]
            present = inputs["word_ids"] != PADDING
            chunks.append({name: values[present] for name, values in inputs.items()})
        columns = {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}
        columns["is_word"] = np.array([any(map(str.isalnum, t)) for text in texts for t in text])
        lengths = np.array([len(text) for text in texts])
        return cls(columns, lengths, np.ones_like(lengths))

    def in_order(self, batch_texts: int = 128) -> Iterator[Batch]:
        starts = self.lengths.cumsum() - self.lengths
        positions = np.arange(self.lengths.sum())
        columns = {name: torch.from_numpy(values) for name, values in self.columns.items()}
        for at in range(0, len(starts), batch_texts):
            chosen = slice(at, at + batch_texts)
            yield _batch(columns, positions, starts[chosen], self.lengths[chosen])

    def epoch(
        self, fit: FitSettings, augment: AugmentSettings, rng: np.random.Generator
    ) -> tuple[int, Iterator[Batch]]:
        """The number of batches, and the batches: shuffled, with some features hidden."""
        owners = np.repeat(np.arange(len(self.lengths)), self.lengths)
        stripped = rng.random(len(self.lengths)) < augment.strip_punctuation
        positions = np.flatnonzero(self.columns["is_word"] | ~stripped[owners])
        lengths = np.bincount(owners[positions], minlength=len(self.lengths))
        starts = lengths.cumsum() - lengths
        texts = np.repeat(np.arange(len(lengths)), self.repeats * (lengths > 0))
        if fit.batch_tokens:
            groups = batches_by_length(lengths[texts], fit.batch_tokens, rng, exact=True)
        else:
            cuts = range(fit.batch_texts, len(texts), fit.batch_texts)
            groups = np.split(rng.permutation(len(texts)), cuts)
        columns = self._on_device
        batches = (_batch(columns, positions, starts[texts[g]], lengths[texts[g]]) for g in groups)
        return len(groups), (_hide_features(batch, augment) for batch in batches)

    @cached_property
    def _on_device(self) -> Batch:
        return {name: torch.from_numpy(values).to(DEVICE) for name, values in self.columns.items()}


def _batch(
    columns: Batch, positions: NDArray[Any], starts: NDArray[Any], lengths: NDArray[Any]
) -> Batch:
    """`lengths` stays on the CPU, where reading it does not make a GPU wait."""
    steps = np.arange(lengths.max())
    present = steps < lengths[:, None]
    device = columns["word_ids"].device
    rows = torch.from_numpy(positions[np.where(present, starts[:, None] + steps, 0)]).to(device)
    batch = {name: values[rows] for name, values in columns.items()}
    if not present.all():
        batch["word_ids"].masked_fill_(torch.from_numpy(~present).to(device), PADDING)
    return batch | {"lengths": torch.from_numpy(lengths)}


def _hide_features(batch: Batch, augment: AugmentSettings) -> Batch:
    """Teach the network to do without letter case, without tags and with unknown words."""
    words = batch["word_ids"]
    draw = partial(torch.rand, device=words.device)
    batch["case_ids"].masked_fill_(draw(len(words), 1) < augment.hide_case, NO_CASE)
    batch["tag_ids"].masked_fill_(draw(len(words), 1) < augment.hide_tags, PADDING)
    # Ids rise with rarity, and the words that a user's text lacks are rare ones.
    chance = augment.hide_words * (words / words.max()).sqrt()
    words.masked_fill_(draw(words.shape) < chance, UNKNOWN)
    return batch
