from collections import namedtuple
from itertools import pairwise

import pytest
from hypothesis import given, settings
from tests.support import awkward_texts

from emplite.model.windows import MAX_WINDOW, windows
from emplite.text.sentences import sentence_stops
from emplite.text.tokens import tokenize, tokenize_items

Slot = namedtuple("Slot", "start end first stop selectable")


def slots(text):
    return list(map(Slot._make, tokenize(text).words))


def words_of(text):
    return [text[word.start : word.end] for word in slots(text)]


@pytest.mark.parametrize(
    "word",
    [
        *["Won’t", "mother's", "shouldn't've", "rock'n'roll", "self-made", "3-for-2", "R&D", "w/o"],
        *["15%", "-15%", "$4.50", "€20", "20€", "1,000,000", "9:30pm", "24/7", "18+", "#1", "25°C"],
        *["U.K.", "p.m.", "Dr.", "Ph.D.", "U.S.-made", "C++", "C#", "Node.js", "snake_case"],
        *["#run_club", "@maria", "cannot", "wanna", "naïve", "nai\u0308ve", "İstanbul", "हिन्दी"],
        *["soft\xadware", "zero\u200bwidth", "ﬁne", "𝐛𝐨𝐥𝐝", "ＷＩＤＥ", "½"],
    ],
)
def test_one_word(word):
    assert words_of(f"({word}), then") == [word, "then"]
    assert slots(word)[0].selectable


@pytest.mark.parametrize(
    "link",
    [
        "https://example.org/a_b?x=1&y=2#top",
        "HTTP://EXAMPLE.ORG:8080",
        "https://example.org/wiki/Rust_(fungus)",
        "www.example.museum",
        "example.com",
        "example.me/offer",
        "first.last+news@mail.example.co.uk",
    ],
)
def test_a_link_is_one_word_that_cannot_be_selected(link):
    text = f"See ({link}), or {link}."
    assert words_of(text) == ["See", link, "or", link]
    assert [word.selectable for word in slots(text)] == [True, False, True, False]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("``Aim high,'' he said, 'then «rest»'", "Aim high he said then rest"),
        ("Eat well,sleep more—move--often.Repeat", "Eat well sleep more move often Repeat"),
        ("Hmm...maybe…not", "Hmm maybe not"),
        ("Yes!👍🏿Great👨‍👩‍👧fun1️⃣🇫🇷", "Yes Great fun"),
        ("Acme™ 30%off", "Acme 30% off"),
        ("*bold* _thin_ <i>tag</i>", "bold thin i tag i"),
        ("\ufeffone\x00two\u2029three", "one two three"),
        (" ?! 🔥 ", ""),
    ],
)
def test_word_boundaries(text, expected):
    assert words_of(text) == expected.split()


def test_tokens_follow_the_treebank():
    tokens = tokenize("I can't pay $5, cannot save 20%... (Ann’s “deal”) — gonna!!!").tokens
    expected = "I ca n't pay $ 5 , can not save 20 % ... ( Ann 's \" deal \" ) -- gon na !"
    assert tokens == expected.split()


def test_treebank_items_give_the_tokens_of_ordinary_spelling():
    items = ["``", "Do", "n't", "-LRB-", "Ann", "'s", "-rrb-", "20", "%", "''"]
    assert tokenize_items(items).tokens == tokenize("“Don't (Ann's) 20%”").tokens


@settings(max_examples=500)
@given(awkward_texts)
def test_words_are_in_order_and_lose_no_letter(text):
    words = slots(text)
    assert all(word.start < word.end <= len(text) and word.first < word.stop for word in words)
    assert all(a.end <= b.start and a.stop <= b.first for a, b in pairwise(words))
    covered = {index for word in words for index in range(word.start, word.end)}
    assert {i for i, c in enumerate(text) if c.isascii() and c.isalpha()} <= covered


def test_sentences_end_after_their_closing_marks_but_not_after_abbreviations():
    assert sentence_stops(tokenize('Dr. Lee said "go!" We went\nhome')) == [7, 9, 10]


@pytest.mark.parametrize("text", ["on " * 49, "on " * 500, "a b c d e f g. " * 40, "go." * 200])
def test_windows_cover_the_text(text):
    tokenized = tokenize(text)
    ranges = windows(tokenized)
    assert [i for start, stop in ranges for i in range(start, stop)] == list(
        range(len(tokenized.tokens))
    )
    assert all(MAX_WINDOW / 4 <= stop - start <= MAX_WINDOW for start, stop in ranges)


@pytest.mark.parametrize("ending", [". ", "\n"])
def test_windows_end_where_sentences_or_lines_do(ending):
    tokenized = tokenize(f"start two three four five six seven{ending}" * 30)
    assert {tokenized.tokens[start] for start, _ in windows(tokenized)} == {"start"}
