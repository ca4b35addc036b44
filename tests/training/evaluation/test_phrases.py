import pytest

from emplite_training.data.corpus import LabelledText, Row
from emplite_training.evaluation.phrases import phrase_scores

ITEMS = ["Do", "n't", "miss", "New", "York", "!"]
# Each string is one reader's marks on the items. The third reader also marked the punctuation.
READERS = ["...xx.", "...xx.", "...xxx", ".xx...", "......"]
TEXT = LabelledText(
    tuple(
        Row("", item, 0.5, None, tuple(reader[index] == "x" for reader in READERS))
        for index, item in enumerate(ITEMS)
    )
)


@pytest.mark.parametrize(
    ("selected", "expected"),
    [
        (["New York"], (1, 0, 1, 1 / 2)),
        (["York"], (0, 1, 0, 1 / 4)),
        (["Don't miss"], (1, 0, 1, 1 / 2)),
        (["Don't", "New York"], (0, 0, 1 / 2, 3 / 4)),
    ],
)
def test_the_measures_count_words_against_each_readers_marks(emphasizer, selected, expected):
    def emphasize(text):
        assert text == "Don't miss New York!"
        return emphasizer.emphasize(text, always=selected, unit="word", top_m=1)

    assert phrase_scores([TEXT], emphasize) == pytest.approx(expected)


def test_texts_without_readers_marks_have_no_measures(emphasizer):
    assert phrase_scores([LabelledText((Row("", "Sale", 1, None),))], emphasizer.emphasize) is None
