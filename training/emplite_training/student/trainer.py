"""The one training loop, for every network and objective."""

import logging
import time
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from emplite.model.features import PADDING
from emplite_training.device import DEVICE, ON_GPU, mixed_precision
from emplite_training.files import replacing
from emplite_training.recipe import FitSettings, Recipe
from emplite_training.student.dataset import STATE_SIZE, Batch, BatchPlan, Examples, hide_features
from emplite_training.student.muon import Muon
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective, join_loss
from emplite_training.student.validation import Validation

log = logging.getLogger(__name__)

_WARM_UP_SHARE = 0.02
_MOST_WARM_UP_STEPS = 200
_SECONDS_BETWEEN_SAVES = 120


@dataclass
class _Progress:
    epochs: int = 0
    """Finished epochs."""
    steps: int = 0
    """Finished steps of the epoch after those."""
    best_epoch: int = 0
    best_score: float = -1.0
    best_weights: dict[str, Tensor] = field(default_factory=dict)


class Trainer:
    def __init__(
        self,
        recipe: Recipe,
        network: Network,
        examples: Examples,
        validation: Validation,
        checkpoint: Path,
    ) -> None:
        self._recipe, self._network, self._examples = recipe, network, examples
        self._validation, self._checkpoint = validation, checkpoint
        self._objective = Objective(recipe.objective)
        self._trained = nn.ModuleDict({"network": network})
        if recipe.objective.state_weight:  # predicts the teacher's states; it is not exported
            self._trained["state_head"] = nn.Linear(2 * recipe.network.lstm_size, STATE_SIZE)
        self._averaged = deepcopy(network) if recipe.fit.average else network
        self._trained.to(DEVICE)
        self._averaged.to(DEVICE)
        self._optimizers = _optimizers(self._trained, recipe.fit)
        self._parts: list[Any] = [self._trained, self._averaged, *self._optimizers]
        self._progress, self._saved_at = _Progress(), time.monotonic()

    def fit(self, last_epoch: int) -> None:
        """Train, from the checkpoint if there is one, and leave the result in the checkpoint."""
        if self._checkpoint.exists():
            self._resume()
        settings, progress = self._recipe.fit, self._progress
        patience = settings.patience or settings.epochs
        while progress.epochs < min(last_epoch, progress.best_epoch + patience):
            self._train_epoch(progress.epochs + 1)
            progress.epochs, progress.steps = progress.epochs + 1, 0
            candidate = deepcopy(self._averaged).cpu()
            score = self._report(candidate, f"epoch {progress.epochs} of {settings.epochs}")
            if settings.decay or score > progress.best_score:
                progress.best_epoch, progress.best_score = progress.epochs, score
                progress.best_weights = candidate.state_dict()
            self._save()

    def _train_epoch(self, epoch: int) -> None:
        settings, progress = self._recipe.fit, self._progress
        rng = np.random.default_rng([settings.seed, epoch])
        plans = self._examples.plan_epoch(settings, self._recipe.augment, rng)
        size = settings.batches_per_step
        steps = [plans[start : start + size] for start in range(0, len(plans), size)]
        seeds = rng.integers(2**63, size=len(steps))
        if settings.final_dropout is not None and epoch > settings.epochs - settings.final_epochs:
            self._network.dropout = settings.final_dropout
        self._trained.train()
        remaining = range(progress.steps, len(steps))
        for step in tqdm(remaining, f"epoch {epoch}", leave=False, disable=None):
            # Seeding each step makes a resumed run equal to one that was never interrupted.
            torch.manual_seed(seeds[step])
            epochs_done = epoch - 1 + (step + 0.5) / len(steps)
            self._step(steps[step], rate_scale(settings, epochs_done, len(steps)))
            progress.steps = step + 1
            if time.monotonic() - self._saved_at >= _SECONDS_BETWEEN_SAVES:
                self._report(deepcopy(self._averaged).cpu(), f"epoch {epochs_done:.2f}")
                self._save()

    def _step(self, plans: list[BatchPlan], scale: float) -> None:
        for plan in plans:
            batch = hide_features(self._examples.batch(plan), self._recipe.augment)
            torch.autograd.backward(self._loss(batch) / self._recipe.fit.batches_per_step)
        nn.utils.clip_grad_norm_(self._trained.parameters(), 1.0, foreach=True)
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group.setdefault("peak_lr", group["lr"]) * scale
            optimizer.step()
            optimizer.zero_grad()
        if decay := self._recipe.fit.average:
            pairs = zip(self._averaged.parameters(), self._network.parameters(), strict=True)
            for mean, current in pairs:
                mean.data.lerp_(current.data, 1 - decay)

    def _loss(self, batch: Batch) -> Tensor:
        settings, weights = self._recipe.fit, self._recipe.objective
        # `lengths` stays on the CPU, where reading it does not make a GPU wait.
        batch = {name: t if name == "lengths" else t.to(DEVICE) for name, t in batch.items()}
        present, targets = batch["word_ids"] != PADDING, batch["targets"]
        shares = batch["editor_shares"][:, 0] if weights.gate_weight else None
        with mixed_precision(settings.bfloat16 and not ON_GPU):
            logits, join_logits, states, gate_logits = self._network(batch, shares)
            loss = self._objective.loss(logits, targets, present)
            if gate_logits is not None and shares is not None:
                loss = loss + weights.gate_weight * binary_cross_entropy_with_logits(
                    gate_logits, shares
                )
            if join_logits is not None:
                joins = join_loss(join_logits, batch["joins"], targets, present)
                loss = loss + weights.join_weight * joins
            if "states" in batch:
                error = self._trained["state_head"](states).float() - batch["states"]
                known = present & batch["states"].any(-1)  # zero on lines without any
                errors = error.square().mean(-1) * known
                loss = loss + weights.state_weight * errors.sum() / present.sum()
        # The few texts of a rare length make a small batch, which must not count as a full one.
        return loss * (present.sum() / settings.batch_tokens) if settings.batch_tokens else loss

    def _report(self, candidate: Network, title: str) -> float:
        score, others = self._validation.score(candidate), self._validation.other_scores(candidate)
        details = "".join(f", {name} {value:.4f}" for name, value in others.items())
        log.info("%s: held-out score %.4f%s", title, score, details)
        return score

    def _save(self) -> None:
        with replacing(self._checkpoint) as partial:
            torch.save((asdict(self._progress), [p.state_dict() for p in self._parts]), partial)
        self._saved_at = time.monotonic()

    def _resume(self) -> None:
        log.info("resuming from %s", self._checkpoint)
        progress, states = torch.load(self._checkpoint, "cpu", weights_only=True)
        self._progress = _Progress(**progress)
        for part, state in zip(self._parts, states, strict=True):
            part.load_state_dict(state)


def kept_weights(checkpoint: Path) -> dict[str, Tensor]:
    """Those of the best epoch, or with `fit.decay` of the last."""
    return _Progress(**torch.load(checkpoint, "cpu", weights_only=True)[0]).best_weights


def rate_scale(settings: FitSettings, epochs_done: float, steps_per_epoch: int) -> float:
    """The share of the learning rate to use: it rises, may stay steady, and falls to zero."""
    if not settings.decay:
        return 1.0
    warm_up = min(_WARM_UP_SHARE * settings.epochs, _MOST_WARM_UP_STEPS / steps_per_epoch)
    falling = max(1, settings.epochs - settings.steady_epochs)
    return min(epochs_done / warm_up, 1.0, (settings.epochs - epochs_done) / falling)


def _optimizers(model: nn.Module, settings: FitSettings) -> list[torch.optim.Optimizer]:
    named = {name: value for name, value in model.named_parameters() if value.requires_grad}
    rate, decay = settings.learning_rate, settings.weight_decay
    if settings.optimizer == "rmsprop":
        return [torch.optim.RMSprop(named.values(), rate, alpha=0.9, eps=1e-6, weight_decay=decay)]
    optimizers: list[torch.optim.Optimizer] = []
    if settings.optimizer == "muon":
        inner = ("network.lstms.", "network.self_attention.")
        names = [name for name in named if name.startswith(inner) and named[name].dim() == 2]
        optimizers.append(Muon([named.pop(name) for name in names], rate, decay))
    table = [named.pop(name) for name in list(named) if name == "network.words.table.weight"]
    groups: list[dict[str, Any]] = [
        {"params": named.values(), "lr": rate, "weight_decay": decay},
        # AdamW multiplies the decay by the rate, and a slower table should shrink just as fast.
        {
            "params": table,
            "lr": rate * settings.word_rate,
            "weight_decay": decay / settings.word_rate,
        },
    ]
    return [*optimizers, torch.optim.AdamW(groups, fused=True)]
