"""Tell a network's layers and sizes from its ONNX file, since a manifest may hold no recipe."""

from itertools import groupby
from math import gcd
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

from emplite_training.recipe import NetworkSettings

_TABLE_SIZES = {
    "word_ids": "word_size",
    "character_ids": "character_size",
    "case_ids": "case_size",
    "repeat_ids": "repeat_size",
    "tag_ids": "tag_size",
}


def read_architecture(model: onnx.ModelProto) -> tuple[NetworkSettings, int]:
    """The settings of the network that `build_model` wrote, and its number of logits a token."""
    nodes = model.graph.node
    # Each stored weight, under its own name and under those of the values unpacked from it.
    weights = {
        entry.name: numpy_helper.to_array(entry)
        for entry in model.graph.initializer
        if entry.data_type == onnx.TensorProto.INT8
    }
    sizes: dict[str, Any] = dict.fromkeys([*_TABLE_SIZES.values(), "join_size"], 0)
    sizes |= {"characters": "none", "lstm_layers": 0}
    linear_sizes: list[int] = []
    for node in nodes:
        first, second = [*node.input, ""][:2]
        if node.op_type in ("Cast", "Mul", "Transpose") and first in weights:
            weights[node.output[0]] = weights[first]
        elif node.op_type == "Gather" and first in weights:
            sizes[_TABLE_SIZES[second]] = weights[first].shape[1]
        elif node.op_type == "MatMul" and second in weights:
            linear_sizes.append(len(weights[second]))
        elif node.op_type == "Split":
            sizes["self_attention_size"] = linear_sizes.pop() // 3
        elif node.op_type == "Conv" and sizes["lstm_layers"]:
            sizes["join_size"] = len(weights[second])
        elif node.op_type == "Conv":
            sizes |= _convolutions(weights[second])
        elif node.op_type == "LSTM":
            units = onnx.helper.get_node_attr_value(node, "hidden_size")
            if "lengths" in node.input:
                sizes |= {"lstm_size": units, "lstm_layers": sizes["lstm_layers"] + 1}
            else:
                sizes |= {"characters": "lstm", "character_filters": units}
    # What is left is the dense layer, perhaps attention's two layers, and perhaps an output layer.
    sizes["attention"] = len(linear_sizes) > 2
    sizes["dense_size"] = linear_sizes[0] if len(linear_sizes) % 2 == 0 else 0
    sizes["character_size"] = sizes["character_size"] or 1  # unused then, but it may not be 0
    return NetworkSettings(word_start="random", **sizes), linear_sizes[-1]


def read_score_range(model: onnx.ModelProto) -> tuple[float, float]:
    """The lowest and highest score. An ordinal one is a mean of its classes' weights."""
    constants = {entry.name: entry for entry in model.graph.initializer}
    class_weights = [
        numpy_helper.to_array(constants[node.input[1]])
        for node in model.graph.node
        if node.op_type == "MatMul" and node.input[1] in constants
    ]
    low, high = np.mean([(w.min(), w.max()) for w in class_weights] or [(0, 1)], axis=0)
    return float(low), float(high)


def _convolutions(kernels: NDArray[np.int8]) -> dict[str, Any]:
    """The file has one convolution, in which the narrower kernels are padded with zeros."""
    used = kernels.any(axis=(1, 2))
    reach = abs(np.arange(used.shape[1]) - used.shape[1] // 2)
    widths = (2 * (used * reach).max(axis=1) + 1).tolist()
    filters = gcd(*(len(list(run)) for _, run in groupby(widths)))
    return {
        "characters": "cnn",
        "character_filters": filters,
        "character_widths": widths[::filters],
    }
