"""How the bytes of a request's body become a text."""

import json

import pytest
from tests.support import assert_problem

TEXT = "Don’t miss the café’s €5 sale"
AS_JSON = json.dumps({"text": TEXT}, ensure_ascii=False)
FORM = "application/x-www-form-urlencoded"


@pytest.fixture
def post(client):
    def send(body, content_type, **headers):
        if content_type:
            headers["Content-Type"] = content_type
        return client.post("/emphasize", content=body, headers=headers)

    return send


@pytest.mark.parametrize(
    ("content_type", "body", "text"),
    [
        ("application/json", AS_JSON, TEXT),
        ("application/vnd.api+json", AS_JSON, TEXT),
        ("text/plain", AS_JSON, TEXT),
        ("text/plain", '{"words": ["Big", "sale"]}', "Big sale"),
        ("text/plain", '{"colour": "red"}', '{"colour": "red"}'),
        ("text/plain", "text=Big+sale", "text=Big+sale"),
        (FORM, AS_JSON, TEXT),
        (FORM, "text=Fish+%26+caf%C3%A9&top_m=1", "Fish & café"),
        (FORM, "Fish & chips + 50%", "Fish & chips + 50%"),
        (None, AS_JSON, TEXT),
        (None, "text=Big+sale", "Big sale"),
        (None, TEXT, TEXT),
    ],
)
def test_content_types(post, content_type, body, text):
    assert post(body, content_type).json()["text"] == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_wins_over_the_charset(post, encoding):
    for body, content_type in ((AS_JSON, "application/json"), (TEXT, "text/plain; charset=koi8-r")):
        assert post(f"\ufeff{body}".encode(encoding), content_type).json()["text"] == TEXT


@pytest.mark.parametrize(
    ("charset", "codec", "text"),
    [
        ("UTF-8", "utf-8", TEXT),
        ('"utf8"', "utf-8", TEXT),
        ("ISO-8859-1", "cp1252", TEXT),
        ("latin-1", "cp1252", TEXT),
        ("windows-1252", "cp1252", TEXT),
        ("us-ascii", "ascii", "Big sale"),
        ("ISO-8859-15", "iso-8859-15", "€5 sale"),
        ("UTF-16LE", "utf-16-le", TEXT),
        ("UTF-16BE", "utf-16-be", TEXT),
        ("UTF-32LE", "utf-32-le", TEXT),
        ("UTF-32BE", "utf-32-be", TEXT),
        ("Shift_JIS", "shift_jis", "Big 東京 sale"),
        ("KOI8-R", "koi8-r", "Big Москва sale"),
        ("IBM437", "cp437", "Big café sale"),
    ],
)
def test_without_a_mark_the_charset_decides(post, charset, codec, text):
    assert post(text.encode(codec), f"text/plain; charset={charset}").json()["text"] == text


@pytest.mark.parametrize(
    ("body", "content_type", "status", "code"),
    [
        (b'{"text": ', "application/json", 400, "malformed_body"),
        (b"caf\xe9", "text/plain", 400, "malformed_body"),
        (b"caf\xe9", "text/plain; charset=utf-8", 400, "malformed_body"),
        (b"Sale", "image/png", 415, "unsupported_media_type"),
        (b"Sale", "text/plain; charset=klingon", 415, "unsupported_media_type"),
        (rb'{"text": "\ud83d"}', "application/json", 422, "invalid_request"),
    ],
)
def test_unreadable_bodies(post, body, content_type, status, code):
    assert_problem(post(body, content_type), status, code)


def test_a_compressed_body_is_refused(post):
    refused = post(b"Sale", "text/plain", **{"Content-Encoding": "gzip"})
    assert_problem(refused, 415, "unsupported_media_type")


def test_a_chunked_body_has_the_same_limit(post):
    assert post(iter([b"Big ", b"sale"]), "text/plain").json()["text"] == "Big sale"
    assert_problem(post(iter([b"x" * 2**20, b"x"]), "text/plain"), 413, "body_too_large")
