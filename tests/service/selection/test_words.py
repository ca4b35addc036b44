"""Words are chosen by probability alone."""

import pytest

from emplite.options import Options
from emplite.selection import select


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"unit": "word"}, [1]),
        ({"top_m": 3}, [1, 3, 2]),
        ({"top_m": 99}, [1, 3, 2, 0]),
        ({"threshold": 0.5}, [1, 3, 2]),
        ({"threshold": 0}, [1, 3, 2, 0]),
        ({"threshold": 0.8}, []),
        ({"threshold": 0.5, "top_m": 2}, [1, 3]),
    ],
)
def test_best_first_with_ties_to_the_earlier_word_and_no_links(scored, options, expected):
    text = scored("a b c d example.org", [0.1, 0.7, 0.5, 0.7, 0.9])
    assert select(text, Options(**options)).top == expected


@pytest.mark.parametrize(("words", "chosen"), [(1, 1), (5, 1), (8, 2), (12, 3), (16, 4)])
@pytest.mark.parametrize("ending", ["! ", "\n\n"])
def test_automatic_selection_is_by_sentence(scored, words, chosen, ending):
    text = scored("go " * words + ending + "On " * words, [0.1] * words + [0.9] * words)
    selected = select(text, Options(unit="word")).top
    assert selected == [*range(words, words + chosen), *range(chosen)]


@pytest.mark.parametrize(
    ("given", "spans"),
    [
        ("a b \u00a0c", ["a b \u00a0c"]),
        ("a, b", ["a", "b"]),
        ("a 🔥 b", ["a", "b"]),
        ("a\nb \x0b c", ["a", "b", "c"]),
        ("50%off", ["50%off"]),
        (["a\n", "b", "c"], ["a\n", "b c"]),
    ],
)
def test_neighbours_merge_across_spaces_alone(scored, given, spans):
    text = scored(given, [])
    marks = select(text, Options(top_m=99, unit="word")).marks
    assert [text.text[mark.start : mark.end] for mark in marks] == spans
