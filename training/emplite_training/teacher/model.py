"""Fine-tune a pretrained encoder on people's labels."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from emplite_training.batching import batches_by_length
from emplite_training.cache import Cache, digest
from emplite_training.data.corpus import LabelledText
from emplite_training.data.splits import Splits
from emplite_training.device import DEVICE
from emplite_training.evaluation import match
from emplite_training.precision import lower_for_inference, mixed_precision
from emplite_training.recipe import ObjectiveSettings, TeacherSettings
from emplite_training.student.objectives import Objective
from emplite_training.teacher.encoder import Encoder, Tokens
from emplite_training.teacher.tuning import Tuning

_HEAD_RATE = 1e-3
_SAMPLE_TEXTS = 64


class Teacher(nn.Module):
    def __init__(self, settings: TeacherSettings) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = Encoder(settings.encoder)
        # Runs start from the same head, or the mean of their weights would be meaningless.
        torch.manual_seed(0)
        self.head = nn.Linear(self.encoder.width, 1)
        nn.init.constant_(self.head.bias, -1.0)
        self.to(DEVICE)

    def forward(self, texts: Sequence[Tokens]) -> Tensor:
        return self._logits(self.encoder(texts)[0])

    def _logits(self, states: Tensor) -> Tensor:
        with torch.autocast(DEVICE.type, enabled=False):
            logits: Tensor = self.head(states.float())
        return logits.squeeze(-1)

    @torch.inference_mode()
    def predict(self, texts: Sequence[Tokens]) -> tuple[list[Tensor], list[Tensor]]:
        """Each text's token probabilities and hidden states."""
        if not texts:
            return [], []
        _, last, upper = zip(*sorted(self.encoder.encode(texts), key=itemgetter(0)), strict=True)
        scores = self._logits(torch.cat(last)).sigmoid()
        return list(torch.split(scores, list(map(len, texts)))), list(upper)


def teacher_key(settings: TeacherSettings, splits: Splits) -> str:
    groups = (splits.train, splits.slides)
    labels = [[(text.tokens, text.token_probabilities) for text in group] for group in groups]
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
    if settings.low_precision:
        sample = [text.tokens for text in splits.train[:: len(splits.train) // _SAMPLE_TEXTS + 1]]
        lower_for_inference(teacher.encoder, partial(teacher.predict, sample))
    return teacher.eval()


def _score(teacher: Teacher, texts: Sequence[LabelledText]) -> float:
    rows, _ = teacher.predict([text.tokens for text in texts])
    predicted = [text.item_scores(row.tolist()) for text, row in zip(texts, rows, strict=True)]
    return match.score([text.probabilities for text in texts], predicted)


def _fine_tune(settings: TeacherSettings, splits: Splits, path: Path) -> None:
    teacher = Teacher(settings)
    objective = Objective(ObjectiveSettings(ranking_weight=settings.ranking_weight))

    def loss(batch: list[LabelledText]) -> Tensor:
        labels = [torch.tensor(text.token_probabilities) for text in batch]
        targets = pad_sequence(labels, batch_first=True, padding_value=-1).to(DEVICE)
        with mixed_precision(settings.low_precision):
            logits = teacher([text.tokens for text in batch])
        return objective.loss(logits[..., None], targets, targets >= 0)

    def progress() -> str:
        with mixed_precision(settings.low_precision):
            return f"held-out score {_score(teacher, splits.holdout):.4f}"

    groups, epochs = _parameter_groups(teacher), _plan_epochs(teacher, splits)
    Tuning("teacher", teacher, groups, epochs, loss, progress, settings.seeds[0]).run(path)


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
    by_rate = defaultdict(list, {_HEAD_RATE: list(teacher.head.parameters())})
    for name, parameter in teacher.encoder.named_parameters():
        layer = re.search(r"\.layers?\.(\d+)\.", name)
        if layer and int(layer[1]) >= settings.frozen_layers:
            rate = settings.learning_rate * settings.layer_decay ** (depth - 1 - int(layer[1]))
            by_rate[rate].append(parameter)
        else:
            parameter.requires_grad_(False)
    return [{"params": parameters, "lr": rate} for rate, parameters in by_rate.items()]
