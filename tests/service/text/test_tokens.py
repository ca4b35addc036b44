import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from tests.support import awkward_texts

from emplite.text.tokens import tokenize, tokenize_items


def slots(text):
    return tokenize(text).words


def words_of(text):
    return [text[word.start : word.end] for word in slots(text)]


@pytest.mark.parametrize(
    "word",
    [
        *["Won’t", "mother's", "shouldn't've", "rock'n'roll", "self-made", "3-for-2", "R&D", "w/o"],
        *["15%", "-15%", "$4.50", "€20", "20€", "1,000,000", "9:30pm", "24/7", "18+", "#1", "25°C"],
        *["U.K.", "p.m.", "Dr.", "Ph.D.", "U.S.-made", "C++", "C#", "Node.js", "snake_case"],
        *["#run_club", "@8pm", "cannot", "wanna", "naïve", "nai\u0308ve", "İstanbul", "हिन्दी"],
        *["soft\xadware", "zero\u200bwidth", "ﬁne", "𝐛𝐨𝐥𝐝", "ＷＩＤＥ", "½"],
        *["5–10", "15–40%", "15%–40%", "£5–£15", "$2k-$8k", "9am–5pm", "Tue–Sat", "1990–2005"],
        *["2.x", "v4.1.0-rc.2", "install.exe", "notes.txt", "CHANGES.md", "backup.tar.gz", "a.mp3"],
        *["jquery.min.js", "id_rsa.pub", ".NET", ".gitignore", "F#"],
        *["h*ll", "f**king", "s***", "sh!t", "f#ck", "a$$", "bull****", "f#$@ing"],
        *["We&#39;re", "We&rsquo;re", "We&amp;#x27;re", "M&amp;S", "caf&eacute;"],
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
        "@jo.park",
        "@team-leads",
        "https://example.org/{{id}}/edit",
        "first.last+news@mail.example.co.uk",
    ],
)
def test_an_address_is_one_word_that_cannot_be_selected(link):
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
        ("*bold* _thin_ <i>tag</i>", "bold thin <i> tag </i>"),
        ("**things to do** ***now***", "things to do now"),
        ("Aim high–never stop.try again!Go", "Aim high never stop try again Go"),
        ("Tea &ndash; hot&nbsp;and fresh &hellip; R&D; more", "Tea hot and fresh R&D more"),
        ("\x1b[1;32mAll passed\x1b[0m", "All passed"),
        ("Java/C#/.NET", "Java C# .NET"),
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
    assert all(word.start < word.end <= len(text) and word.first <= word.stop for word in words)
    assert all(a.end <= b.start and a.stop <= b.first for a, b in pairwise(words))
    covered = {index for word in words for index in range(word.start, word.end)}
    letters = re.finditer("[A-Za-z]", re.sub(r"&#?\w+;", lambda m: " " * len(m[0]), text))
    assert {letter.start() for letter in letters} <= covered


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("We&#39;re open &amp; busy &mdash; come", "We're open & busy — come"),
        ("Save 15–40% now", "Save 15-40% now"),
        ("One\r\n\r\nTwo of\r\nthem", "One\n\nTwo of them"),
        ("<b>Big</b> {% if new %}sale{% endif %} :tada:", "Big sale"),
        ("3. Ship it", "Ship it"),
        ("• Ship it", "Ship it"),
    ],
)
def test_the_model_sees_the_clean_text(typed, clean):
    assert tokenize(typed).tokens == tokenize(clean).tokens
