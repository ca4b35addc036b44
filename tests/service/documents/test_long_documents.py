"""What is left plain in a long document. The probabilities are set by hand."""

import re
from types import SimpleNamespace

import pytest

from emplite.documents import mark_document, parse_document_options, run_to_end

FILLER = "It is so, and it was so for all of us. "


@pytest.fixture
def bold(emphasizer):
    """The marked words, when those that are named have these probabilities and all others none."""

    def bold(source, likely, type="markdown", **options):
        def score(texts):
            scored = emphasizer.scorer.score(texts)
            for word in (word for text in scored for word in text.words):
                word.probability, word.join = likely.get(word.key, 0.01), 0.0
            return scored

        def run(content):
            checked = parse_document_options({"type": type, **options})
            return run_to_end(mark_document(content, checked, SimpleNamespace(score=score)))

        once = run(source.encode())
        assert run(once.content).content == once.content
        return [change.text for change in once.changes]

    return bold


def test_a_term_is_bold_once_on_a_page(bold):
    paragraph = "When it is busy, the gateway answers 503 to all of them.\n\n"
    likely = {"503": 0.9, "busy": 0.4}
    assert bold(3 * paragraph, likely)[:2] == ["503", "busy"]
    assert bold(6 * paragraph, likely).count("503") == 1
    assert bold(paragraph + 45 * FILLER + "\n\n" + paragraph, likely).count("503") == 2


def test_a_term_that_is_denied_is_no_repeat(bold):
    source = "It is free for us.\n\n" + 2 * "It is not free for them.\n\n"
    assert bold(source, {"free": 0.9, "not": 0.8}) == ["free", "not free"]


def test_an_amount_or_a_rule_that_was_asked_for_is_not_thinned(bold):
    source = 3 * "The gateway answers 503 to all of them.\n\n"
    assert bold(source, {"503": 0.9}, top_m=1) == 3 * ["503"]
    assert bold(source, {"503": 0.9}, always=["503"]) == 3 * ["503"]


def test_a_paragraph_keeps_the_marks_of_its_best_sentence(bold):
    source = "We sell bread in the shop. We do not sell milk to you. We have a van for it.\n"
    assert re.fullmatch(
        "(do )?not.*milk", " ".join(bold(source, {"bread": 0.6, "milk": 0.9, "van": 0.6}))
    )


@pytest.mark.parametrize("type", ["markdown", "text"])
def test_each_short_paragraph_gets_its_mark(bold, type):
    source = "Bring a coat.\n\nLeave the dog.\n\nShut that gate.\n"
    assert bold(source, {"coat": 0.1, "dog": 0.9, "gate": 0.2}, type) == ["coat", "dog", "gate"]


@pytest.mark.parametrize("label", ["**Tip:**", "**Tip**:", "Tip:", "**A tip before you go:**"])
def test_a_label_neither_blocks_nor_takes_the_mark(bold, label):
    assert bold(f"{label} you can bring a coat.\n", {"tip": 0.9, "coat": 0.5}) == ["coat"]


@pytest.mark.parametrize(
    "routine",
    [
        "Dear Ms Lark and friends,",
        "Hello there Lark, you can bring a coat.",
        "With warm regards,\nAnn Lark",
        "Ann Lark, Head of Sales",
        "Thanks,\n{{ sender }} and the Lark team",
        "You can bring a coat (as Lark did).",
        "12 Lark Lane, Leeds LS1 4AB",
        "© 2031 Lark Ltd, a company in Leeds.",
        "You are receiving this email because you joined Lark.",
    ],
)
def test_greetings_addresses_and_small_print_stay_plain(bold, routine):
    source = f"{routine}\n\nYou can leave the dog.\n"
    assert set(bold(source, {"lark": 0.9, "dog": 0.5, "coat": 0.5})) - {"coat"} == {"dog"}


@pytest.mark.parametrize(
    "prose",
    ["Thanks to Lark, it is done.", "Dear old Lark is to be with us all day."],
)
def test_a_sentence_that_only_looks_like_routine_is_marked(bold, prose):
    assert "Lark" in bold(f"{prose}\n\nYou can leave the dog.\n", {"lark": 0.9, "dog": 0.5})[0]


def test_a_long_table_is_for_looking_things_up(bold):
    table = "| If | Then |\n|---|---|\n" + 4 * "| It is so for us | You can bring a coat |\n"
    assert bold(f"{table}\nYou can leave the dog.\n", {"coat": 0.9, "dog": 0.5}) == ["dog"]


def test_a_negation_in_a_link_takes_the_rest_with_it(bold):
    source = "[Never](a.md) in all of that time delete it.\n"
    assert bold(source, {"delete": 0.9}) == []
    assert bold(source.replace("[Never](a.md)", "Never"), {"delete": 0.9}) != []


def test_code_does_not_take_a_paragraph_s_mark(bold):
    assert bold("Run `make` for a coat.\n", {"x": 0.9, "coat": 0.5}) == ["coat"]
