"""The library: every name in `emplite.__all__`, and every documented call."""

import dataclasses
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from tests.support import close_to, probabilities

import emplite
from emplite import (
    BundleError,
    Emphasizer,
    EmpLiteError,
    InputError,
    Notice,
    Result,
    Span,
    TopWord,
    Word,
)

TEXT = "Don't miss our winter sale!"
WORD = {"text": "Big", "start": 0, "end": 3, "pos": "JJ", "probability": 0.5, "selected": True}
TOP_WORD = {"index": 0, "text": "Big", "probability": 0.5}
SPAN = {"text": "Big", "start": 0, "end": 3}
NOTICE = {"code": "not_english", "message": "Not English."}
RESULT = {
    "text": "Big",
    "words": [Word(**WORD)],
    "top": [TopWord(**TOP_WORD)],
    "spans": [Span(**SPAN)],
    "warnings": [Notice(**NOTICE)],
    "model": "mine",
}


def test_the_exported_names():
    errors = {"BundleError", "EmpLiteError", "InputError"}
    results = {"Notice", "Result", "Span", "TopWord", "Word"}
    assert {"Emphasizer", "__version__", *errors, *results} <= set(emplite.__all__)
    assert isinstance(emplite.__version__, str)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        (Word, WORD),
        (TopWord, TOP_WORD),
        (Span, SPAN),
        (Notice, NOTICE),
        (Result, RESULT),
        (Result, RESULT | {"formatted": "**Big**"}),
    ],
)
def test_result_classes_are_built_by_position_and_by_name(kind, fields):
    built = kind(*fields.values())
    assert built == kind(**fields)
    assert {name: getattr(built, name) for name in fields} == fields
    assert fields.keys() <= dataclasses.asdict(built).keys()


def test_a_result_built_by_hand_becomes_json():
    result = Result(**RESULT)
    fields = result.to_dict()
    assert fields == json.loads(result.to_json())
    assert result.formatted is None
    assert "formatted" not in fields
    for name, item in {"words": WORD, "top": TOP_WORD, "spans": SPAN, "warnings": NOTICE}.items():
        assert item.items() <= fields[name][0].items()


def test_the_errors():
    assert issubclass(InputError, ValueError)
    assert issubclass(InputError, EmpLiteError)
    assert issubclass(BundleError, EmpLiteError)
    assert InputError("wrong").code == "invalid_request"
    for error in (InputError("wrong", "mine"), InputError(message="wrong", code="mine")):
        assert (str(error), error.code) == ("wrong", "mine")


def test_a_result_is_the_answer_over_http(emphasizer, client):
    options = {"top_m": 2, "threshold": 0, "format": "html", "offsets": "utf16"}
    result = emphasizer.emphasize(TEXT, **options)
    assert result.to_dict() == client.post("/emphasize", json={"text": TEXT, **options}).json()
    kinds = [type(items[0]) for items in (result.words, result.top, result.spans)]
    assert (type(result), kinds) == (Result, [Word, TopWord, Span])
    assert result.text == TEXT
    assert result.formatted.count("<strong>") == len(result.spans)


def test_a_caller_may_edit_a_result(emphasizer):
    result = emphasizer.emphasize("Sale", top_m=1)
    result.words[0].selected = False
    result.warnings.append(Notice(**NOTICE))
    result.formatted = "Sale"
    fields = result.to_dict()
    assert (fields["words"][0]["selected"], fields["formatted"]) == (False, "Sale")


def test_none_stands_for_each_default(emphasizer):
    names = ("words", "top_m", "threshold", "format", "markers", "offsets")
    assert emphasizer.emphasize(text=TEXT, **dict.fromkeys(names)) == emphasizer.emphasize(TEXT)


@pytest.mark.parametrize("sequence", [list, tuple])
def test_words_and_markers(emphasizer, sequence):
    words, markers = sequence(["We", "did", "it!"]), sequence("[]")
    result = emphasizer.emphasize(words=words, top_m=3, markers=markers)
    assert [word.text for word in result.words] == ["We", "did", "it!"]
    assert result.formatted == "[We did it!]"


def test_a_batch_has_any_size_and_returns_an_error_in_its_place(emphasizer):
    texts = ["🔥 Dream big", "x" * 10_001, *["Sale"] * 300]
    first, failed, *rest = emphasizer.emphasize_batch(
        iter(texts), top_m=2, threshold=0, markers=["[", "]"], offsets="utf8"
    )
    assert (first.formatted, first.words[0].start) == ("🔥 [Dream big]", 5)
    assert probabilities(first) == close_to(probabilities(emphasizer.emphasize(texts[0])))
    assert (type(failed), failed.code) == (InputError, "text_too_long")
    assert [result.text for result in rest] == texts[2:]
    [result] = emphasizer.emphasize_batch(texts=["Sale"], top_m=1, format="markdown")
    assert result.formatted == "**Sale**"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({}, "invalid_request"),
        ({"text": "a", "words": ["a"]}, "invalid_request"),
        ({"text": "a", "top_m": 0}, "invalid_request"),
        ({"text": "a", "format": "html", "markers": ["[", "]"]}, "invalid_request"),
        ({"text": "\ud83d"}, "invalid_request"),
        ({"text": "x" * 10_001}, "text_too_long"),
    ],
)
def test_bad_input_raises_with_its_code(emphasizer, arguments, code):
    with pytest.raises(InputError) as raised:
        emphasizer.emphasize(**arguments)
    assert raised.value.code == code


def test_a_bundle_and_a_limit_of_ones_own(stored_bundle, tmp_path):
    own = Emphasizer(str(stored_bundle), max_text_chars=50_000)
    assert own.emphasize("x" * 50_000).model == "tiny"
    assert Emphasizer(model=stored_bundle).emphasize("Sale").model == "tiny"
    with pytest.raises(BundleError):
        Emphasizer(tmp_path)


def test_threads_share_an_emphasizer(emphasizer):
    texts = [f"{TEXT} It ends in {days} days." for days in range(16)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(emphasizer.emphasize, texts)) == [*map(emphasizer.emphasize, texts)]
