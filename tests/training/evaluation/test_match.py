import numpy as np
import pytest

from emplite_training.data.corpus import read_labelled
from emplite_training.evaluation import match
from emplite_training.evaluation.scores import word_length


def test_ties_with_the_last_gold_token_count_and_short_texts_are_left_out():
    table = match.overlaps([[0.9, 0.5, 0.5, 0.1], [1, 0]], [[0.2, 0.1, 0.9, 0.3], [1, 0]])
    np.testing.assert_allclose(table, [[0, 1 / 2, 2 / 3, np.nan], [1, np.nan, np.nan, np.nan]])
    assert match.match_m(table) == pytest.approx([1 / 2, 1 / 2, 2 / 3])


def test_the_organisers_check_values(real_data):
    dev = read_labelled(real_data / "semeval2020" / "dev.txt")
    table = match.overlaps([text.probabilities for text in dev], list(map(word_length, dev)))
    assert match.match_m(table) == pytest.approx([0.4082, 0.5902, 0.6695, 0.7250], abs=5e-5)
    low, high = match.bootstrap_interval(table)
    assert 0.57 < low < 0.5982 < high < 0.63
