"""Run a network on texts, and watch it on the held-out ones while it trains."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from emplite_training.data.corpus import LabelledText
from emplite_training.data.labels import LabelledLine
from emplite_training.evaluation import match
from emplite_training.student.dataset import Examples
from emplite_training.student.encoding import TextEncoder
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective


@torch.inference_mode()
def predict(network: Network, objective: Objective, examples: Examples) -> list[list[float]]:
    """Each text's token scores."""
    network.eval()
    scores = []
    for batch in examples.in_order():
        rows = objective.scores(network(batch).logits).tolist()
        scores += [row[:length] for row, length in zip(rows, batch["lengths"], strict=True)]
    return scores


class Validation:
    def __init__(
        self,
        objective: Objective,
        encoder: TextEncoder,
        holdout: Sequence[LabelledText],
        teacher_labels: Mapping[str, Sequence[LabelledLine]],
    ) -> None:
        """`teacher_labels` holds held-out lines by their kind, and may be empty."""
        self._objective, self.holdout = objective, holdout
        self.encoded = encoder.encode([text.tokens for text in holdout])
        self._by_kind = {kind: encoder.labelled(lines) for kind, lines in teacher_labels.items()}

    def score(self, network: Network) -> float:
        """The task's score against people's labels."""
        return match.token_score(self.holdout, predict(network, self._objective, self.encoded))

    def errors(self, network: Network) -> dict[str, float]:
        """For each kind, the root mean square error against the teachers: a steadier guide."""
        errors = {}
        for kind, examples in self._by_kind.items():
            predicted = np.concatenate(predict(network, self._objective, examples))
            errors[kind] = float(np.mean((predicted - examples.columns["targets"]) ** 2) ** 0.5)
        return errors
