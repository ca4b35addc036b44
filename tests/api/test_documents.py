"""The route for documents. What is marked in each format is tested with the library."""

import io
import json
import time
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from tests.api.wire import HEAD, connect, read_response
from tests.service.documents import samples
from tests.support import assert_problem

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
        (SUBTITLES, {"type": "srt", "to": "ass", "karaoke": True, "font_size": 60}, "text/x-ssa"),
        (samples.html(2), {"type": "html"}, "text/html"),
        (samples.deck(2), {"type": "pptx"}, "application/vnd.openxmlformats"),
    ],
    ids=["srt", "whisper", "csv", "markdown", "ass", "html", "pptx"],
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
    assert ("emplite-warnings" in response.headers) == bool(marked.warnings)


def test_more_files_than_can_be_marked_at_once_wait_their_turn(client):
    deck = samples.deck(2)
    with ThreadPoolExecutor(12) as pool:
        responses = pool.map(lambda _: client.post(f"{ROUTE}?type=pptx", content=deck), range(12))
    assert [response.status_code for response in responses] == [200] * 12


def test_marks_can_be_listed_and_skipped(client):
    def send(**options):
        return client.post(ROUTE, content=SUBTITLES, params={"type": "srt", **options})

    listed = send(result="list").json()
    assert len(listed["changes"]) == int(send().headers["emplite-marks"]) > 2
    assert listed["warnings"] == []
    assert send(result="list", skip="1-2").json()["changes"] == listed["changes"][2:]


def test_the_columns_of_a_csv(client):
    response = client.post(f"{ROUTE}?type=csv&result=columns", content=samples.csv(2))
    assert response.json() == {"columns": ["Id", "Headline", "Bid"]}


def test_a_slide_show_keeps_its_extension(client):
    show = io.BytesIO()
    with ZipFile(io.BytesIO(samples.deck(1))) as deck, ZipFile(show, "w") as copy:
        for name in deck.namelist():
            copy.writestr(name, deck.read(name).replace(b"presentation.main", b"slideshow.main"))
    headers = client.post(f"{ROUTE}?type=pptx", content=show.getvalue()).headers
    assert headers["content-disposition"].endswith('.ppsx"')
    assert headers["content-type"].endswith("slideshow")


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
        ("type=srt&result=columns", SUBTITLES, 422, "invalid_request", "csv"),
        ("type=srt&every_cue=secret", SUBTITLES, 422, "invalid_request", "`every_cue`"),
        ("type=srt&type=vtt", SUBTITLES, 422, "invalid_request", "twice"),
        ("type=srt&offsets=utf8", SUBTITLES, 422, "invalid_request", "unknown field"),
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
