"""Turn tokens into examples, with one vocabulary and one tagger."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emplite.model.features import Featurizer
from emplite.model.tagger import Tagger, unpack_tagger
from emplite_training.cache import digest
from emplite_training.data.labels import LabelledLine
from emplite_training.student.dataset import Examples

Texts = Sequence[Sequence[str]]


class TextEncoder:
    def __init__(
        self,
        vocabulary: Sequence[str],
        packed_tagger: bytes,
        *,
        vectors: Callable[[Texts], NDArray[np.float16]] | None = None,
    ) -> None:
        """`vectors` gives a row for each token, for a network that reads those and no words."""
        self.key = digest(vocabulary, hashlib.sha256(packed_tagger).hexdigest(), bool(vectors))
        self._featurizer = Featurizer(vocabulary)
        self._tagger = Tagger(unpack_tagger(packed_tagger))
        self._vectors = vectors

    def encode(self, texts: Texts) -> Examples:
        examples = Examples.encode(texts, self._featurizer, self._tagger)
        if self._vectors:
            examples.columns["vectors"] = self._vectors(texts)
        return examples

    def labelled(
        self,
        lines: Sequence[LabelledLine],
        *,
        repeats: ArrayLike = 1,
        editor_share: float = 0,
        states: NDArray[np.float16] | None = None,
    ) -> Examples:
        """`repeats` is one number or one for each line; `states` has a row for each token."""
        examples = self.encode([line.tokens for line in lines])
        examples.columns["editor_shares"] = np.full(examples.lengths.sum(), editor_share, "float16")
        if states is not None:
            examples.columns["states"] = states
        return examples.with_labels(lines, repeats=repeats)
