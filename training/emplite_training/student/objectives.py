"""What the network's outputs mean, and the loss that fits them to the labels."""

from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot, softplus

from emplite_training.recipe import ObjectiveSettings

# From the ordinal paper: the last rank of each class but the lowest, and each class's weight.
LAST_RANKS = {2: [4], 3: [2, 4], 4: [2, 4, 6], 5: [2, 4, 6, 7]}
CLASS_WEIGHTS = {
    2: [0.8, 0.2],
    3: [0.44, 0.33, 0.23],
    4: [0.4, 0.3, 0.2, 0.1],
    5: [0.4, 0.3, 0.2, 0.1, 0.0],
}


def rank_classes(targets: Tensor, present: Tensor, classes: int) -> Tensor:
    """Class 0 holds the top ranks. Tied tokens share their best rank, as in Match_m's gold set."""
    ranks = 1 + ((targets[:, None, :] > targets[:, :, None]) & present[:, None, :]).sum(-1)
    return torch.bucketize(ranks, ranks.new_tensor(LAST_RANKS[classes]))


def bin_classes(targets: Tensor, classes: int, binary_cut: float) -> Tensor:
    """Class 0 holds the highest probabilities."""
    cuts = torch.tensor([binary_cut]) if classes == 2 else torch.arange(1, classes) / classes
    return (targets[..., None] < cuts.to(targets.device)).sum(-1)


class Objective:
    def __init__(self, settings: ObjectiveSettings) -> None:
        self.settings = settings
        self.is_ordinal = settings.labels in ("rank", "bins")
        self.heads: list[int] = list(settings.classes) if self.is_ordinal else []
        self.outputs = sum(self.heads) or 1

    @property
    def score_range(self) -> tuple[float, float]:
        """The lowest and highest score. An ordinal one is a mean of its classes' weights."""
        ends = [(min(CLASS_WEIGHTS[size]), max(CLASS_WEIGHTS[size])) for size in self.heads]
        lows, highs = zip(*ends or [(0, 1)], strict=True)
        return fmean(lows), fmean(highs)

    def scores(self, logits: Tensor) -> Tensor:
        """One number from 0 to 1 for each token."""
        if not self.is_ordinal:
            return logits[..., 0].sigmoid()
        collapsed = [
            head.softmax(-1) @ head.new_tensor(CLASS_WEIGHTS[head.shape[-1]])
            for head in torch.split(logits, self.heads, -1)
        ]
        return torch.stack(collapsed).mean(0)

    def loss(self, logits: Tensor, targets: Tensor, present: Tensor) -> Tensor:
        settings = self.settings
        if self.is_ordinal:
            return self._class_loss(logits, targets, present)
        first = logits[..., 0]
        labels = (targets >= settings.threshold).float() if settings.labels == "binary" else targets
        loss = binary_cross_entropy_with_logits(first[present], labels[present])
        if settings.ranking_weight:
            loss = loss + settings.ranking_weight * _ranking_loss(first, targets, present)
        return loss

    def _class_loss(self, logits: Tensor, targets: Tensor, present: Tensor) -> Tensor:
        """The paper's loss: mean squared error between the softmax and the one-hot class."""
        losses = []
        for classes, head in zip(self.heads, torch.split(logits, self.heads, -1), strict=True):
            if self.settings.labels == "bins":
                truth = bin_classes(targets, classes, self.settings.threshold)
            else:
                truth = rank_classes(targets, present, classes)
            losses.append((head.softmax(-1) - one_hot(truth, classes))[present].square().mean())
        return torch.stack(losses).mean()


def join_loss(logits: Tensor, joins: Tensor, targets: Tensor, present: Tensor) -> Tensor:
    """Cross-entropy, in which a pair counts by the share of readers who marked either token."""
    logits, joins = logits[:, :-1], joins[:, :-1]
    known = present[:, 1:] & ~joins.isnan()
    joins = joins.masked_fill(~known, 0)
    # The two emphasis shares add up to `either + both`, and `both` is `join * either`.
    either = (targets[:, :-1] + targets[:, 1:]) / (1 + joins) * known
    total = binary_cross_entropy_with_logits(logits, joins, weight=either, reduction="sum")
    return total / either.sum().clamp(min=1e-6)


def _ranking_loss(logits: Tensor, targets: Tensor, present: Tensor) -> Tensor:
    """For each pair of tokens, predict which of the two a reader marked when it was only one.

    At its minimum the logits differ as the labels' log odds do, so calibration is kept.
    """
    only_first = (targets * present)[:, :, None] * ((1 - targets) * present)[:, None, :]
    pair_losses = softplus(logits[:, None, :] - logits[:, :, None])
    return (only_first * pair_losses).sum() / only_first.sum().clamp(min=1e-6)
