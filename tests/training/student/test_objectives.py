import pytest
import torch

from emplite_training.recipe import ObjectiveSettings
from emplite_training.student.objectives import Objective, bin_classes, join_loss, rank_classes


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        (2, [0, 0, 0, 0, 1, 1, 1, 1]),
        (3, [0, 0, 1, 1, 2, 2, 2, 2]),
        (4, [0, 0, 1, 1, 2, 2, 3, 3]),
        (5, [0, 0, 1, 1, 2, 2, 3, 4]),
    ],
)
def test_rank_classes_are_the_papers(classes, expected):
    targets = torch.linspace(1, 0, 8)[None]
    assert rank_classes(targets, targets >= 0, classes).tolist() == [expected]


def test_ties_share_their_best_rank_and_padding_has_none():
    targets = torch.tensor([[0.9, 0.5, 0.5, 0.5, 0.1, 1.0]])
    assert rank_classes(targets, targets < 1, 3)[0, :5].tolist() == [0, 0, 0, 0, 2]


def test_probability_bins():
    targets = torch.tensor([0.0, 0.34, 0.36, 1.0])
    assert bin_classes(targets, 2, 0.35).tolist() == [1, 1, 0, 0]
    assert bin_classes(targets, 3, 0.35).tolist() == [2, 1, 1, 0]


def test_heads_are_collapsed_by_the_papers_weights_and_averaged():
    objective = Objective(ObjectiveSettings(labels="rank", classes=[2, 3]))
    logits = torch.tensor([99.0, 0, 0, 99, 0])
    assert objective.scores(logits).item() == pytest.approx((0.8 + 0.33) / 2)


def test_the_ranking_loss_keeps_calibration():
    targets = torch.tensor([[0.1, 0.4, 0.8]])
    logits = targets.logit()[..., None].requires_grad_()
    Objective(ObjectiveSettings(ranking_weight=5)).loss(logits, targets, targets > 0).backward()
    assert logits.grad.abs().max() < 1e-5


def test_a_pair_counts_by_its_readers_and_not_at_all_if_unknown_or_padded():
    targets = torch.tensor([[0.6, 0.6, 0.0, 0.2, 0.3, 0.9]])
    joins = torch.tensor([[0.5, 0.0, 0.0, torch.nan, 0.5, torch.nan]])
    logits = torch.full((1, 6), 99.0, requires_grad=True)
    join_loss(logits, joins, targets, targets < 0.9).backward()
    either = torch.tensor([0.8, 0.6, 0.2, 0, 0, 0])
    torch.testing.assert_close(logits.grad[0], (1 - joins[0].nan_to_num()) * either / either.sum())
