import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.support import assert_problem, close_to

from emplite.options import Options

SALE = "Don't miss our winter sale!"
JSON, FORM, PLAIN = "application/json", "application/x-www-form-urlencoded", "text/plain"
CAFE = "Café “late”"
CAFE_JSON = json.dumps({"text": CAFE}, ensure_ascii=False)


def post(client, body, content_type, path="/emphasize"):
    headers = {"Content-Type": content_type} if content_type else {}
    return client.post(path, content=body, headers=headers)


def test_the_response_is_the_library_result(client, emphasizer):
    options = {"top_m": 2, "format": "markdown", "offsets": "utf8"}
    body = client.post("/emphasize", json={"text": SALE, **options}).json()
    assert body == emphasizer.emphasize(SALE, **options).to_dict()
    assert set(body) == {"text", "words", "top", "spans", "formatted", "warnings", "model"}
    assert list(body["words"][0]) == ["text", "start", "end", "pos", "probability", "selected"]
    assert list(body["top"][0]) == ["index", "text", "probability"]


@pytest.mark.parametrize("fields", [{"text": ""}, {"text": " ?! "}, {"words": []}])
def test_no_words_give_empty_lists(client, fields):
    body = client.post("/emphasize", json=fields).json()
    assert (body["words"], body["top"], body["spans"], body["warnings"]) == ([], [], [], [])
    assert "formatted" not in body


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        *[(CAFE_JSON.encode(), kind, CAFE) for kind in (JSON, FORM, PLAIN, None, "app/x+json")],
        *[(CAFE_JSON.encode(codec), JSON, CAFE) for codec in ("utf-8-sig", "utf-16")],
        (CAFE_JSON.encode("utf-8-sig"), "Text/Plain;charset=UTF-8", CAFE),
        (CAFE.encode(), PLAIN, CAFE),
        (CAFE.encode("utf-16"), None, CAFE),
        (CAFE.encode("utf-16-be"), f"{PLAIN}; charset=UTF-16BE", CAFE),
        (CAFE.encode("cp1252"), f'{PLAIN}; charset="windows-1252"', CAFE),
        (CAFE.encode("cp1252"), f"{PLAIN}; charset=ISO-8859-1", CAFE),
        (b"top_m=1&text=Caf%C3%A9+%26+1%2B1", FORM, "Café & 1+1"),
        (b"Take 15% off + more & context=free", FORM, "Take 15% off + more & context=free"),
        (b"E=mc2 & more", FORM, "E=mc2 & more"),
        (b"[Music] starts", FORM, "[Music] starts"),
        (b"text=literal", PLAIN, "text=literal"),
        (b'{"other": 1}', PLAIN, '{"other": 1}'),
        (b"{name}, welcome", None, "{name}, welcome"),
        (b"", PLAIN, ""),
    ],
)
def test_bodies_as_clients_send_them(client, body, content_type, text):
    assert post(client, body, content_type).json()["text"] == text


@pytest.mark.parametrize(
    ("body", "content_type", "status", "code", "cause"),
    [
        (b'{"text": "secret', JSON, 400, "malformed_body", "line 1 column 10"),
        (b"", JSON, 400, "malformed_body", "not valid JSON"),
        (b"[" * 50_000, JSON, 400, "malformed_body", "nested"),
        (b'{"top_m": ' + b"9" * 5000 + b"}", JSON, 400, "malformed_body", "number"),
        (b"secret caf\xe9", PLAIN, 400, "malformed_body", "charset"),
        (b"text=secret%E9", FORM, 400, "malformed_body", "utf-8"),
        (b"secret", "text/html", 415, "unsupported_media_type", "Content-Type"),
        (b"secret", f"{PLAIN}; charset=zlib", 415, "unsupported_media_type", "charset"),
        (b"secret", f"{PLAIN}; charset=punycode", 415, "unsupported_media_type", "charset"),
        (b'["secret"]', JSON, 422, "invalid_request", "JSON object"),
        (b'{"text": "secret \\udc00"}', JSON, 422, "invalid_request", "surrogate"),
        (b'{"text": "secret", "topM": 1}', JSON, 422, "invalid_request", "`topM`"),
        (b'{"text": "secret", "\\ud83c": 1}', JSON, 422, "invalid_request", "unknown field"),
        (b'{"text": "secret", "top_m": 1e999}', JSON, 422, "invalid_request", "top_m"),
        (b'{"text": "secret", "threshold": NaN}', JSON, 422, "invalid_request", "threshold"),
        (b'{"text": "a", "format": "secret"}', JSON, 422, "invalid_request", "format"),
        (b'{"text": "secret", "text": "b"}', JSON, 422, "invalid_request", "twice"),
        (b'{"text": "a", "my secret": 1}', JSON, 422, "invalid_request", "number 2"),
        (b'{"secret": 1, "secret": 2}', JSON, 422, "invalid_request", "twice"),
        (b'{"secret": 1}', JSON, 422, "invalid_request", "number 1"),
        (b'{"top_m": 1}', JSON, 422, "invalid_request", "`text`"),
        (b'{"text": 5}', JSON, 422, "invalid_request", "`text`"),
        (b'{"words": ["secret", 5]}', JSON, 422, "invalid_request", "`words`"),
        (b'{"text": "a", "words": ["secret"]}', JSON, 422, "invalid_request", "`words`"),
        (b'{"text": "a", "fields": ["secret"]}', JSON, 422, "invalid_request", "`fields`"),
        (b'{"text": "a", "fields": ["formatted"]}', JSON, 422, "invalid_request", "`format`"),
        (b'{"text": "a", "model": "secret"}', JSON, 422, "invalid_request", "emplite-"),
        (b"text=Fish & my secret", FORM, 422, "invalid_request", "%26"),
        (b"text=Fish&secret=1&secret=2", FORM, 422, "invalid_request", "number 2"),
        (b"text=secret" + b"&never=a" * 5000, FORM, 422, "invalid_request", "4,096"),
        (b"secret&text=Fish", FORM, 422, "invalid_request", "number 1"),
        (b"text=secret&topm=1", FORM, 422, "invalid_request", "did you mean `top_m`"),
        (b'{"text": "a", "never": "secret"}', JSON, 422, "invalid_request", "`never`"),
        (b'{"texts": ["secret"]}', JSON, 422, "invalid_request", "/emphasize/batch"),
        (b"secret " * 1500, PLAIN, 422, "text_too_long", "10,000"),
        (b"secret " * 150_000, PLAIN, 413, "body_too_large", "1,048,576"),
        ([b"secret " * 10_000] * 15, PLAIN, 413, "body_too_large", "1,048,576"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_errors_name_the_cause_and_never_the_text(client, body, content_type, status, code, cause):
    detail = assert_problem(post(client, body, content_type), status, code)
    assert cause in detail
    assert "secret" not in detail


@pytest.mark.parametrize("path", ["/emphasize", "/emphasize/batch"])
@pytest.mark.parametrize("content_type", [FORM, None])
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"tetx": "Good morning"}', 422, "unknown field"),
        (b'{"texts": ["One", "Two",]}', 400, "not valid JSON"),
        (b"'{text:Big sale}'", 400, "text/plain"),
        (b"{'text': 'Big sale'}", 400, "not valid JSON"),
        (b'["One", "Two"]', 422, "JSON object"),
        (b"txt=Big+sale", 422, "did you mean `text`"),
        ("Big sale".encode("utf-16-le"), 400, "NUL"),
        ("Big sale".encode("utf-16-be"), 400, "NUL"),
    ],
)
def test_a_mistake_is_not_scored_as_text(client, path, content_type, body, status, cause):
    code = "malformed_body" if status == 400 else "invalid_request"
    assert cause in assert_problem(post(client, body, content_type, path), status, code)


def test_what_the_caller_calls_plain_text_is_scored_with_a_warning(client):
    body = '{"text": "Big sale",}'
    [line] = post(client, body, PLAIN, "/emphasize/batch").json()["results"]
    for result in (post(client, body, PLAIN).json(), line):
        assert (result["text"], result["warnings"][-1]["code"]) == (body, "not_json")


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_wins_over_the_charset(client, codec):
    body = f"\ufeff{CAFE}".encode(codec)
    assert post(client, body, f"{PLAIN}; charset=koi8-r").json()["text"] == CAFE


@pytest.mark.parametrize("repeats", [1, 200], ids=["on the loop", "on the thread"])
def test_fields_limit_the_answer(client, repeats):
    request = {"text": SALE * repeats, "format": "html"}
    whole = client.post("/emphasize", json=request).json()
    wanted = {name: whole[name] for name in ("formatted", "spans", "warnings", "model")}
    assert client.post("/emphasize?fields=formatted&fields=spans", json=request).json() == wanted
    batch = {"texts": [request.pop("text"), 7], "fields": ["spans", "formatted"], **request}
    first, failed = client.post("/emphasize/batch", json=batch).json()["results"]
    assert (first, failed["error"]["status"]) == (wanted, 422)


def test_a_long_field_name_is_cut(client):
    response = client.post("/emphasize", json={"text": "a", "x" * 5000: 1})
    assert len(assert_problem(response, 422, "invalid_request")) < 150


def test_options_in_the_query_string(client):
    body = post(client, "Sale", PLAIN, "/emphasize?top_m=1&top_m=1&markers=(&markers=)").json()
    assert body["formatted"] == "(Sale)"
    agreeing = client.post("/emphasize?top_m=2&threshold=0", json={"text": SALE, "top_m": 2})
    assert len(agreeing.json()["top"]) == 2


@pytest.mark.parametrize(
    "options",
    [
        {"always": ["Ryanair", "Los Angeles"], "never": ["cheap"], "format": "ssml"},
        {"unit": "phrase", "top_m": 1, "keep_together": ["cheap flights"], "format": "html"},
        {"density": 0.5, "markers": ["<b>", "</b>"], "escape": "html"},
    ],
)
def test_options_mean_the_same_in_json_a_form_and_the_query_string(client, emphasizer, options):
    text = "Get cheap flights to Los Angeles & Rome with Ryanair from €19"
    expected = emphasizer.emphasize(text, **options).to_dict()
    assert expected != emphasizer.emphasize(text).to_dict()
    assert client.post("/emphasize", json={"text": text, **options}).json() == expected
    assert client.post("/emphasize", data={"text": text, **options}).json() == expected
    assert client.post("/emphasize", content=text, params=options).json() == expected
    batch = client.post("/emphasize/batch", json={"texts": [text]}, params=options)
    assert batch.json() == {"results": [expected]}


def test_a_term_cut_by_an_ampersand_is_not_quoted(client):
    response = client.post("/emphasize?always=Fish&secret", content="Sale")
    assert "secret" not in assert_problem(response, 422, "invalid_request")


@pytest.mark.parametrize(
    "query", ["top_m=3", "format=html&format=ssml", "threshold=high", "text=a", "x=1", "format=%ff"]
)
def test_bad_query_strings(client, query):
    response = client.post(f"/emphasize?{query}", json={"text": SALE, "top_m": 2})
    assert_problem(response, 422, "invalid_request")


def test_a_batch_equals_single_calls_and_a_bad_item_fails_alone(client):
    texts = [SALE, 7, "x" * 10_001, "\ud83c", "", "Dream big and start small"]
    response = post(client, json.dumps({"texts": texts, "top_m": 1}), JSON, "/emphasize/batch")
    results = response.json()["results"]
    codes = [result["error"]["code"] for result in results[1:4]]
    assert codes == ["invalid_request", "text_too_long", "invalid_request"]
    for index in (0, 4, 5):
        alone = client.post("/emphasize", json={"text": texts[index], "top_m": 1}).json()
        scores = [[word["probability"] for word in r["words"]] for r in (alone, results[index])]
        assert scores[0] == close_to(scores[1])
        assert results[index]["spans"] == alone["spans"]


def test_a_plain_batch_has_a_text_on_each_line(client):
    results = post(client, "One\r\n\r\nTwo\n", PLAIN, "/emphasize/batch").json()["results"]
    assert [result["text"] for result in results] == ["One", "", "Two"]


@pytest.mark.parametrize(
    ("largest", "limit"), [(["a"] * 256, "256"), (["a" * 10_000] * 10, "100,000")]
)
def test_batch_limits(client, largest, limit):
    assert len(client.post("/emphasize/batch", json={"texts": largest}).json()["results"]) == len(
        largest
    )
    response = client.post("/emphasize/batch", json={"texts": [*largest, "a"]})
    assert limit in assert_problem(response, 422, "batch_too_large")


def test_unknown_routes_and_methods(client):
    assert_problem(client.get("/static/../nowhere"), 404, "not_found")
    assert_problem(response := client.get("/emphasize"), 405, "method_not_allowed")
    assert response.headers["allow"] == "POST"


json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)
names = st.sampled_from(["text", "words", "texts", "model", "fields", *Options.model_fields])
json_bodies = st.dictionaries(names, json_values, max_size=3).map(json.dumps)


@given(
    json_bodies | st.binary(max_size=30),
    st.sampled_from([JSON, FORM, None, f"{PLAIN};charset=utf-32", f"{FORM};charset=shift_jis"]),
    st.sampled_from(["/emphasize", "/emphasize/batch"]),
)
def test_no_body_gives_a_500(client, body, content_type, path):
    assert post(client, body, content_type, path).status_code in (200, 400, 422)
