"""Fine-tune a pretrained encoder on people's labels."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from emplite_training.batching import batches_by_length
from emplite_training.cache import Cache, digest
from emplite_training.data.corpus import LabelledText
from emplite_training.data.splits import Splits
from emplite_training.device import DEVICE, has_bfloat16, mixed_precision
from emplite_training.evaluation import match
from emplite_training.recipe import ObjectiveSettings, TeacherSettings
from emplite_training.student.objectives import Objective, join_loss
from emplite_training.teacher.model import Teacher
from emplite_training.teacher.tuning import Tuning

_HEAD_RATE = 1e-3


def teacher_key(settings: TeacherSettings, splits: Splits) -> str:
    groups = (splits.train, splits.slides)
    labels = [[tuple(text.line) for text in group] for group in groups]
    return digest(settings.model_dump(), labels)


def fine_tuned_run(settings: TeacherSettings, seed: int, splits: Splits, cache: Cache) -> Path:
    single = settings.model_copy(update={"seeds": [seed]})
    name = f"teacher-{teacher_key(single, splits)}.pt"
    return cache.get(name, partial(_fine_tune, single, splits))


def load_teacher(settings: TeacherSettings, splits: Splits, cache: Cache) -> Teacher:
    """Average the weights of one run for each seed: an ensemble at the cost of one model."""
    paths = [fine_tuned_run(settings, seed, splits, cache) for seed in settings.seeds]
    runs = [torch.load(path, weights_only=True, mmap=True) for path in paths]
    teacher = Teacher(settings)
    mean = {name: sum(run[name] for run in runs) / len(runs) for name in runs[0]}
    teacher.load_state_dict(mean, strict=False)
    if settings.low_precision and has_bfloat16():
        teacher.encoder.bfloat16()
    return teacher.eval()


def _score(teacher: Teacher, texts: Sequence[LabelledText]) -> float:
    emphasis = teacher.predict([text.tokens for text in texts]).emphasis
    rows = torch.split(emphasis, [len(text.tokens) for text in texts])
    return match.token_score(texts, [row.tolist() for row in rows])


def _fine_tune(settings: TeacherSettings, splits: Splits, path: Path) -> None:
    teacher = Teacher(settings)
    objective = Objective(ObjectiveSettings(ranking_weight=settings.ranking_weight))

    def loss(batch: list[LabelledText]) -> Tensor:
        targets = _padded([text.line.emphasis for text in batch])
        present = targets >= 0
        with mixed_precision(settings.low_precision):
            logits, join_logits = teacher([text.tokens for text in batch])
        value = objective.loss(logits[..., None], targets, present)
        if join_logits is not None:
            joins = _padded([text.line.joins for text in batch])
            value = value + settings.join_weight * join_loss(join_logits, joins, targets, present)
        return value

    def progress() -> str:
        with mixed_precision(settings.low_precision):
            return f"held-out score {_score(teacher, splits.holdout):.4f}"

    groups, epochs = _parameter_groups(teacher), _plan_epochs(teacher, splits)
    Tuning("teacher", teacher, groups, epochs, loss, progress, settings.seeds[0]).run(path)


def _padded(rows: Sequence[Sequence[float]]) -> Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=-1).to(DEVICE)


def _plan_epochs(teacher: Teacher, splits: Splits) -> list[list[list[LabelledText]]]:
    """Every epoch has all the short texts; the more numerous slide lines are seen once in all."""
    settings = teacher.settings
    rng = np.random.default_rng(settings.seeds[0])
    epochs = []
    for share in np.array_split(rng.permutation(len(splits.slides)), settings.epochs):
        texts = splits.train + [splits.slides[index] for index in share]
        lengths = [teacher.encoder.length(text.tokens) for text in texts]
        batches = batches_by_length(lengths, settings.batch_tokens, rng)
        epochs.append([[texts[index] for index in batch] for batch in batches])
    return epochs


def _parameter_groups(teacher: Teacher) -> list[dict[str, Any]]:
    """Freeze the embeddings and the lowest layers, and tune the rest slower the lower they lie."""
    settings = teacher.settings
    depth = teacher.encoder.transformer.config.num_hidden_layers
    heads = [value for name, value in teacher.named_parameters() if not name.startswith("encoder.")]
    by_rate = defaultdict(list, {_HEAD_RATE: heads})
    for name, parameter in teacher.encoder.named_parameters():
        layer = re.search(r"\.layers?\.(\d+)\.", name)
        if layer and int(layer[1]) >= settings.frozen_layers:
            rate = settings.learning_rate * settings.layer_decay ** (depth - 1 - int(layer[1]))
            by_rate[rate].append(parameter)
        else:
            parameter.requires_grad_(False)
    return [{"params": parameters, "lr": rate} for rate, parameters in by_rate.items()]
