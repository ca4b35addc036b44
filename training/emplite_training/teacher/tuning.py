"""The loop that fine-tunes a pretrained transformer, whether a teacher or the writer."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from emplite_training.files import replacing

log = logging.getLogger(__name__)

_WARM_UP_SHARE = 0.1
# A checkpoint is gigabytes, and on a GPU takes longer to write than an epoch takes to run.
_SECONDS_WORTH_SAVING = 60

_Batch = TypeVar("_Batch")


@dataclass
class Tuning(Generic[_Batch]):
    title: str
    model: nn.Module
    parameter_groups: list[dict[str, Any]]
    epochs: Sequence[Sequence[_Batch]]
    loss: Callable[[_Batch], Tensor]
    describe_progress: Callable[[], str]
    seed: int

    def run(self, path: Path) -> None:
        """Train, from the checkpoint beside `path` if there is one, and save the tuned weights."""
        optimizer = torch.optim.AdamW(self.parameter_groups, weight_decay=0.01, fused=True)
        steps = sum(map(len, self.epochs))
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (steps * _WARM_UP_SHARE), 1 - step / steps)
        )
        parts: dict[str, Any] = {"model": self.model, "optimizer": optimizer, "schedule": schedule}
        checkpoint = path.with_suffix(".checkpoint")
        done = 0
        if checkpoint.exists():
            saved = torch.load(checkpoint, "cpu", weights_only=True)
            done = saved["epoch"]
            for name, part in parts.items():
                part.load_state_dict(saved[name])

        saved_at = time.monotonic()
        for epoch, batches in enumerate(self.epochs[done:], start=done + 1):
            title = f"{self.title} epoch {epoch} of {len(self.epochs)}"
            torch.manual_seed(self.seed * 1000 + epoch)
            self.model.train()
            for batch in tqdm(batches, title, disable=None, leave=False):
                torch.autograd.backward(self.loss(batch))
                nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
            self.model.eval()
            log.info("%s: %s", title, self.describe_progress())
            if epoch < len(self.epochs) and time.monotonic() - saved_at >= _SECONDS_WORTH_SAVING:
                with replacing(checkpoint) as partial:
                    states = {name: part.state_dict() for name, part in parts.items()}
                    torch.save({"epoch": epoch, **states}, partial)
                saved_at = time.monotonic()
        parameters = self.model.named_parameters()
        torch.save({name: p.data.cpu() for name, p in parameters if p.requires_grad}, path)
        checkpoint.unlink(missing_ok=True)
