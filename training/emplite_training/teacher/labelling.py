"""Have teachers label texts, in cached shards that an interrupted run does not lose."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad
from tqdm import tqdm

from emplite_training.cache import Cache, digest
from emplite_training.data.labels import UNKNOWN_JOIN, LabelledLine
from emplite_training.data.splits import Splits
from emplite_training.device import DEVICE
from emplite_training.evaluation.marks import top_token_is_bold
from emplite_training.evaluation.match import token_score
from emplite_training.recipe import TeacherSettings
from emplite_training.student.dataset import STATE_SIZE
from emplite_training.teacher.encoder import Tokens
from emplite_training.teacher.fine_tuning import load_teacher, teacher_key
from emplite_training.teacher.model import EDITOR, HEADS, READERS, Teacher

_LABEL_COLUMNS = 2 * len(HEADS)  # emphasis, then joins
_SHARD_TEXTS = 2000
_PROJECTION_TEXTS = 600


class Shard(NamedTuple):
    lines: list[LabelledLine]
    states: NDArray[np.float16] | None
    """If asked for, the first teacher's hidden state for each token, with the texts end to end."""


class Labeller:
    """Labels texts with the mean of several teachers' outputs."""

    def __init__(self, settings: Sequence[TeacherSettings], splits: Splits, cache: Cache) -> None:
        self._settings, self._splits, self._cache = settings, splits, cache
        self._key = digest([teacher_key(teacher, splits) for teacher in settings])

    def label(self, texts: Sequence[Tokens], editor_share: float = 0) -> Iterator[LabelledLine]:
        return (line for shard in self.shards(texts, editor_share) for line in shard.lines)

    def shards(
        self, texts: Sequence[Tokens], editor_share: float = 0, *, with_states: bool = False
    ) -> Iterator[Shard]:
        """The texts' labels, blended from the two heads, in order and some thousands at a time."""
        groups = [texts[at : at + _SHARD_TEXTS] for at in range(0, len(texts), _SHARD_TEXTS)]
        jobs = [
            (
                f"labels-{digest(self._key, group, with_states)}.npy",
                partial(self._write_shard, group, with_states),
            )
            for group in groups
        ]
        for job in tqdm(jobs, desc="labelling", unit="shard", disable=None, leave=False):
            with suppress(TimeoutError):  # a second run of the same recipe shares the work
                self._cache.get(*job, wait=False)
        for group, job in zip(groups, jobs, strict=True):
            table = np.load(self._cache.get(*job))
            by_head = table[:, :_LABEL_COLUMNS].reshape(-1, 2, len(HEADS)).T
            blend = (1 - editor_share) * by_head[READERS] + editor_share * by_head[EDITOR]
            emphasis, joins = blend.tolist()
            bounds = pairwise(accumulate(map(len, group), initial=0))
            lines = [
                LabelledLine(tokens, emphasis[start:stop], [*joins[start : stop - 1], UNKNOWN_JOIN])
                for tokens, (start, stop) in zip(group, bounds, strict=True)
            ]
            yield Shard(lines, table[:, _LABEL_COLUMNS:] if with_states else None)

    def scores(self) -> dict[str, float]:
        """The teachers' score on each evaluation split."""
        splits = self._splits
        parts = {"dev": splits.dev, "holdout": splits.holdout, "slides": splits.slides_holdout}
        scores = {}
        for name, texts in parts.items():
            if texts:
                rows = [line.emphasis for line in self.label([text.tokens for text in texts])]
                scores[f"teacher_{name}"] = round(token_score(texts, rows), 4)
        if splits.marked:
            lines = self.label([text.tokens for text in splits.marked_holdout], editor_share=1)
            bold = top_token_is_bold(splits.marked_holdout, [line.emphasis for line in lines])
            scores["teacher_marked_top_word"] = round(bold, 4)
        return scores

    @cached_property
    def _teachers(self) -> list[Teacher]:
        return [load_teacher(settings, self._splits, self._cache) for settings in self._settings]

    def _write_shard(self, texts: Sequence[Tokens], with_states: bool, path: Path) -> None:
        predictions = [teacher.predict(texts) for teacher in self._teachers]
        columns = [
            torch.stack([prediction.emphasis for prediction in predictions]).mean(0),
            torch.stack([prediction.joins for prediction in predictions]).nanmean(0),
        ]
        if with_states:
            columns.append(self._narrowed(predictions[0].states))
        np.save(path, torch.column_stack(columns).half().cpu().numpy())

    def _narrowed(self, states: Tensor) -> Tensor:
        saved = self._cache.get(f"projection-{self._key}.pt", self._write_projection)
        projection: dict[str, Tensor] = torch.load(saved, DEVICE, weights_only=True)
        return (states - projection["mean"]) @ projection["axes"]

    def _write_projection(self, path: Path) -> None:
        """Find the main axes of the states: all 768 would not fit in memory for a large pool."""
        splits = self._splits
        texts = splits.train + splits.slides[: len(splits.train) // 4] + splits.marked
        sample = [text.tokens for text in texts[:: max(1, len(texts) // _PROJECTION_TEXTS)]]
        states = self._teachers[0].predict(sample).states.cpu()
        mean = states.mean(0)
        _, spread, axes = torch.linalg.svd(states - mean, full_matrices=False)
        # Half-way whitening: the strongest axes lead without drowning the others.
        axes = axes[:STATE_SIZE].T / spread[:STATE_SIZE].clamp(min=1e-3).sqrt()
        axes = axes / ((states - mean) @ axes).std()
        axes = pad(axes, (0, STATE_SIZE - axes.shape[1]))  # an encoder may be narrower
        torch.save({"mean": mean, "axes": axes}, path)
