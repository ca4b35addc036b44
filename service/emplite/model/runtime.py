"""Run the ONNX network on one CPU thread."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from emplite.model.features import Inputs, TokenFeatures, network_inputs

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported

import onnxruntime

VOCABULARY_KEY = "vocabulary"
DECIMALS = 4
NO_JOIN = -1.0
"""Stands for a join that the network did not give."""

_SCALE = 10.0**DECIMALS
_MAX_RUN_TOKENS = 512
_RUN_COST_IN_TOKENS = 16


def open_session(model: bytes | str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The default thread pool spins, and ignores a container's CPU limit.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan for every input shape ever seen
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Outputs(NamedTuple):
    """The network's outputs, each of them batch × tokens."""

    probabilities: NDArray[np.float32]
    joins: NDArray[np.float32] | None = None
    """Each token's join to the next. Not every network has this output."""


class TokenScores(NamedTuple):
    probabilities: list[float]
    joins: list[float]


class Runtime:
    def __init__(self, model: bytes) -> None:
        self._session = open_session(model)
        metadata = self._session.get_modelmeta().custom_metadata_map
        self.vocabulary: list[str] = metadata[VOCABULARY_KEY].split("\n")
        self._input_names = [entry.name for entry in self._session.get_inputs()]
        has_joins = any(entry.name == "joins" for entry in self._session.get_outputs())
        self._output_names = ["probabilities", "joins"] if has_joins else ["probabilities"]

    def run(self, inputs: Inputs) -> Outputs:
        feed = {name: inputs[name] for name in self._input_names}
        return Outputs(*self._session.run(self._output_names, feed))

    def score(
        self, texts: Sequence[Sequence[TokenFeatures]], tags: Sequence[Sequence[str]]
    ) -> list[TokenScores]:
        """Each token's rounded outputs. Padding and the other texts do not change them."""
        lengths = list(map(len, texts))
        scores = [TokenScores([], [])] * len(texts)
        for group in _similar_lengths(lengths):
            outputs = self.run(network_inputs([texts[i] for i in group], [tags[i] for i in group]))
            given = np.array([output for output in outputs if output is not None], np.float64)
            probabilities, *joins = (np.rint(given * _SCALE) / _SCALE).tolist()
            for row, index in enumerate(group):
                size = lengths[index]
                inner = joins[0][row][: size - 1] if joins else [NO_JOIN] * (size - 1)
                scores[index] = TokenScores(probabilities[row][:size], [*inner, NO_JOIN])
        return scores


def _similar_lengths(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Groups of indices; a new one starts where padding would cost more than another run."""
    group: list[int] = []
    padding = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if group:
            width = lengths[group[0]]
            padding += width - lengths[index]
            if padding > _RUN_COST_IN_TOKENS or width * len(group) >= _MAX_RUN_TOKENS:
                yield group
                group, padding = [], 0
        group.append(index)
    if group:
        yield group
