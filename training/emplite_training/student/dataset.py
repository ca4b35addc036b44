"""Texts as flat arrays, built by the service's own feature code, and their batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from emplite.model.features import NO_CASE, PADDING, UNKNOWN, Featurizer, network_inputs
from emplite.model.tagger import Tagger
from emplite_training.batching import batches_by_length
from emplite_training.data.labels import LabelledLine
from emplite_training.recipe import AugmentSettings, FitSettings

Batch = dict[str, torch.Tensor]

STATE_SIZE = 64
"""How many numbers stand for a teacher's hidden state."""

_CHUNK_TEXTS = 4096


class BatchPlan(NamedTuple):
    """The texts of one batch, as stretches of `Examples.token_order`."""

    starts: NDArray[np.int64]
    lengths: NDArray[np.int64]


@dataclass
class Examples:
    columns: dict[str, NDArray[Any]]
    """Arrays with a row for each token: the network's inputs, and perhaps its targets."""
    lengths: NDArray[np.int64]
    repeats: NDArray[np.float32]
    """How often each text is seen in an epoch. A fraction is a chance of one more time."""

    @classmethod
    def encode(cls, texts: Sequence[Sequence[str]], featurizer: Featurizer, tagger: Tagger) -> Self:
        chunks = []
        for start in range(0, len(texts), _CHUNK_TEXTS):
            some = texts[start : start + _CHUNK_TEXTS]
            described = [featurizer.describe(text) for text in some]
            tags = tagger.tag([[token.key for token in text] for text in described])
            inputs = network_inputs(described, tags)
            lengths = inputs.pop("lengths").astype(np.int64)
            present = inputs["word_ids"] != PADDING
            columns: dict[str, NDArray[Any]] = {
                name: ids[present].astype(np.int32 if name == "word_ids" else np.uint8)
                for name, ids in inputs.items()
            }
            columns["is_word"] = np.array([any(map(str.isalnum, t)) for t in chain(*some)])
            chunks.append(cls(columns, lengths, np.ones(len(lengths), np.float32)))
        return cls.concatenate(chunks)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """A column that only some parts have is zero in the others."""
        samples = {name: values[:0] for part in parts for name, values in part.columns.items()}

        def column(part: Self, name: str) -> NDArray[Any]:
            shape = part.lengths.sum(), *samples[name].shape[1:]
            return part.columns.get(name, np.zeros(shape, samples[name].dtype))

        return cls(
            {name: np.concatenate([column(part, name) for part in parts]) for name in samples},
            np.concatenate([part.lengths for part in parts]),
            np.concatenate([part.repeats for part in parts]),
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            arrays = dict(saved)
        return cls(lengths=arrays.pop("lengths"), repeats=arrays.pop("repeats"), columns=arrays)

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = self.columns | {"lengths": self.lengths, "repeats": self.repeats}
        np.savez(path, **arrays)

    def with_labels(self, lines: Sequence[LabelledLine], *, repeats: ArrayLike = 1) -> Self:
        """`lines` are these texts' labels. `repeats` is one number, or one for each text."""
        labels: dict[str, NDArray[Any]] = {
            "targets": np.fromiter(chain(*(line.emphasis for line in lines)), np.float32),
            "joins": np.fromiter(chain(*(line.joins for line in lines)), np.float16),
        }
        times = np.full(len(self.lengths), repeats, np.float32)
        return replace(self, columns=self.columns | labels, repeats=times)

    def in_order(self, batch_texts: int = 128) -> Iterator[Batch]:
        starts = self.lengths.cumsum() - self.lengths
        for at in range(0, len(starts), batch_texts):
            chosen = slice(at, at + batch_texts)
            yield self.batch(BatchPlan(starts[chosen], self.lengths[chosen]))

    def plan_epoch(
        self, fit: FitSettings, augment: AugmentSettings, rng: np.random.Generator
    ) -> list[BatchPlan]:
        """Shuffled batches, in which some texts have lost their punctuation."""
        count = len(self.lengths)
        starts = self.lengths.cumsum() - self.lengths
        words = np.add.reduceat(self.columns["is_word"], starts, dtype=np.int32)
        stripped = rng.random(count) < augment.strip_punctuation
        starts = np.where(stripped, self.lengths.sum() + words.cumsum() - words, starts)
        lengths = np.where(stripped, words, self.lengths)
        times = (self.repeats + rng.random(count)).astype(np.int64)
        texts = np.repeat(np.arange(count), times * (lengths > 0))
        if fit.batch_tokens:
            groups = batches_by_length(lengths[texts], fit.batch_tokens, rng, exact=True)
        else:
            cuts = range(fit.batch_texts, len(texts), fit.batch_texts)
            groups = np.split(rng.permutation(len(texts)), cuts)
        return [BatchPlan(starts[texts[group]], lengths[texts[group]]) for group in groups]

    @cached_property
    def token_order(self) -> NDArray[np.int32]:
        """Rows of `columns`: every text whole, and then every text without its punctuation."""
        rows = np.arange(self.lengths.sum(), dtype=np.int32)
        return np.concatenate([rows, rows[self.columns["is_word"]]])

    def batch(self, plan: BatchPlan) -> Batch:
        steps = np.arange(plan.lengths.max())
        present = steps < plan.lengths[:, None]
        rows = self.token_order[np.where(present, plan.starts[:, None] + steps, 0)]
        arrays = {name: values[rows] for name, values in self.columns.items() if name != "is_word"}
        arrays["word_ids"][~present] = PADDING
        if "joins" in arrays:
            # Where punctuation was taken out, the words are as weakly joined as they were to it.
            joins_to_next = self.columns["joins"][rows[:, 1:] - 1]
            arrays["joins"][:, :-1] = np.minimum(arrays["joins"][:, :-1], joins_to_next)
        tensors = {name: torch.from_numpy(values) for name, values in arrays.items()}
        batch = {
            name: t.float() if t.is_floating_point() else t.int() for name, t in tensors.items()
        }
        return batch | {"lengths": torch.from_numpy(plan.lengths)}


def hide_features(batch: Batch, augment: AugmentSettings) -> Batch:
    """Teach the network to do without letter case, without tags and with unknown words."""
    words = batch["word_ids"]
    batch["case_ids"].masked_fill_(torch.rand(len(words), 1) < augment.hide_case, NO_CASE)
    batch["tag_ids"].masked_fill_(torch.rand(len(words), 1) < augment.hide_tags, PADDING)
    # Ids rise with rarity, and the words that a user's text lacks are rare ones.
    chance = augment.hide_words * (words / words.max()).sqrt()
    words.masked_fill_(torch.rand(words.shape) < chance, UNKNOWN)
    return batch
