"""Run a network on texts, and watch it on the held-out ones while it trains."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from emplite_training.data.labels import LabelledLine
from emplite_training.data.splits import Splits
from emplite_training.evaluation import marks, match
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
        splits: Splits,
        teacher_labels: Mapping[str, Sequence[LabelledLine]],
    ) -> None:
        """`teacher_labels` holds held-out lines by their kind, and may be empty."""
        self._objective, self.holdout = objective, splits.holdout
        self.encoded = encoder.encode([text.tokens for text in self.holdout])
        self._marked = splits.marked_holdout if splits.marked else []
        self._encoded_marked = self._marked and encoder.encode([t.tokens for t in self._marked])
        self._by_kind = {kind: encoder.labelled(lines) for kind, lines in teacher_labels.items()}

    def score(self, network: Network) -> float:
        """The task's score against people's labels."""
        return match.token_score(self.holdout, predict(network, self._objective, self.encoded))

    def other_scores(self, network: Network) -> dict[str, float]:
        """Steadier guides than the score: the error against the teachers, and the editor's bold."""
        scores = {}
        for kind, examples in self._by_kind.items():
            predicted = np.concatenate(predict(network, self._objective, examples))
            errors = predicted - examples.columns["targets"]
            scores[f"RMSE on {kind}"] = float(np.mean(errors**2) ** 0.5)
        if self._encoded_marked:
            rows = predict(network, self._objective, self._encoded_marked)
            scores["top word bold"] = marks.top_token_is_bold(self._marked, rows)
        return scores
