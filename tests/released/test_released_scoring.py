"""The two scoring routes: their options, the fields of their answers, and their errors."""

import pytest
from tests.support import assert_problem, close_to

TEXT = "Don't miss our winter sale!"


@pytest.fixture
def score(client):
    def post(text=None, **fields):
        body = fields if text is None else {"text": text, **fields}
        response = client.post("/emphasize", json=body)
        assert (response.status_code, response.headers["content-type"]) == (200, "application/json")
        return response.json()

    return post


def column(items, name):
    return [item[name] for item in items]


def best_first(words):
    return sorted(range(len(words)), key=lambda index: (-words[index]["probability"], index))


def test_the_fields_of_an_answer(score, client):
    answer = score(TEXT, top_m=5)
    assert (answer["text"], answer["warnings"]) == (TEXT, [])
    assert answer["model"] == client.get("/info").json()["model"]["name"]
    assert "formatted" not in answer
    assert column(answer["words"], "text") == ["Don't", "miss", "our", "winter", "sale"]
    for word in answer["words"]:
        assert TEXT[word["start"] : word["end"]] == word["text"]
        assert word["pos"].isupper()
        assert 0 <= word["probability"] == round(word["probability"], 4) <= 1
        assert word["selected"] is True
    for entry in answer["top"]:
        word = answer["words"][entry["index"]]
        assert (entry["text"], entry["probability"]) == (word["text"], word["probability"])
    [span] = answer["spans"]
    assert (span["text"], span["start"], span["end"]) == (TEXT[:-1], 0, 26)


def test_the_automatic_selection_agrees_with_itself(score):
    answer = score(TEXT)
    selected = [index for index, word in enumerate(answer["words"]) if word["selected"]]
    assert sorted(column(answer["top"], "index")) == selected != []
    spanned = " ".join(column(answer["spans"], "text")).split()
    assert spanned == [answer["words"][index]["text"] for index in selected]


@pytest.mark.parametrize("text", [TEXT, "Do not fly to Los Angeles for 50 dollars, um, today"])
def test_top_m_and_threshold_take_the_most_probable_words(score, text):
    words = score(text)["words"]
    order = best_first(words)
    for top_m in (1, 2, 3, 100):
        assert column(score(text, top_m=top_m)["top"], "index") == order[:top_m]
    least = words[order[2]]["probability"]
    enough = [index for index in order if words[index]["probability"] >= least]
    assert column(score(text, threshold=least)["top"], "index") == enough
    assert column(score(text, threshold=least, top_m=2)["top"], "index") == order[:2]
    assert column(score(text, threshold=least, top_m=100)["top"], "index") == enough
    assert score(text, threshold=1)["top"] == []


def test_spaces_join_a_span_and_a_line_break_or_punctuation_ends_it(score):
    spans = score("Big  sale\nnew shoes, hats", top_m=5)["spans"]
    assert column(spans, "text") == ["Big  sale", "new shoes", "hats"]


def test_a_text_with_no_words_has_empty_lists(score):
    for text in ("", " 🔥!"):
        answer = score(text)
        assert answer["words"] == answer["top"] == answer["spans"] == []


def test_the_documented_words_stay_whole_and_links_are_never_selected(score):
    words = ["Won't", "self-made", "15%", "$4.50", "24/7", "U.K.", "#runclub"]
    links = ["https://example.org/a", "hi@example.org"]
    answer = score(" ".join(words + links), threshold=0)
    assert column(answer["words"], "text") == words + links
    assert column(answer["words"], "selected") == [True] * len(words) + [False] * len(links)


@pytest.mark.parametrize("variant", [TEXT.upper(), "don’t\xa0miss our win\u200bter ｓａｌｅ!"])
def test_variants_of_a_text_score_alike(score, variant):
    expected = column(score(TEXT.lower())["words"], "probability")
    assert column(score(variant)["words"], "probability") == close_to(expected)


def test_a_long_text_is_not_cut(score):
    assert len(score("Come to our sale " * 100)["words"]) == 400


@pytest.mark.parametrize(
    ("unit", "start"), [(None, 2), ("codepoint", 2), ("utf16", 3), ("utf8", 5)]
)
def test_offsets(score, unit, start):
    answer = score("🔥 Sale", top_m=1, offsets=unit)
    for item in (*answer["words"], *answer["spans"]):
        assert (item["start"], item["end"]) == (start, start + 4)


def test_each_item_of_words_gets_one_entry(score):
    items = ["We", "did", "n't", "-LRB-", "win big!", " "]
    answer = score(words=items, threshold=0)
    assert answer["text"] == " ".join(items)
    assert column(answer["words"], "text") == items
    assert column(answer["words"], "selected") == [True, True, True, False, True, False]
    assert (answer["words"][-1]["probability"], answer["words"][-1]["pos"]) == (0, None)


@pytest.mark.parametrize(
    ("options", "text", "formatted"),
    [
        ({"format": "markdown"}, "Fish * chips", r"**Fish** \* **chips**"),
        ({"format": "html"}, "Fish & chips", "<strong>Fish</strong> &amp; <strong>chips</strong>"),
        ({"format": "whatsapp"}, "Fish & chips", "*Fish* & *chips*"),
        ({"format": "slack"}, "Fish & chips", "*Fish* &amp; *chips*"),
        ({"markers": ["<i>", "</i>"]}, "Fish & chips", "<i>Fish</i> & <i>chips</i>"),
    ],
)
def test_formats(score, options, text, formatted):
    assert score(text, threshold=0, **options)["formatted"] == formatted


@pytest.mark.parametrize("text", ["Sale", "the"])
def test_ssml_is_a_bare_speak_element(score, text):
    answer = score(f"{text} &", top_m=1, format="ssml")
    level = "strong" if answer["top"][0]["probability"] >= 0.6 else "moderate"
    emphasis = f'<emphasis level="{level}">{text}</emphasis>'
    assert answer["formatted"] == f"<speak>{emphasis} &amp;</speak>"


@pytest.mark.parametrize(
    ("query", "body", "code"),
    [
        ("", "Большая зимняя распродажа", "not_english"),
        ("?format=whatsapp", "Five * stars * here", "lossy_format"),
        ("?format=ssml", "Big\x01 sale", "lossy_format"),
        ("", '{"text": "Big sale",}', "not_json"),
    ],
)
def test_warnings(client, query, body, code):
    warnings = client.post(f"/emphasize{query}", content=body).json()["warnings"]
    assert next(warning["message"] for warning in warnings if warning["code"] == code)


def test_options_in_the_query_string(client):
    query = "top_m=2&threshold=0&offsets=utf8&markers=(&markers=)"
    answer = client.post(f"/emphasize?{query}", content="🔥 Big sale").json()
    assert (answer["formatted"], answer["words"][0]["start"]) == ("🔥 (Big sale)", 5)
    for query in ("top_m=1", "text=Sale"):
        refused = client.post(f"/emphasize?{query}", json={"text": "Sale", "top_m": 2})
        assert_problem(refused, 422, "invalid_request")


def test_a_batch_keeps_its_order_and_a_bad_item_fails_alone(client, score):
    options = {"top_m": 1, "threshold": 0, "format": "html", "offsets": "utf16"}
    body = {"texts": ["🔥 Sale", "x" * 10_001, 5], **options}
    first, *failed = client.post("/emphasize/batch", json=body).json()["results"]
    alone = score("🔥 Sale", **options)
    assert first.keys() == alone.keys()
    assert (first["formatted"], first["words"][0]["start"]) == (alone["formatted"], 3)
    problems = [(item["error"]["status"], item["error"]["code"]) for item in failed]
    assert problems == [(422, "text_too_long"), (422, "invalid_request")]


def test_a_batch_of_plain_lines(client):
    response = client.post(
        "/emphasize/batch?top_m=1&markers=[&markers=]",
        content="Dream\r\nStart\n",
        headers={"Content-Type": "text/plain"},
    )
    assert column(response.json()["results"], "formatted") == ["[Dream]", "[Start]"]


@pytest.mark.parametrize(
    ("path", "body", "status", "code"),
    [
        ("/emphasize", {"text": "zzsecret", "colour": 1}, 422, "invalid_request"),
        ("/emphasize", {"text": "zzsecret", "threshold": 2}, 422, "invalid_request"),
        ("/emphasize", {"text": "zzsecret", "markers": ["x" * 201, ""]}, 422, "invalid_request"),
        ("/emphasize", {"text": "zzsecret" * 1251}, 422, "text_too_long"),
        ("/emphasize", {"words": ["zzsecret"] * 1200}, 422, "text_too_long"),
        ("/emphasize", {"text": "x" * 2**20}, 413, "body_too_large"),
        ("/emphasize/batch", {"texts": ["zzsecret"] * 257}, 422, "batch_too_large"),
        ("/emphasize/batch", {"texts": ["zzsecret" * 1250] * 11}, 422, "batch_too_large"),
        ("/nowhere", {}, 404, "not_found"),
        ("/info", {}, 405, "method_not_allowed"),
    ],
)
def test_errors_are_problems_that_do_not_quote_the_text(client, path, body, status, code):
    response = client.post(path, json=body)
    assert assert_problem(response, status, code)
    assert {"type", "title"} <= response.json().keys()
    assert "zzsecret" not in response.text
