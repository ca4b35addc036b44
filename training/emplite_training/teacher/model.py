"""A teacher: a pretrained encoder with an output for emphasis, and perhaps one for joins."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import torch
from torch import Tensor, nn

from emplite_training.data.labels import UNKNOWN_JOIN
from emplite_training.device import DEVICE
from emplite_training.recipe import TeacherSettings
from emplite_training.student.layers import JoinHead
from emplite_training.teacher.encoder import Encoder, Tokens

_JOIN_SIZE = 128


class Prediction(NamedTuple):
    """Each has a row for each token, with the texts end to end."""

    emphasis: Tensor
    joins: Tensor
    states: Tensor


class Teacher(nn.Module):
    def __init__(self, settings: TeacherSettings) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = Encoder(settings.encoder)
        # Runs start from the same heads, or the mean of their weights would be meaningless.
        torch.manual_seed(0)
        self.head = nn.Linear(self.encoder.width, 1)
        nn.init.constant_(self.head.bias, -1.0)
        self.join_head = JoinHead(self.encoder.width, _JOIN_SIZE) if settings.join_weight else None
        self.to(DEVICE)

    def forward(self, texts: Sequence[Tokens]) -> tuple[Tensor, Tensor | None]:
        """The logits of emphasis and of joins, with a row for each text."""
        return self._logits(self.encoder(texts)[0])

    @torch.inference_mode()
    def predict(self, texts: Sequence[Tokens]) -> Prediction:
        _, last, upper = zip(*sorted(self.encoder.encode(texts), key=itemgetter(0)), strict=True)
        logits, join_logits = self._logits(torch.cat(last)[None])
        if join_logits is None:
            join_logits = torch.full_like(logits, UNKNOWN_JOIN)
        return Prediction(logits[0].sigmoid(), join_logits[0].sigmoid(), torch.cat(upper))

    def _logits(self, states: Tensor) -> tuple[Tensor, Tensor | None]:
        with torch.autocast(DEVICE.type, enabled=False):
            states = states.float()
            return self.head(states).squeeze(-1), self.join_head(states) if self.join_head else None
