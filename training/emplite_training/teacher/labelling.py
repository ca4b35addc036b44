"""Have teachers label texts, in cached shards that an interrupted run does not lose."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from emplite_training.cache import Cache, digest
from emplite_training.data.splits import Splits
from emplite_training.device import DEVICE
from emplite_training.recipe import TeacherSettings
from emplite_training.teacher.encoder import Tokens
from emplite_training.teacher.model import Teacher, load_teacher, teacher_key

STATE_SIZE = 64
_SHARD_TEXTS = 2000
_PROJECTION_TEXTS = 600


class Labeller:
    """The mean of several teachers' probabilities, and the first teacher's hidden states."""

    def __init__(self, settings: Sequence[TeacherSettings], splits: Splits, cache: Cache) -> None:
        self._settings, self._splits, self._cache = settings, splits, cache
        self.key = digest([teacher_key(teacher, splits) for teacher in settings])

    @cached_property
    def teachers(self) -> list[Teacher]:
        return [load_teacher(settings, self._splits, self._cache) for settings in self._settings]

    def label(self, texts: Sequence[Tokens]) -> tuple[NDArray[np.float32], NDArray[np.float16]]:
        """One probability and one row of states for each token, with the texts end to end."""
        shards = [texts[at : at + _SHARD_TEXTS] for at in range(0, len(texts), _SHARD_TEXTS)]
        jobs = [
            (f"labels-{digest(self.key, shard)}.npy", partial(self._write_shard, shard))
            for shard in shards
        ]
        for job in tqdm(jobs, desc="labelling", unit="shard", disable=None, leave=False):
            with suppress(TimeoutError):  # a second run of the same recipe shares the work
                self._cache.get(*job, wait=False)
        empty = np.empty((0, 1 + STATE_SIZE), np.float16)
        table = np.concatenate([empty, *(np.load(self._cache.get(*job)) for job in jobs)])
        return table[:, 0].astype(np.float32), table[:, 1:]

    def probabilities(self, texts: Sequence[Tokens]) -> list[list[float]]:
        ends = np.cumsum([len(text) for text in texts])
        return [row.tolist() for row in np.split(self.label(texts)[0], ends)[:-1]]

    def _write_shard(self, texts: Sequence[Tokens], path: Path) -> None:
        outputs = [teacher.predict(texts) for teacher in self.teachers]
        probabilities = torch.stack([torch.cat(scores) for scores, _ in outputs]).mean(0)
        saved = self._cache.get(f"projection-{self.key}.pt", self._write_projection)
        projection = torch.load(saved, DEVICE, weights_only=True)
        states = (torch.cat(outputs[0][1]) - projection["mean"]) @ projection["axes"]
        np.save(path, torch.column_stack([probabilities, states]).half().cpu().numpy())

    def _write_projection(self, path: Path) -> None:
        """Find the main axes of the states: all 768 would not fit in memory for a large pool."""
        texts = self._splits.train + self._splits.slides[: len(self._splits.train) // 4]
        sample = [text.tokens for text in texts[:: max(1, len(texts) // _PROJECTION_TEXTS)]]
        states = torch.cat(self.teachers[0].predict(sample)[1]).cpu()
        mean = states.mean(0)
        _, spread, axes = torch.linalg.svd(states - mean, full_matrices=False)
        # Half-way whitening: the strongest axes lead without drowning the others.
        axes = axes[:STATE_SIZE].T / spread[:STATE_SIZE].clamp(min=1e-3).sqrt()
        axes = axes / ((states - mean) @ axes).std()
        axes = torch.nn.functional.pad(axes, (0, STATE_SIZE - axes.shape[1]))
        torch.save({"mean": mean, "axes": axes}, path)
