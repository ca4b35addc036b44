from collections import Counter
from math import nan

import numpy as np
import pytest

from emplite_training.cache import Cache
from emplite_training.data.labels import LabelledLine
from emplite_training.recipe import AugmentSettings, FitSettings
from emplite_training.student.dataset import Examples
from emplite_training.student.encoding import TextEncoder
from emplite_training.student.labelled_files import LabelledFiles

TABLE = """kind\ttokens\temphasis\tjoin
Poster\tBig sale\t50 90\t70
quote\tBe kind today\t10 80 20\t5 5
chat\tsee you all there\t1 2 3 4\t
poster\tHELD OUT !\t1 2 3\t5 5
"""


@pytest.fixture
def encoder(paper):
    return TextEncoder(["big", "sale"], paper.packed_tagger)


def test_lines_without_a_teachers_states_get_zeros_beside_those_that_have_them(encoder):
    line = LabelledLine(["Big", "sale"], [0.5, 1], [0.75, nan])
    parts = [encoder.labelled([line]), encoder.labelled([line], states=np.ones((2, 3), "float16"))]
    assert Examples.concatenate(parts).columns["states"].sum(1).tolist() == [0, 0, 3, 3]


def test_words_are_as_weakly_joined_as_the_punctuation_that_was_stripped(encoder):
    line = LabelledLine(["Big", "sale", ",", "now"], [0.5, 1, 0, 0.25], [0.75, 0.5, 0.125, nan])
    examples, augment = encoder.labelled([line]), AugmentSettings(strip_punctuation=1)
    (plan,) = examples.plan_epoch(FitSettings(), augment, np.random.default_rng(0))
    batch = examples.batch(plan)
    assert batch["targets"].tolist() == [[0.5, 1, 0.25]]
    assert batch["joins"][0, :2].tolist() == [0.75, 0.125]


def test_a_files_lines_are_seen_as_often_as_their_kind_says_and_held_out_ones_never(
    encoder, tmp_path
):
    (path := tmp_path / "part.tsv").write_text(TABLE)
    files = LabelledFiles([path], frozenset({"heldout"}), Cache(tmp_path))

    def seen_by_length(kind_repeats):
        (examples,) = files.examples(encoder, kind_repeats)
        rng, fit, augment = np.random.default_rng(0), FitSettings(), AugmentSettings()
        epochs = [examples.plan_epoch(fit, augment, rng) for _ in range(200)]
        return Counter(int(n) for plans in epochs for plan in plans for n in plan.lengths)

    assert files.kind_counts == {"poster": 1, "quote": 1, "chat": 1}
    assert seen_by_length({"POSTER": 2.5}) == {2: pytest.approx(500, abs=25), 3: 200, 4: 200}
    assert seen_by_length({"quote": 3, "*": 0}) == {3: 600}
    (examples,) = files.examples(encoder, {})
    assert sum(column.nbytes for column in examples.columns.values()) < 32 * 9  # for nine tokens
