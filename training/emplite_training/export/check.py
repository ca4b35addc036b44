"""Build a network's ONNX file, and refuse one that is too large or that differs from PyTorch."""

from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor

from emplite.model.runtime import Runtime
from emplite_training.errors import TrainingError
from emplite_training.export.folder import check_size
from emplite_training.export.graph import build_model, quantise
from emplite_training.student.dataset import Batch, Examples
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective

_FLOAT_NOISE = 1e-4
# A mean: rounding may tip a single token, and that must not cost a whole run.
_QUANTISATION_NOISE = 0.02


def checked_model(
    network: Network, objective: Objective, vocabulary: Sequence[str], sample: Examples
) -> bytes:
    if network.words is None:
        raise TrainingError("a network on a frozen encoder (network.encoder) cannot be exported")
    collapsed = deepcopy(network)
    assert collapsed.words
    collapsed.words.collapse()
    model = build_model(collapsed, objective, vocabulary)
    check_size("the ONNX file", len(model))

    # With the same rounded weights, PyTorch and the file may differ by float noise alone.
    for weight in collapsed.parameters():
        if weight.dim() > 1:
            values, scales = quantise(weight.data)
            weight.data = values * scales.float()
    runtime = Runtime(model)
    for batch in sample.in_order():
        outputs = runtime.run({name: values.int().numpy() for name, values in batch.items()})
        arrays = (torch.from_numpy(array) for array in outputs if array is not None)
        found = _meaningful(batch, *arrays)
        fault = (found - _expected(collapsed, objective, batch)).abs().max()
        rounding = (found - _expected(network, objective, batch)).abs().mean()
        for gap, allowed in ((fault, _FLOAT_NOISE), (rounding, _QUANTISATION_NOISE)):
            if not gap <= allowed:
                raise TrainingError(
                    f"the ONNX file differs from PyTorch by {gap:.5f}, where {allowed} is allowed"
                )
    return model


@torch.inference_mode()
def _expected(network: Network, objective: Objective, batch: Batch) -> Tensor:
    logits, join_logits, *_ = network.eval()(batch)
    joins = None if join_logits is None else join_logits.sigmoid()
    return _meaningful(batch, objective.scores(logits), joins)


def _meaningful(batch: Batch, scores: Tensor, joins: Tensor | None = None) -> Tensor:
    """The outputs in one row, less those for padding and the join of each text's last token."""
    present = batch["word_ids"] > 0
    if joins is None:
        return scores[present]
    return torch.cat([scores[present], joins[:, :-1][present[:, 1:]]])
