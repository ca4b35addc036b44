from pathlib import Path

import numpy as np
import pytest

from emplite.model.bundle import default_folder
from emplite_training.adapt.lessons import LessonMaker
from emplite_training.adapt.reading import read_examples
from emplite_training.adapt.start import Start


def lessons_for(style, *, everywhere=False):
    examples = read_examples(Path(__file__).with_name("styles") / f"{style}.md").examples
    pieces = [piece for example in examples for piece in example.pieces()]
    start = Start(default_folder(), [piece.tokens for piece in pieces])
    return start, LessonMaker(start, everywhere=everywhere, line_count=1500).make(pieces)


def test_a_narrow_style_reaches_the_rest_of_its_class_and_nothing_else():
    start, lessons = lessons_for("day")
    columns = lessons.lines.columns
    words = np.array(["", "", *start.vocabulary])[columns["word_ids"]]
    is_marked = columns["targets"] >= 0.8
    assert not lessons.is_limited
    assert is_marked[words == "saturday"].mean() > 0.8  # which no example has
    assert not is_marked[np.isin(words, ["free", "morning", "every"])].mean() > 0.1


@pytest.mark.parametrize("everywhere", [False, True])
def test_a_broad_style_is_limited_unless_it_is_wanted_everywhere(everywhere):
    lines, is_limited = lessons_for("verbs", everywhere=everywhere)[1]
    starts = lines.lengths.cumsum() - lines.lengths
    restyled = np.maximum.reduceat(lines.columns["targets"], starts) >= 0.8
    assert is_limited != everywhere
    assert (restyled.mean() > 0.6) == everywhere
