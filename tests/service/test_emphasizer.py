import inspect
import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.support import awkward_texts, close_to, probabilities, run

import emplite
from emplite import InputError

SALE = "Don't miss our winter sale!"


def test_content_words_outrank_function_words(emphasizer):
    result = emphasizer.emphasize("The secret of happiness is freedom.", top_m=3)
    assert {word.text for word in result.top} == {"secret", "happiness", "freedom"}
    assert [word.pos for word in result.words] == ["DT", "NN", "IN", "NN", "VBZ", "NN"]
    assert result.warnings == []


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Won’t stop, we‘re near", "Won't stop, we're near"),
        ("Won´t stop, weʼre near", "Won't stop, we're near"),
        ("«Go» „far“ now…", '"Go" "far" now...'),
        ("Big\tnews\u00a0is\u2009 here", "Big news is here"),
        ("One\r\ntwo\x0bthree\u2028four", "One\ntwo\nthree\nfour"),
        ("Re\u0301sume\u0301 tips", "Résumé tips"),
        ("\ufeffWon\xadder\u200bful ﬁnds", "Wonderful finds"),
        ("𝐇𝐮𝐠𝐞 ｓａｌｅ ５０％ off", "Huge sale 50% off"),
        ("DON'T MISS OUR SALE", "don't miss our sale"),
        ("Don't Miss Our Sale", "don't miss our sale"),
    ],
)
def test_variants_score_the_same(emphasizer, typed, clean):
    assert probabilities(emphasizer.emphasize(typed)) == probabilities(emphasizer.emphasize(clean))


@given(awkward_texts)
def test_offsets_are_right_in_every_unit(emphasizer, text):
    units = ("codepoint", "utf-32-le", 4), ("utf16", "utf-16-le", 2), ("utf8", "utf-8", 1)
    for unit, codec, width in units:
        result, encoded = emphasizer.emphasize(text, offsets=unit), text.encode(codec)
        assert result.text == text
        for entry in result.words + result.spans:
            assert encoded[entry.start * width : entry.end * width].decode(codec) == entry.text


@given(st.lists(awkward_texts, max_size=6))
def test_each_item_of_words_gets_one_entry(emphasizer, items):
    result = emphasizer.emphasize(words=items)
    assert result.text == " ".join(items)
    assert [result.text[word.start : word.end] for word in result.words] == items


def test_items_with_no_word_are_never_selected(emphasizer):
    items = ["sale!", " now", "n't", ".", "-LRB-", " ", "", "example.org"]
    words = emphasizer.emphasize(words=items, top_m=99).words
    assert [word.selected for word in words] == [True] * 3 + [False] * 5
    assert [(word.probability, word.pos) for word in words[5:7]] == [(0, None)] * 2
    assert words[3].pos == "."


def test_words_and_text_score_alike(emphasizer):
    text = "“Never” give up, it's worth it!"
    split = emphasizer.emphasize(words=text.split())
    assert probabilities(split) == probabilities(emphasizer.emphasize(text))


def test_a_word_takes_its_tokens_highest_probability_and_first_tag(emphasizer):
    do, nt, _ = emphasizer.emphasize(words=["Do", "n't", "stop"]).words
    word = emphasizer.emphasize("Don't stop").words[0]
    assert (word.probability, word.pos) == (max(do.probability, nt.probability), do.pos)


@given(st.lists(awkward_texts | st.sampled_from([SALE, "on and " * 60]), max_size=12))
def test_the_other_texts_of_a_batch_change_nothing(emphasizer, texts):
    for text, result in zip(texts, emphasizer.emphasize_batch(texts), strict=True):
        assert probabilities(result) == close_to(probabilities(emphasizer.emphasize(text)))


def test_a_bad_item_fails_alone_in_a_batch_of_any_length(emphasizer):
    results = emphasizer.emphasize_batch(iter([None, "x" * 10_001, "\ud83c", *[SALE] * 300]))
    codes = [result.code for result in results[:3]]
    assert codes == ["invalid_request", "text_too_long", "invalid_request"]
    assert [result.text for result in results[3:]] == [SALE] * 300
    with pytest.raises(InputError, match="list of strings"):
        emphasizer.emphasize_batch(SALE)


def test_a_pool_of_processes_gives_the_same_results(emphasizer):
    texts = [SALE, "Dream big", "Start small"]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(emphasizer.emphasize, texts) == list(map(emphasizer.emphasize, texts))


def test_a_long_text_is_scored_to_its_end(emphasizer):
    result = emphasizer.emphasize("we sing " * 1249 + "forever!")
    assert len(result.words) == 2499
    assert result.words[-1].text == "forever"
    assert min(probabilities(result)) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "exactly one"),
        ({"text": "a", "words": ["a"]}, "exactly one"),
        ({"text": b"a"}, "string"),
        ({"words": "a b"}, "list"),
        ({"words": ["a", 1]}, "string"),
        ({"words": ["a"] * 5001}, "10,000"),
        ({"text": "a", "top_m": 0}, "top_m"),
        ({"text": "a", "top_m": True}, "top_m"),
        ({"text": "a", "top_m": 1.5}, "top_m"),
        ({"text": "a", "threshold": float("nan")}, "threshold"),
        ({"text": "a", "format": "rtf"}, "markdown"),
        ({"text": "a", "markers": "<>"}, "markers"),
        ({"text": "a", "markers": ["\ud83c", ""]}, "markers"),
        ({"text": "a", "markers": ["<", ">"], "format": "html"}, "not both"),
    ],
)
def test_wrong_calls_name_their_cause(emphasizer, arguments, cause):
    with pytest.raises(InputError, match=cause):
        emphasizer.emphasize(**arguments)


def test_help_shows_each_option(emphasizer):
    assert {"text", "words", "top_m", "escape"} < {
        *inspect.signature(emphasizer.emphasize).parameters
    }


def test_numpy_numbers_are_numbers(emphasizer):
    assert len(emphasizer.emphasize(SALE, top_m=np.int64(3), threshold=np.float32(0)).top) == 3


def test_threads_can_share_an_emphasizer(emphasizer):
    texts = [f"Offer number {number} ends very soon" for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(emphasizer.emphasize, texts)) == list(map(emphasizer.emphasize, texts))


def test_public_surface():
    expected = "BundleError EmpLiteError Emphasizer InputError Notice Result Span TopWord Word"
    assert {*emplite.__all__} == {
        *expected.split(),
        "Change",
        "DocumentLimits",
        "MarkedDocument",
        "__version__",
    }
    assert InputError.__bases__ == (emplite.EmpLiteError, ValueError)
    assert issubclass(emplite.BundleError, emplite.EmpLiteError)


def test_the_library_loads_no_web_stack_no_training_and_no_telemetry():
    script = (
        "import os, sys, emplite; emplite.Emphasizer(); print(os.environ['ORT_DISABLE_TELEMETRY'],"
        "{'fastapi', 'torch', 'emplite_training'} & set(sys.modules))"
    )
    assert run(sys.executable, "-c", script, env={}) == "1 set()\n"
