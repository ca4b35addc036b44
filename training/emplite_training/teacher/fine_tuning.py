"""Fine-tune a pretrained encoder on people's labels and the editor's marks."""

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
from emplite_training.data.labels import LabelledLine
from emplite_training.data.splits import Splits
from emplite_training.device import DEVICE, has_bfloat16, mixed_precision
from emplite_training.evaluation import match
from emplite_training.evaluation.marks import top_token_is_bold
from emplite_training.recipe import ObjectiveSettings, TeacherSettings
from emplite_training.student.objectives import Objective, join_loss
from emplite_training.teacher.encoder import Tokens
from emplite_training.teacher.model import EDITOR, READERS, Teacher
from emplite_training.teacher.tuning import Tuning

_HEAD_RATE = 1e-3

_Lesson = tuple[int, LabelledLine]
"""A head, and a line for it to learn."""


def teacher_key(settings: TeacherSettings, splits: Splits) -> str:
    groups = (splits.train, splits.slides, splits.marked)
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
    if has_bfloat16():
        teacher.encoder.bfloat16()
    return teacher.eval()


def _scores(teacher: Teacher, texts: Sequence[Tokens], head: int) -> list[list[float]]:
    rows = torch.split(teacher.predict(texts).emphasis[:, head], list(map(len, texts)))
    return [row.tolist() for row in rows]


def _fine_tune(settings: TeacherSettings, splits: Splits, path: Path) -> None:
    teacher = Teacher(settings)
    objective = Objective(ObjectiveSettings(ranking_weight=settings.ranking_weight))

    def loss(batch: list[_Lesson]) -> Tensor:
        heads, lines = zip(*batch, strict=True)
        targets = _padded([line.emphasis for line in lines])
        present = targets >= 0
        with mixed_precision():
            outputs = teacher([line.tokens for line in lines])
        logits, join_logits = (output[range(len(batch)), :, heads] for output in outputs)
        value = objective.loss(logits[..., None], targets, present)
        if settings.join_weight:
            joins = _padded([line.joins for line in lines])
            value = value + settings.join_weight * join_loss(join_logits, joins, targets, present)
        return value

    def progress() -> str:
        with mixed_precision():
            scores = _scores(teacher, [text.tokens for text in splits.holdout], READERS)
            report = f"held-out score {match.token_score(splits.holdout, scores):.4f}"
            if splits.marked:
                scores = _scores(teacher, [text.tokens for text in splits.marked_holdout], EDITOR)
                report += f", top word bold {top_token_is_bold(splits.marked_holdout, scores):.3f}"
        return report

    groups, epochs = _parameter_groups(teacher), _plan_epochs(teacher, splits)
    Tuning("teacher", teacher, groups, epochs, loss, progress, settings.seeds[0]).run(path)


def _padded(rows: Sequence[Sequence[float]]) -> Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=-1).to(DEVICE)


def _plan_epochs(teacher: Teacher, splits: Splits) -> list[list[list[_Lesson]]]:
    """Every epoch has all the short and marked texts; the slide lines are seen once in all."""
    settings = teacher.settings
    rng = np.random.default_rng(settings.seeds[0])
    slides = rng.permutation(len(splits.slides) if settings.slides else 0)
    epochs = []
    for share in np.array_split(slides, settings.epochs):
        texts = splits.train + [splits.slides[index] for index in share]
        lessons = [(READERS, text.line) for text in texts]
        lessons += [(EDITOR, text.line) for text in splits.marked]
        lengths = [teacher.encoder.length(line.tokens) for _, line in lessons]
        batches = batches_by_length(lengths, settings.batch_tokens, rng)
        epochs.append([[lessons[index] for index in batch] for batch in batches])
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
