"""Fit a network to its lessons."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss
from tqdm import tqdm

from emplite.model.features import PADDING
from emplite_training.recipe import AugmentSettings, FitSettings
from emplite_training.student.dataset import Batch, Examples, hide_features
from emplite_training.student.network import Network
from emplite_training.student.objectives import join_loss

_BATCH_TOKENS = 512
_EPOCHS = 2
_LEARNING_RATE = 2e-3
_WARM_UP_SHARE = 0.1
_CROSS_ENTROPY_WEIGHT, _JOIN_WEIGHT = 0.3, 0.2
_AUGMENT = AugmentSettings(hide_case=0.05)


def tune(network: Network, lessons: Examples) -> None:
    """The layers nearest the input stay as they are, since they hold most of what it knows."""
    for layer in (network.characters, network.cases, network.repeats, *network.lstms[:-1]):
        if layer:
            layer.requires_grad_(False)
    learnt = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(learnt, fused=True)
    rng, fit = np.random.default_rng(0), FitSettings(batch_tokens=_BATCH_TOKENS)
    plans = [plan for _ in range(_EPOCHS) for plan in lessons.plan_epoch(fit, _AUGMENT, rng)]
    for step, plan in enumerate(tqdm(plans, unit="batch", leave=False, disable=None)):
        done = (step + 0.5) / len(plans)
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(done / _WARM_UP_SHARE, 1 - done)
        torch.autograd.backward(_loss(network, hide_features(lessons.batch(plan), _AUGMENT)))
        torch.nn.utils.clip_grad_norm_(learnt, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()


def _loss(network: Network, batch: Batch) -> Tensor:
    present, targets = batch["word_ids"] != PADDING, batch["targets"]
    logits, join_logits, *_ = network(batch)
    logits = logits[..., 0]
    # Under cross-entropy alone, a network that is unsure whether the style applies gives every
    # line a little of it. Under absolute error, it keeps to the likelier answer.
    errors = smooth_l1_loss(logits, targets.logit(eps=0.003), beta=0.1, reduction="none")
    loss = (errors * (targets + 0.05).clamp(max=0.3)).mean()  # the lowest scores matter least
    loss = loss + _CROSS_ENTROPY_WEIGHT * binary_cross_entropy_with_logits(logits, targets)
    loss = loss + _JOIN_WEIGHT * join_loss(join_logits, batch["joins"], targets, present)
    # The few lines of a rare length make a small batch, which must not count as a full one.
    return loss * present.sum() / _BATCH_TOKENS
