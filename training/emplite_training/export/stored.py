"""Read a bundle's ONNX weights back into a network, so that training can go on from them."""

from collections.abc import Iterator
from pathlib import Path

import onnx
import torch
from onnx import TensorProto, numpy_helper
from torch import Tensor, nn

from emplite.model.bundle import MODEL_FILE, load_bundle
from emplite_training.errors import TrainingError
from emplite_training.export.graph import ONNX_GATE_ORDER
from emplite_training.recipe_reading import stored_recipe
from emplite_training.student.layers import BiLstm, CharacterEncoder
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective
from emplite_training.student.warm_start import StoredNetwork


def load_network(folder: Path) -> StoredNetwork:
    """The network of any bundle that `emplite-train` wrote, with the file's rounded weights."""
    bundle = load_bundle(folder)
    recipe, vocabulary = stored_recipe(bundle.manifest, folder), bundle.runtime.vocabulary
    network = Network(recipe.network, Objective(recipe.objective).outputs, len(vocabulary))
    load_weights(network, onnx.load(folder / MODEL_FILE))
    return StoredNetwork(network.eval(), vocabulary, recipe)


@torch.no_grad()
def load_weights(network: Network, model: onnx.ModelProto) -> None:
    """Fill a network that has the same layers and sizes as the one that `model` was built from."""
    try:
        _fill_network(network, _learnt_tensors(model))
    except (RuntimeError, StopIteration) as error:
        raise TrainingError(
            f"the bundle's {MODEL_FILE} does not have the layers that were expected"
        ) from error


def _learnt_tensors(model: onnx.ModelProto) -> Iterator[Tensor]:
    """Weights and biases, in the order that `build_model` stored them."""
    stored = (
        torch.tensor(numpy_helper.to_array(entry))
        for entry in model.graph.initializer
        if entry.dims and entry.data_type != TensorProto.INT64
    )
    for tensor in stored:
        yield tensor * next(stored).float() if tensor.dtype == torch.int8 else tensor


def _fill_network(network: Network, tensors: Iterator[Tensor]) -> None:
    assert network.words
    _fill(network.words.table, tensors)
    if network.characters:
        _fill_characters(network.characters, tensors)
    for layer in (network.cases, network.repeats):
        _fill(layer, tensors)
    for bilstm in network.lstms:
        assert isinstance(bilstm, BiLstm)
        if bilstm is network.lstms[-1]:
            _fill(network.self_attention, tensors)
        _fill_lstm(bilstm.lstm, tensors)
    heads = network.join_head, network.output, network.editor_head
    for module in (network.tags, network.dense, network.attention, network.context, *heads):
        _fill(module, tensors)


def _fill(module: nn.Module | None, tensors: Iterator[Tensor]) -> None:
    for parameter in module.parameters() if module else ():
        # Of more logits than the network has, the first is the probability's or the top class's.
        parameter.copy_(next(tensors).reshape(-1, *parameter.shape[1:])[: len(parameter)])


def _fill_lstm(lstm: nn.LSTM, tensors: Iterator[Tensor]) -> None:
    stored = {"weight_ih": next(tensors), "weight_hh": next(tensors)}
    stored["bias_ih"], stored["bias_hh"] = next(tensors).chunk(2, dim=1)
    for name, both_directions in stored.items():
        for suffix, rows in zip(("_l0", "_l0_reverse"), both_directions.chunk(2), strict=True):
            parameter = lstm.get_parameter(name + suffix)
            gates = rows.reshape_as(parameter).chunk(4)
            parameter.copy_(torch.cat([gates[ONNX_GATE_ORDER.index(gate)] for gate in range(4)]))


def _fill_characters(encoder: CharacterEncoder, tensors: Iterator[Tensor]) -> None:
    _fill(encoder.table, tensors)
    if encoder.lstm:
        _fill_lstm(encoder.lstm, tensors)
        return
    # The file has one convolution, in which the narrower kernels are padded with zeros.
    kernels, biases = (next(tensors).chunk(len(encoder.convolutions)) for _ in range(2))
    for layer, kernel, bias in zip(encoder.convolutions, kernels, biases, strict=True):
        assert isinstance(layer, nn.Conv1d)
        width = layer.kernel_size[0]
        _fill(layer, iter([kernel.narrow(-1, (kernel.shape[-1] - width) // 2, width), bias]))
