from copy import deepcopy

import torch
from torch import nn

from emplite_training.student.muon import Muon


def test_muon_moves_weights_as_pytorchs_own_does():
    torch.manual_seed(0)
    start = nn.Sequential(nn.Linear(12, 20, bias=False), nn.Linear(20, 8, bias=False))
    ours, theirs = deepcopy(start), deepcopy(start)
    optimizers = [
        Muon(ours.parameters(), lr=1e-3, weight_decay=2),
        torch.optim.Muon(theirs.parameters(), weight_decay=2, adjust_lr_fn="match_rms_adamw"),
    ]
    for inputs in torch.randn(10, 32, 12):
        for model, optimizer in zip((ours, theirs), optimizers, strict=True):
            model(inputs).square().mean().backward()
            optimizer.step()
            optimizer.zero_grad()
    weights = zip(start.parameters(), ours.parameters(), theirs.parameters(), strict=True)
    for before, our, their in weights:
        assert (our - their).norm() < 0.03 * (their - before).norm()
