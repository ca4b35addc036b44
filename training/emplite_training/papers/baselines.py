"""Scores that need no network."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np
import yake

from emplite_training.data.corpus import LabelledText
from emplite_training.data.spelling import ordinary_text

Texts = Sequence[LabelledText]


def random_scores(texts: Texts, seed: int) -> list[list[float]]:
    rng = np.random.default_rng(seed)
    return [rng.random(len(text.rows)).tolist() for text in texts]


def word_means(texts: Texts, train: Texts) -> list[list[float]]:
    """Each word's mean probability in `train`; an unseen word gets that of words seen once."""
    labels = defaultdict(list)
    for row in (row for text in train for row in text.rows):
        labels[row.item.lower()].append(row.probability)
    unseen = [values[0] for values in labels.values() if len(values) == 1] or [0.5]
    means = {word: fmean(values) for word, values in labels.items()}
    default = fmean(unseen)
    return [[means.get(item.lower(), default) for item in text.items] for text in texts]


def keywords(texts: Texts) -> list[list[float]]:
    """YAKE's single-word keywords, above all other tokens. A lower YAKE score is a better one."""
    extractor = yake.KeywordExtractor(n=1, top=100)
    scores = []
    for text in texts:
        found = extractor.extract_keywords(ordinary_text(text.items)[0])
        by_word = {word.lower(): 1 / (1 + score) for word, score in found}
        scores.append([by_word.get(item.lower(), 0.0) for item in text.items])
    return scores
