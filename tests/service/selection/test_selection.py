import pytest

from emplite.options import Options
from emplite.selection.ranking import merge, select
from emplite.text.tokens import tokenize, tokenize_items


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [1]),
        ({"top_m": 3}, [1, 3, 2]),
        ({"top_m": 99}, [1, 3, 2, 0]),
        ({"threshold": 0.5}, [1, 3, 2]),
        ({"threshold": 0}, [1, 3, 2, 0]),
        ({"threshold": 0.8}, []),
        ({"threshold": 0.5, "top_m": 2}, [1, 3]),
    ],
)
def test_best_first_with_ties_to_the_earlier_word_and_no_links(options, expected):
    tokenized = tokenize("a b c d example.org")
    assert select(tokenized, [0.1, 0.7, 0.5, 0.7, 0.9], Options(**options)) == expected


@pytest.mark.parametrize(("words", "chosen"), [(1, 1), (5, 1), (8, 2), (12, 3), (16, 4), (40, 4)])
@pytest.mark.parametrize("ending", ["! ", "\n"])
def test_automatic_selection_is_by_sentence(words, chosen, ending):
    tokenized = tokenize("go " * words + ending + "on " * words)
    selected = select(tokenized, [0.1] * words + [0.9] * words, Options())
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
def test_neighbours_merge_across_spaces_alone(given, spans):
    text = given if isinstance(given, str) else " ".join(given)
    words = (tokenize if isinstance(given, str) else tokenize_items)(given).words
    marks = merge(text, words, [0.5] * len(words), range(len(words)))
    assert [text[mark.start : mark.end] for mark in marks] == spans
