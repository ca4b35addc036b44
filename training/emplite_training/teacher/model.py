"""A teacher: a pretrained encoder with a head for the readers' marks, and one for the editor's."""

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

READERS, EDITOR = HEADS = range(2)

_JOIN_SIZE = 128


class Prediction(NamedTuple):
    """Each has a row for each token, with the texts end to end."""

    emphasis: Tensor
    """A column for each head."""
    joins: Tensor
    """The same."""
    states: Tensor


class Teacher(nn.Module):
    def __init__(self, settings: TeacherSettings) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = Encoder(settings.encoder)
        # Runs start from the same heads, or the mean of their weights would be meaningless.
        torch.manual_seed(0)
        self.heads = nn.Linear(self.encoder.width, len(HEADS))
        nn.init.constant_(self.heads.bias, -1.0)
        self.join_heads = nn.ModuleList(
            JoinHead(self.encoder.width, _JOIN_SIZE) for _ in HEADS if settings.join_weight
        )
        self.to(DEVICE)

    def forward(self, texts: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        """The logits of emphasis and of joins, by text, token and head."""
        return self._logits(self.encoder(texts)[0])

    @torch.inference_mode()
    def predict(self, texts: Sequence[Tokens]) -> Prediction:
        _, last, upper = zip(*sorted(self.encoder.encode(texts), key=itemgetter(0)), strict=True)
        logits, join_logits = self._logits(torch.cat(last)[None])
        return Prediction(logits[0].sigmoid(), join_logits[0].sigmoid(), torch.cat(upper))

    def _logits(self, states: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast(DEVICE.type, enabled=False):
            logits = self.heads(states.float())
            if not self.join_heads:
                return logits, torch.full_like(logits, UNKNOWN_JOIN)
            return logits, torch.stack([head(states.float()) for head in self.join_heads], -1)
