"""Behind real nginx, the limits and the errors are those of the service."""

import io
import random
import zipfile

import pytest
from benchmarks.processes import emplite, nginx
from tests.api.wire import connect, read_response
from tests.service.documents import samples
from tests.support import assert_problem, tool

pytestmark = pytest.mark.full

ORIGIN = {"Origin": "https://a.example"}


@pytest.fixture(scope="module")
def gateway():
    tool("nginx")
    flags = "--drain-seconds", "0", "--cors-origins", ORIGIN["Origin"]
    with emplite(*flags) as replica, nginx([replica.port]) as running:
        yield running


@pytest.mark.parametrize("size", [9000, 32_000])
def test_large_headers_within_the_limit_pass(gateway, size):
    response = gateway.client.post("/emphasize", content="Sale", headers={"Cookie": "a" * size})
    assert response.status_code == 200


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (b"GET / HTTP/1.1\r\nHost: x\r\nCookie: " + b"a" * 33_000, 431, "headers_too_large"),
        (b"GET / HTTP/1.1\r\nHost: x\r\nCookie: " + b"a" * 40_000, 431, "headers_too_large"),
        (b"GET /?" + b"a" * 40_000 + b" HTTP/1.1\r\nHost: x", 431, "headers_too_large"),
        (b"GET / HTTP/1.1\r\nHost: x\r\nContent-Length: many", 400, "malformed_request"),
        (b"not HTTP", 400, "malformed_request"),
        (b"TRACE / HTTP/1.1\r\nHost: x", 405, "method_not_allowed"),
        (b"GET /_problems/unavailable HTTP/1.1\r\nHost: x", 404, "not_found"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_heads_get_problems(gateway, sent, status, code):
    with connect(gateway, sent + b"\r\n\r\n") as connection:
        assert_problem(read_response(connection), status, code)


@pytest.mark.parametrize(
    ("path", "mebibytes", "code"),
    [
        ("/emphasize", 2, "body_too_large"),
        ("/emphasize/document?type=pptx", 33, "document_too_large"),
    ],
)
@pytest.mark.parametrize("chunked", [False, True])
def test_a_413_has_its_cors_header(gateway, path, mebibytes, code, chunked):
    parts = [bytes(1 << 20)] * mebibytes
    refused = gateway.client.post(
        path, content=parts if chunked else b"".join(parts), headers=ORIGIN
    )
    assert_problem(refused, 413, code)
    assert refused.headers["access-control-allow-origin"] == ORIGIN["Origin"]


def test_a_deck_of_20_mib_goes_through(gateway):
    film = random.Random(0).randbytes(20 << 20)
    with zipfile.ZipFile(deck := io.BytesIO(samples.deck(2)), "a") as archive:
        archive.writestr("ppt/media/film.bin", film)
    response = gateway.client.post("/emphasize/document?type=pptx", content=deck.getvalue())
    assert int(response.headers["emplite-marks"]) > 0
    assert zipfile.ZipFile(io.BytesIO(response.content)).read("ppt/media/film.bin") == film


def test_with_no_replica_the_answer_is_a_problem_and_the_log_has_no_query():
    tool("nginx")
    with emplite("--drain-seconds", "0") as replica, nginx([replica.port]) as gateway:
        replica.stop()
        for size in (1, 2 << 20):
            failed = gateway.client.post("/emphasize?always=zzsecret", content=b"a" * size)
            assert_problem(failed, 502, "unavailable")
        assert "zzsecret" not in gateway.log()
