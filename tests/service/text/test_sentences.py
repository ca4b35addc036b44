"""Sentences, lists and wrapped lines, and the windows that follow from them."""

import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.support import awkward_texts, close_to, probabilities

from emplite.model.windows import MAX_WINDOW, windows
from emplite.text.sentences import sentence_stops
from emplite.text.tokens import tokenize, tokenize_items

PARAGRAPH = (
    "Our bakery opens on Monday in the old Union Station building, and the first 50 guests get a "
    "free loaf. Maria and I have waited for this day since 2019, so please come and say hello."
)


def sentences(text):
    tokenized = tokenize(text)
    ranges = pairwise([0, *sentence_stops(tokenized)])
    return [" ".join(tokenized.tokens[start:stop]) for start, stop in ranges]


def lines(text):
    tokenized = tokenize(text)
    return [" ".join(tokenized.tokens[start:stop]) for start, stop in windows(tokenized)]


def test_a_sentence_ends_after_its_closing_marks():
    assert sentences('Dr. Lee said "go!" We went') == ['Dr. Lee said " go ! "', "We went"]


@pytest.mark.parametrize(
    "text",
    [
        "Rest for 10 min. before slicing",
        "add 2 tbsp. of oil and 8oz. of rice",
        "The No. 2 seed is in Fig. 4",
        "Ask Capt. Reyes or J. R. Smith",
        "Two Calif. towns, 3 ft., no more",
    ],
)
def test_an_abbreviation_ends_no_sentence(text):
    assert len(sentences(text)) == 1


@pytest.mark.parametrize(
    "text", ["Bake for 20 min. Serve hot", "we won. it was fun", "So do I. Come", "Act now. 5 left"]
)
def test_other_full_stops_do(text):
    assert len(sentences(text)) == 2


@pytest.mark.parametrize(
    "markers",
    [
        *[
            "1. 2.",
            "9) 10)",
            "(1) (2)",
            "a. b.",
            "A. B.",
            "a) b)",
            "I. II.",
            "iii. iv.",
            "1.1. 1.2.",
        ],
        *["- -", "* *", "• •", "– –", "▪ ▪", "\uf0b7 \uf0b7", "✅ 👍🏽", "# ##"],
    ],
)
def test_a_lists_lines_score_as_they_do_alone(emphasizer, markers):
    first, second = markers.split()
    text = f"Goals\n{first} Open a second shop\n  {second}\thire a baker"
    assert lines(text) == ["Goals", "Open a second shop", "hire a baker"]
    result = emphasizer.emphasize(text, threshold=0)
    alone = emphasizer.emphasize_batch(lines(text))
    scores = [word.probability for word in result.words if word.selected]
    assert scores == close_to([score for line in alone for score in probabilities(line)])


def test_a_count_inside_a_line_is_a_list_but_other_numbers_and_initials_are_not():
    assert lines("Steps: 1) mix 2) bake") == ["Steps :", "mix", "bake"]
    for text in ["We scored 2. They scored 3. Sad", "A. A. Milne wrote it", "2019. What a year"]:
        assert all(word.selectable for word in tokenize(text).words)


@pytest.mark.parametrize("ending", ["\n", "\r\n", " \n  "])
@pytest.mark.parametrize("width", [16, 24, 32, 42, 60, 72, 80])
def test_wrapping_changes_nothing(width, ending):
    wrapped = ending.join(textwrap.wrap(PARAGRAPH, width))
    assert (sentences(wrapped), lines(wrapped)) == (sentences(PARAGRAPH), lines(PARAGRAPH))


@pytest.mark.parametrize(
    "text",
    [
        "Nobody in the whole building knew what to do with\nthem",
        "We would love to see you at the party on\nFriday",
        "I never thought\nwe would win.",
        "SAVE THE\nDATE",
        "- Ask each customer what they liked\n  best",
        "Fortune favours the bold.\n— Virgil",
    ],
)
def test_lines_that_are_scored_together(text):
    assert len(lines(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Annual Spring Community Garden Plant Sale\nSaturday, May 3\nEveryone is welcome!",
        "Shopping list\nmilk\neggs",
        "Please bring these things with you:\ntowel\nsunscreen",
        "Sign in\nPlan A\nLog out",
        "cut the cost of every delivery\nhire two more drivers this year\nopen a depot",
        "We open at nine.\nWe close at five.",
        "Cut the cost of every delivery that we make\nHire two more drivers by the end of the year",
    ],
)
def test_lines_that_are_scored_apart(text):
    assert len(lines(text)) == len(sentences(text)) == text.count("\n") + 1


def test_a_blank_line_always_ends_a_sentence():
    assert lines("This is one of the\n \nbest days") == ["This is one of the", "best days"]


def test_items_follow_the_same_rules():
    text = "Our plan\n1. Open one of\nthe shops\n2. Rest"
    tokenized = tokenize_items(text.replace("\n", "\n ").split(" "))
    assert [tokenized.tokens[start] for start in tokenized.line_starts] == ["1", "2"]
    assert [i for i, word in enumerate(tokenized.words) if not word.selectable] == [2, 8]


@given(st.lists(awkward_texts | st.just("on " * 60), max_size=5), st.booleans())
def test_windows_cover_any_text(parts, as_items):
    tokenized = tokenize_items(parts) if as_items else tokenize("\n".join(parts))
    ranges = windows(tokenized)
    assert [i for start, stop in ranges for i in range(start, stop)] == list(
        range(len(tokenized.tokens))
    )
    assert all(0 < stop - start <= MAX_WINDOW for start, stop in ranges)


@pytest.mark.parametrize("text", ["on " * 49, "on " * 500, "a b c d e f go. " * 40, "go." * 200])
def test_no_window_of_a_long_line_is_a_scrap(text):
    assert all(stop - start >= MAX_WINDOW / 4 for start, stop in windows(tokenize(text)))


def test_windows_end_where_sentences_do():
    assert {line[:5] for line in lines("Start two three four five six seven. " * 30)} == {"Start"}


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("3. Bees\n3.1 Hives\n3.2 Honey", ["3.", "3.1", "3.2"]),
        ("4.6 Frames\n4.7 Smoke", ["4.6", "4.7"]),
        ("01 Arrival\n02 Lunch", ["01", "02"]),
        ("1 Soil\n2 Seeds\n3 Water", ["1", "2", "3"]),
        ("1 Bedroom\n2 Baths", []),
        ("1.5 GB free\n2.5 GB paid", []),
        ("For bags, dial 1. For coats, dial 2. Thank you", []),
    ],
)
def test_an_outlines_numbers_are_told_from_figures(text, numbers):
    words = tokenize(text).words
    assert [text[word.start : word.end] for word in words if not word.selectable] == numbers
