"""The one training loop, for every network and objective."""

import logging
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from emplite.model.features import PADDING
from emplite_training.cache import replacing
from emplite_training.device import DEVICE, ON_GPU
from emplite_training.precision import mixed_precision
from emplite_training.recipe import FitSettings, Recipe
from emplite_training.student.dataset import Batch, Examples
from emplite_training.student.muon import Muon
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective

log = logging.getLogger(__name__)

_WARM_UP_SHARE = 0.02


@torch.inference_mode()
def predict(network: Network, objective: Objective, examples: Examples) -> list[list[float]]:
    network.eval()
    scores = []
    for batch in examples.in_order():
        rows = objective.scores(network(batch)[0]).tolist()
        scores += [row[:length] for row, length in zip(rows, batch["lengths"], strict=True)]
    return scores


class Trainer:
    def __init__(self, recipe: Recipe, network: Network) -> None:
        self._recipe, self._network = recipe, network
        self._objective = Objective(recipe.objective)
        self._trained = nn.ModuleDict({"network": network, "state_head": network.state_head()})
        self._averaged = deepcopy(network) if recipe.fit.average else network
        self._trained.to(DEVICE)
        self._averaged.to(DEVICE)
        self._optimizers = _optimizers(self._trained, recipe.fit)

    def fit(
        self, examples: Examples, held_out_score: Callable[[Network], float], checkpoint: Path
    ) -> dict[str, Tensor]:
        """Train, from the checkpoint if there is one, and return the weights to keep."""
        settings = self._recipe.fit
        parts: list[Any] = [self._trained, self._averaged, *self._optimizers]
        progress: dict[str, Any] = {"epoch": 0, "best_epoch": 0, "best_score": -1.0}
        if checkpoint.exists():
            progress, states = torch.load(checkpoint, "cpu", weights_only=True)
            for part, state in zip(parts, states, strict=True):
                part.load_state_dict(state)

        for epoch in range(progress["epoch"] + 1, settings.epochs + 1):
            if epoch - progress["best_epoch"] > (settings.patience or settings.epochs):
                break
            self._train_epoch(examples, epoch)
            candidate = deepcopy(self._averaged).cpu()
            score = held_out_score(candidate)
            log.info("epoch %d of %d: held-out score %.4f", epoch, settings.epochs, score)
            progress["epoch"] = epoch
            if settings.decay or score > progress["best_score"]:
                weights = candidate.state_dict()
                progress |= {"best_epoch": epoch, "best_score": score, "weights": weights}
            with replacing(checkpoint) as partial:
                torch.save((progress, [part.state_dict() for part in parts]), partial)
        return dict(progress["weights"])

    def _train_epoch(self, examples: Examples, epoch: int) -> None:
        settings = self._recipe.fit
        # Seeding each epoch makes a resumed run equal to one that was never interrupted.
        torch.manual_seed(settings.seed * 10_000 + epoch)
        rng = np.random.default_rng([settings.seed, epoch])
        count, batches = examples.epoch(settings, self._recipe.augment, rng)
        self._trained.train()
        bar = tqdm(batches, f"epoch {epoch}", count, leave=False, disable=None)
        for step, batch in enumerate(bar):
            done = (epoch - 1 + (step + 0.5) / count) / settings.epochs
            scale = min(done / _WARM_UP_SHARE, 1 - done) if settings.decay else 1.0
            torch.autograd.backward(self._loss(batch))
            nn.utils.clip_grad_norm_(self._trained.parameters(), 1.0, foreach=True)
            for optimizer in self._optimizers:
                for group in optimizer.param_groups:
                    group["lr"] = settings.learning_rate * scale
                optimizer.step()
                optimizer.zero_grad()
            if settings.average:
                pairs = zip(self._averaged.parameters(), self._network.parameters(), strict=True)
                for mean, current in pairs:
                    mean.data.lerp_(current.data, 1 - settings.average)

    def _loss(self, batch: Batch) -> Tensor:
        settings = self._recipe.fit
        present = batch["word_ids"] != PADDING
        with mixed_precision(settings.bfloat16 and not ON_GPU):
            logits, states = self._network(batch)
            loss = self._objective.loss(logits, batch["targets"], present)
            if weight := self._recipe.objective.state_weight:
                error = self._trained["state_head"](states).float() - batch["states"].float()
                loss = loss + weight * (error.square().mean(-1) * present).sum() / present.sum()
        # The few texts of a rare length make a small batch, which must not count as a full one.
        return loss * (present.sum() / settings.batch_tokens) if settings.batch_tokens else loss


def _optimizers(model: nn.Module, settings: FitSettings) -> list[torch.optim.Optimizer]:
    named = {name: value for name, value in model.named_parameters() if value.requires_grad}
    decay = settings.weight_decay
    if settings.optimizer == "rmsprop":
        return [torch.optim.RMSprop(named.values(), alpha=0.9, eps=1e-6, weight_decay=decay)]
    optimizers: list[torch.optim.Optimizer] = []
    if settings.optimizer == "muon":
        inner = ("network.lstms.", "network.self_attention.")
        names = [name for name in named if name.startswith(inner) and named[name].dim() == 2]
        optimizers.append(Muon([named.pop(name) for name in names], decay))
    return [*optimizers, torch.optim.AdamW(named.values(), weight_decay=decay, fused=True)]
