"""The route for documents. What is marked in each format is tested with the library."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from tests.api.wire import HEAD, connect, read_response
from tests.service.documents import samples
from tests.support import assert_problem, run

from emplite.documents import mark_document, parse_document_options, run_to_end

ROUTE = "/emphasize/document"
SUBTITLES = samples.subtitles(1)[0]


@pytest.mark.parametrize(
    ("content", "options", "media_type"),
    [
        (SUBTITLES, {"type": "srt", "color": "#FFD166", "density": 0.4}, "application/x-subrip"),
        (samples.transcript(1), {"type": "whisper", "to": "vtt", "cue_words": 3}, "text/vtt"),
        (samples.csv(5), {"type": "csv", "column": ["Headline"], "never": ["new"]}, "text/csv"),
        (samples.markdown(2), {"type": "markdown", "markers": ["==", "=="]}, "text/markdown"),
        (samples.html(2), {"type": "html"}, "text/html"),
        (samples.deck(2), {"type": "pptx"}, "application/vnd.openxmlformats"),
    ],
    ids=["srt", "whisper", "csv", "markdown", "html", "pptx"],
)
def test_the_answer_is_the_file_that_the_library_makes(
    client, emphasizer, content, options, media_type
):
    as_curl_sends = {"Content-Type": "application/x-www-form-urlencoded"}
    response = client.post(ROUTE, content=content, params=options, headers=as_curl_sends)
    marked = run_to_end(mark_document(content, parse_document_options(options), emphasizer.scorer))
    assert response.content == marked.content != content
    assert response.headers["content-type"].startswith(media_type)
    assert int(response.headers["emplite-marks"]) == marked.marks > 0
    assert response.headers["content-disposition"].startswith("attachment")
    assert "emplite-warnings" not in response.headers


def test_more_files_than_can_be_marked_at_once_wait_their_turn(client):
    deck = samples.deck(10)
    with ThreadPoolExecutor(12) as pool:
        responses = pool.map(lambda _: client.post(f"{ROUTE}?type=pptx", content=deck), range(12))
    assert [response.status_code for response in responses] == [200] * 12


def test_the_charset_is_read_and_kept(client):
    response = client.post(
        f"{ROUTE}?type=markdown&always=café&density=0.01",
        content="The café\n".encode("cp1252"),
        headers={"Content-Type": "text/markdown; charset=windows-1252"},
    )
    assert response.content == "The **café**\n".encode("cp1252")


def test_warnings_come_in_a_header(client):
    response = client.post(f"{ROUTE}?type=markdown", content="今天全场半价优惠\n")
    assert "not_english" in [w["code"] for w in json.loads(response.headers["emplite-warnings"])]


@pytest.mark.parametrize(
    ("query", "content", "status", "code", "cause"),
    [
        ("", SUBTITLES, 422, "invalid_request", "`type`"),
        ("type=secret", SUBTITLES, 422, "invalid_request", "pptx"),
        ("type=srt&always=a&secret", SUBTITLES, 422, "invalid_request", "unknown field"),
        ("type=srt", b"", 400, "malformed_document", "empty"),
        ("type=pptx", b"secret", 400, "malformed_document", ""),
        ("type=vtt", SUBTITLES, 400, "malformed_document", "srt"),
        ("type=srt", bytes(9 << 20), 413, "document_too_large", "max_document_text_bytes"),
        ("type=pptx", [bytes(1 << 20)] * 33, 413, "document_too_large", "max_document_bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_name_the_cause(client, query, content, status, code, cause):
    detail = assert_problem(client.post(f"{ROUTE}?{query}", content=content), status, code)
    assert cause in detail
    assert "secret" not in detail


def test_a_file_in_a_form_is_refused_with_advice(client):
    response = client.post(f"{ROUTE}?type=markdown", files={"file": b"Big sale"})
    assert "--data-binary" in assert_problem(response, 415, "unsupported_media_type")


def test_a_steady_upload_may_take_longer_than_the_body_timeout(guarded):
    part = b" " * 1_100_000
    head = HEAD.replace(b"/emphasize", b"/emphasize/document?type=srt")
    with connect(guarded, head + b"Content-Length: %d\r\n\r\n" % (5 * len(part))) as connection:
        for _ in range(5):
            time.sleep(0.3)
            connection.sendall(part)
        assert "empty" in assert_problem(read_response(connection), 400, "malformed_document")


def test_no_format_is_imported_before_its_first_file():
    program = "import sys, emplite.api.app as a; a.create_app(); print(*sys.modules)"
    modules = set(run(sys.executable, "-c", program).split())
    formats = {f"emplite.documents.{name}" for name in ("pptx", "markup", "subtitles", "csv")}
    assert "emplite.documents" in modules
    assert not modules & {*formats, "lxml", "markdown_it"}
