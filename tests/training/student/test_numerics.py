from copy import deepcopy

import torch
from torch import nn

from emplite_training.precision import use_int8
from emplite_training.student.muon import Muon


def test_muon_moves_weights_as_pytorchs_own_does():
    torch.manual_seed(0)
    start = nn.Sequential(nn.Linear(12, 20, bias=False), nn.Linear(20, 8, bias=False))
    ours, theirs = deepcopy(start), deepcopy(start)
    optimizers = [
        Muon(ours.parameters(), weight_decay=2),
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


def test_int8_layers_stay_close_beside_a_huge_input_and_ignore_batch_mates():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(64, 32)).requires_grad_(False)
    inputs = torch.randn(4, 9, 64)
    inputs[..., 0] += 100
    model[0].weight[:, 0] /= 10
    exact = model(inputs)
    use_int8(model, lambda: model(inputs))
    assert 0 < (model(inputs) - exact).std() < 0.05 * exact.std((0, 1)).mean()
    assert torch.equal(model(inputs[:1]), model(inputs)[:1])
