from collections import Counter
from math import nan

import numpy as np
import pytest

from emplite_training.data.corpus import fingerprint
from emplite_training.data.marked import HELD_OUT, marked_files, read_marked
from emplite_training.data.splits import load_splits
from emplite_training.errors import TrainingError
from emplite_training.evaluation.marks import mark_scores
from emplite_training.recipe import DataSettings


def read(tmp_path, content):
    (path := tmp_path / "marked.txt").write_bytes(content)
    return list(read_marked(path))


def test_brackets_become_emphasis_and_joins(tmp_path):
    (text,) = read(tmp_path, b"# Road  Sign\n\n[Don't stop, please] on the {bridge}!\n")
    assert (text.kind, text.text) == ("road sign", "Don't stop, please on the bridge!")
    assert text.tokens == ["Do", "n't", "stop", ",", "please", "on", "the", "bridge", "!"]
    assert np.round(text.line.emphasis, 1).tolist() == [0.9] * 5 + [0, 0, 0.3, 0]
    np.testing.assert_equal(text.line.joins, [1, 1, 1, 1, 0, nan, 0, 0, nan])


def test_phrases_side_by_side_are_not_joined(tmp_path):
    (text,) = read(tmp_path, b"[Gate] [shut]")
    assert text.line.joins[0] == 0


def test_a_file_from_windows_reads_the_same(tmp_path):
    lines = "# sign\nGate [shut] at {dusk} \n"
    assert read(tmp_path, lines.replace("\n", "\r\n").encode("utf-16")) == read(
        tmp_path, lines.encode()
    )


@pytest.mark.parametrize("line", [b"a [b", b"a [b {c}]", b"a [b} c", b"a [] b"])
def test_wrong_brackets_are_named_by_their_line(tmp_path, line):
    with pytest.raises(TrainingError, match=r"marked\.txt:2: brackets"):
        read(tmp_path, b"[fine]\n" + line)


def test_the_built_in_lines_can_be_read_and_leave_out_the_held_out_file(tmp_path):
    paths = marked_files(tmp_path, ["built-in"])
    kinds = Counter(text.kind for path in paths for text in read_marked(path))
    assert HELD_OUT not in paths
    assert min(kinds[text.kind] for text in read_marked(HELD_OUT)) > 100


def test_a_copy_of_a_held_out_line_is_never_trained_on(data, tmp_path):
    held_out = next(read_marked(HELD_OUT))
    (path := tmp_path / "own.txt").write_text(f"[{held_out.text.upper()}]\nGate [shut]", "utf-8")
    splits = load_splits(data, DataSettings(marked=[str(path)]))
    assert [fingerprint(text.tokens) for text in splits.marked] == ["gateshut"]


def test_scores_count_words_on_the_lines_that_have_bold(tmp_path, emphasizer):
    texts = read(tmp_path, b"[red fox] runs\n{red} fox [sleeps]\nred fox barks")
    scores = mark_scores(
        texts, lambda text: emphasizer.emphasize(text, always=["red"], top_m=1, unit="word")
    )
    assert scores["f1"] == pytest.approx(2 * 1 / (2 + 3))  # two words selected, and three bold
