"""Write a trained network as a lean ONNX graph: int8 weights on disk, float arithmetic.

The graph is built by hand because PyTorch's exporter adds dozens of shape operators, which cost
more than the arithmetic on a short text, and because quantising activations would make a text's
score depend on the other texts in its batch.

`stored.py` reads the weights back by their order in the file, so that order must not change.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from emplite.model.features import CHARACTERS_PER_TOKEN
from emplite.model.runtime import VOCABULARY_KEY
from emplite_training.student.layers import (
    BiLstm,
    CharacterEncoder,
    EditorHead,
    JoinHead,
    SelfAttention,
)
from emplite_training.student.network import Network
from emplite_training.student.objectives import CLASS_WEIGHTS, Objective

ONNX_GATE_ORDER = (0, 3, 1, 2)
"""PyTorch orders an LSTM's gates i, f, c, o, and ONNX i, o, f, c."""

_OPSET, _IR_VERSION = 17, 8
_SMALLEST_SCALE = 1e-4  # float16 loses precision below this


def quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """int8 values, and a float16 scale for each row."""
    peaks = weight.abs().amax(dim=tuple(range(1, weight.dim())), keepdim=True)
    scales = (peaks / 127).clamp(min=_SMALLEST_SCALE).half()
    return (weight / scales).round().clamp(-127, 127).to(torch.int8), scales


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.initializers: list[TensorProto] = []
        self.inputs: dict[str, onnx.ValueInfoProto] = {}
        self.outputs: list[onnx.ValueInfoProto] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def input(self, name: str, *shape: str | int) -> str:
        self.inputs[name] = helper.make_tensor_value_info(name, TensorProto.INT32, shape)
        return name

    def output(self, name: str) -> None:
        """Make the latest node's result, a number for each token, an output of that name."""
        self.nodes[-1].output[0] = name
        shape = ["batch", "tokens"]
        self.outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))

    def constant(self, value: Tensor | NDArray[Any] | Sequence[int]) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        name = f"constant{len(self.initializers)}"
        self.initializers.append(numpy_helper.from_array(array, name))
        return name

    def weight(self, value: Tensor) -> str:
        """Runtimes fold these nodes into one float constant as they load the file."""
        parts = [self.node("Cast", self.constant(p), to=TensorProto.FLOAT) for p in quantise(value)]
        return self.node("Mul", *parts)

    def embed(self, table: nn.Embedding, ids: str) -> str:
        return self.node("Gather", self.weight(table.weight), ids)

    def embed_large(self, table: nn.Embedding, ids: str) -> str:
        """Only the rows that are looked up become floats, so the table stays small in memory."""
        values, scales = quantise(table.weight)
        rows = self.node(
            "Cast", self.node("Gather", self.constant(values), ids), to=TensorProto.FLOAT
        )
        scale_table = self.node("Cast", self.constant(scales), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", scale_table, ids))

    def linear(self, layer: nn.Linear, values: str) -> str:
        product = self.node("MatMul", values, self.node("Transpose", self.weight(layer.weight)))
        return (
            product if layer.bias is None else self.node("Add", product, self.constant(layer.bias))
        )

    def permute(self, values: str, *order: int) -> str:
        return self.node("Transpose", values, perm=order)

    def split(self, values: str, *names: str, axis: int) -> Sequence[str]:
        self.nodes.append(helper.make_node("Split", [values], names, axis=axis))
        return names

    def reshape(self, values: str, *shape: int) -> str:
        return self.node("Reshape", values, self.constant(shape))

    def bilstm(self, lstm: nn.LSTM, values: str, lengths: str, *, to_batch_first: bool) -> str:
        """`values` has time as its first axis."""
        weights = [
            self.reshape(self.weight(rows), 2, -1, rows.shape[1])
            for rows in (_gates(lstm, f"weight_{kind}_l0") for kind in ("ih", "hh"))
        ]
        biases = [_gates(lstm, f"bias_{kind}_l0").view(2, -1) for kind in ("ih", "hh")]
        states = self.node(
            "LSTM",
            *(values, *weights, self.constant(torch.cat(biases, 1)), lengths),
            direction="bidirectional",
            hidden_size=lstm.hidden_size,
        )
        order = (2, 0, 1, 3) if to_batch_first else (0, 2, 1, 3)
        return self.reshape(self.permute(states, *order), 0, 0, -1)

    def softmax(self, scores: str, present: str) -> str:
        """Over the last axis, with no weight on padding."""
        masked = self.node("Where", present, scores, self.constant(torch.tensor(-1e9)))
        return self.node("Softmax", masked, axis=-1)


@torch.no_grad()
def build_model(network: Network, objective: Objective, vocabulary: Sequence[str]) -> bytes:
    assert network.words, "a network on a frozen encoder cannot be exported"
    graph = _Graph()
    word_ids = graph.input("word_ids", "batch", "tokens")
    parts = [graph.embed_large(network.words.table, word_ids)]
    if network.characters:
        ids = graph.input("character_ids", "batch", "tokens", CHARACTERS_PER_TOKEN)
        parts.append(_spelling(graph, network.characters, ids, parts[0]))
    if network.cases:
        parts.append(graph.embed(network.cases, graph.input("case_ids", "batch", "tokens")))
    if network.repeats:
        parts.append(graph.embed(network.repeats, graph.input("repeat_ids", "batch", "tokens")))
    present = graph.node("Cast", word_ids, to=TensorProto.BOOL)
    joined = _recur(graph, network, graph.node("Concat", *parts, axis=2), present)
    if network.tags:
        tags = graph.embed(network.tags, graph.input("tag_ids", "batch", "tokens"))
        joined = graph.node("Concat", joined, tags, axis=2)
    hidden = graph.linear(network.dense, joined)
    if network.attention and network.context:
        energies = graph.reshape(
            graph.linear(network.attention, graph.node("Tanh", joined)), 0, 1, -1
        )
        weights = graph.softmax(energies, graph.reshape(present, 0, 1, -1))
        summary = graph.node("MatMul", weights, joined)
        hidden = graph.node("Add", hidden, graph.linear(network.context, summary))
    features = graph.node("Relu", hidden) if network.output else joined
    if network.join_head:
        _joins(graph, network.join_head, features)
        graph.output("joins")
    logits = graph.linear(network.output, features) if network.output else hidden
    if network.editor_head:
        logits = graph.node("Add", logits, _shifts(graph, network.editor_head, features, present))
    _scores(graph, objective, logits)
    graph.output("probabilities")

    outputs = graph.outputs[::-1]  # programs that read only the first output get the probabilities
    model = helper.make_model(
        helper.make_graph(
            graph.nodes, "emplite", list(graph.inputs.values()), outputs, graph.initializers
        ),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="emplite-train",
    )
    helper.set_model_props(model, {VOCABULARY_KEY: "\n".join(vocabulary)})
    onnx.checker.check_model(model, full_check=True)
    return bytes(model.SerializeToString())


def _recur(graph: _Graph, network: Network, inputs: str, present: str) -> str:
    lengths = graph.input("lengths", "batch")
    states = inputs = graph.permute(inputs, 1, 0, 2)
    for layer in network.lstms:
        assert isinstance(layer, BiLstm)
        is_last = layer is network.lstms[-1]
        if network.self_attention and is_last:
            seen = graph.node("Concat", states, inputs, axis=2)
            found = _self_attention(graph, network.self_attention, seen, present)
            states = graph.node("Concat", states, found, axis=2)
        states = graph.bilstm(layer.lstm, states, lengths, to_batch_first=is_last)
    return states


def _self_attention(graph: _Graph, layer: SelfAttention, values: str, present: str) -> str:
    projected = graph.reshape(graph.linear(layer.projection, values), 0, 0, -1, layer.head_size)
    by_head = graph.permute(projected, 1, 2, 0, 3)
    queries, keys, contents = graph.split(by_head, "queries", "keys", "contents", axis=1)
    scores = graph.node("MatMul", queries, graph.permute(keys, 0, 1, 3, 2))
    scores = graph.node("Mul", scores, graph.constant(torch.tensor(layer.scale)))
    off_diagonal = [
        graph.node("Trilu", scores, graph.constant(np.array(side)), upper=int(side > 0))
        for side in (1, -1)
    ]
    weights = graph.softmax(graph.node("Add", *off_diagonal), graph.reshape(present, 0, 1, 1, -1))
    found = graph.node("MatMul", weights, contents)
    return graph.reshape(graph.permute(found, 2, 0, 1, 3), 0, 0, -1)


def _gates(lstm: nn.LSTM, name: str) -> Tensor:
    """Both directions' rows, in ONNX's order of gates."""
    directions = (getattr(lstm, name + suffix).chunk(4) for suffix in ("", "_reverse"))
    return torch.cat([gates[index] for gates in directions for index in ONNX_GATE_ORDER])


def _spelling(graph: _Graph, encoder: CharacterEncoder, ids: str, word_vectors: str) -> str:
    characters = graph.embed(encoder.table, ids)
    if encoder.lstm:
        flat = graph.reshape(characters, -1, CHARACTERS_PER_TOKEN, encoder.table.embedding_dim)
        states = graph.bilstm(encoder.lstm, graph.permute(flat, 1, 0, 2), "", to_batch_first=False)
        shape = graph.node(
            "Concat", graph.node("Shape", word_vectors, end=2), graph.constant([-1]), axis=0
        )
        pooled = graph.node("Reshape", graph.node("ReduceMax", states, axes=[0], keepdims=0), shape)
        return graph.node("Relu", pooled)
    # Narrow kernels padded with zeros let one convolution stand for all of them.
    layers = [layer for layer in encoder.convolutions if isinstance(layer, nn.Conv1d)]
    reach = max(layer.kernel_size[0] for layer in layers) // 2
    kernels = [
        nn.functional.pad(layer.weight, [reach - layer.kernel_size[0] // 2] * 2) for layer in layers
    ]
    maps = graph.node(
        "Conv",
        graph.permute(characters, 0, 3, 1, 2),
        graph.weight(torch.cat(kernels)[:, :, None]),
        graph.constant(torch.cat([layer.get_parameter("bias") for layer in layers])),
        pads=[0, reach, 0, reach],
    )
    pooled = graph.node("ReduceMax", maps, axes=[3], keepdims=0)
    return graph.node("Relu", graph.permute(pooled, 0, 2, 1))


def _joins(graph: _Graph, head: JoinHead, features: str) -> None:
    pairs = graph.node(
        "Conv",
        graph.permute(features, 0, 2, 1),
        graph.weight(head.pairs.weight),
        graph.constant(head.pairs.get_parameter("bias")),
        pads=[0, 1],
    )
    weights = graph.reshape(graph.weight(head.output.weight), -1)
    logits = graph.node("MatMul", weights, graph.node("Relu", pairs))
    graph.node("Sigmoid", graph.node("Add", logits, graph.constant(head.output.bias)))


def _shifts(graph: _Graph, head: EditorHead, features: str, present: str) -> str:
    projected = graph.permute(graph.linear(head.projection, features), 2, 0, 1)
    shifts, votes, energies = graph.split(projected, "shifts", "votes", "energies", axis=0)
    weighted = graph.node("Mul", votes, graph.softmax(energies, present))
    gates = graph.node("ReduceSum", weighted, graph.constant([2]))
    bias = graph.constant(torch.tensor(float(head.bias)))
    shares = graph.node("Sigmoid", graph.node("Add", gates, bias))
    return graph.permute(graph.node("Mul", shifts, shares), 1, 2, 0)


def _scores(graph: _Graph, objective: Objective, logits: str) -> None:
    if not objective.is_ordinal:
        graph.node("Sigmoid", graph.node("Gather", logits, graph.constant(np.array(0)), axis=2))
        return
    collapsed = []
    start = 0
    for classes in objective.heads:
        head = graph.node("Gather", logits, graph.constant(range(start, start + classes)), axis=2)
        weights = graph.constant(torch.tensor(CLASS_WEIGHTS[classes]))
        collapsed.append(graph.node("MatMul", graph.node("Softmax", head, axis=2), weights))
        start += classes
    graph.node("Mean", *collapsed)
