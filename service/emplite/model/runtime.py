"""Run the ONNX network on one CPU thread."""

import os
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from emplite.model.features import Inputs, TokenFeatures, network_inputs

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported

import onnxruntime

VOCABULARY_KEY = "vocabulary"
DECIMALS = 4

_MAX_CALL_TOKENS = 512
_CALL_COST_IN_TOKENS = 16


def open_session(model: bytes | str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The default thread pool spins, and ignores a container's CPU limit.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan for every input shape ever seen
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Runtime:
    def __init__(self, model: bytes) -> None:
        self._session = open_session(model)
        metadata = self._session.get_modelmeta().custom_metadata_map
        self.vocabulary: list[str] = metadata[VOCABULARY_KEY].split("\n")
        self._input_names = [entry.name for entry in self._session.get_inputs()]

    def run(self, inputs: Inputs) -> NDArray[np.float32]:
        feed = {name: inputs[name] for name in self._input_names}
        probabilities: NDArray[np.float32] = self._session.run(["probabilities"], feed)[0]
        return probabilities

    def score(
        self, texts: Sequence[Sequence[TokenFeatures]], tags: Sequence[Sequence[str]]
    ) -> list[list[float]]:
        """Each token's rounded probability. Padding and batch mates do not change it."""
        scores: list[list[float]] = [[]] * len(texts)
        for group in _similar_lengths([len(text) for text in texts]):
            inputs = network_inputs([texts[i] for i in group], [tags[i] for i in group])
            rows = self.run(inputs).astype(np.float64).round(DECIMALS).tolist()
            for index, row in zip(group, rows, strict=True):
                scores[index] = row[: len(texts[index])]
        return scores


def _similar_lengths(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Groups of indices; a new one starts where padding would cost more than another call."""
    group: list[int] = []
    padding = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if group:
            width = lengths[group[0]]
            padding += width - lengths[index]
            if padding > _CALL_COST_IN_TOKENS or width * len(group) >= _MAX_CALL_TOKENS:
                yield group
                group, padding = [], 0
        group.append(index)
    if group:
        yield group
