"""What an operator relies on, against real server processes."""

import json
import logging
import socket
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse

import httpx
import pytest
from benchmarks.processes import emplite, free_port, wait_until
from tests.support import assert_problem, run_emplite

from emplite import InputError, __version__
from emplite.api.logs import JsonFormatter
from emplite.api.settings import read_settings
from emplite.model.bundle import MODEL_FILE, TAGGER_FILE, default_folder

HEAD = b"POST /emphasize HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer s3cret\r\n"


@pytest.fixture(scope="module")
def guarded():
    flags = "--body-timeout 1 --header-timeout 1 --keep-alive-timeout 2 --drain-seconds 0"
    settings = {"EMPLITE_API_KEY": "s3cret\n", "EMPLITE_CORS_ORIGINS": "https://a.example, null"}
    with emplite(*flags.split(), **settings) as server:
        yield server


def connect(server, sent):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    connection.sendall(sent)
    return connection


def read_response(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return httpx.Response(
            response.status, headers=response.getheaders(), content=response.read()
        )


def test_info_and_gauges_describe_the_bundle(server):
    info = server.client.get("/info").json()
    model, tagger = ((default_folder() / name).stat().st_size for name in (MODEL_FILE, TAGGER_FILE))
    assert (info["version"], info["limits"]["max_text_chars"]) == (__version__, 10_000)
    assert info["model"]["size_bytes"] == server.metric("emplite_model_size_bytes") == model
    assert info["model"]["bundle_size_bytes"] == model + tagger
    assert server.metric("emplite_bundle_size_bytes") == model + tagger
    labels = {"version": info["model"]["name"], "sha256": info["model"]["sha256"]}
    assert server.metric("emplite_model_info", **labels) == 1


def test_metrics_and_logs_count_requests_and_hold_no_text():
    with emplite("--drain-seconds", "0") as server:
        client = server.client
        client.post("/emphasize", content="Big sale zzsecret", headers={"X-Request-ID": "abc-1"})
        client.post("/emphasize?zzsecret=1", content="zzsecret")
        generated = client.get("/zzsecret", headers={"X-Request-ID": "zzsecret <"})
        for labels in ({"status": "200"}, {"status": "422"}):
            assert server.metric("emplite_requests_total", route="/emphasize", **labels) == 1
        assert server.metric("emplite_requests_total", route="other", status="404") == 1
        assert server.metric("emplite_request_duration_seconds_count", route="/emphasize") == 2
        for stage in ("tokenize", "tag", "infer"):
            assert server.metric("emplite_stage_duration_seconds_count", stage=stage) == 1
        assert server.metric("emplite_words_total") == server.metric("emplite_text_words_sum") == 3
        assert server.metric("emplite_unknown_words_total") == 1
        assert server.metric("process_resident_memory_bytes") > 0
        assert "zzsecret" not in client.get("/metrics").text + server.log()
        logged = {e.get("request_id"): e for e in map(json.loads, server.log().splitlines())}
        assert logged["abc-1"]["status"] == 200
        assert logged[generated.headers["x-request-id"]]["status"] == 404


def test_a_logged_exception_loses_its_message():
    error = ValueError("zzsecret")
    record = logging.makeLogRecord({"levelname": "ERROR", "exc_info": (ValueError, error, None)})
    line = JsonFormatter().format(record)
    assert json.loads(line)["error"] == "ValueError"
    assert "zzsecret" not in line


@pytest.mark.parametrize("path", ["/emphasize", "/emphasize/batch"])
def test_the_key_guards_scoring(guarded, path):
    def post(value):
        return guarded.client.post(path, content="Sale", headers={"Authorization": value})

    for wrong in (b"", b"Bearer", b"Bearer s3cre", b"Basic s3cret", b"Bearer \xff"):
        assert_problem(post(wrong), 401, "unauthorized")
    assert post("bearer s3cret").status_code == 200


def test_probes_and_metrics_need_no_key(guarded):
    for path in ("/healthz", "/readyz", "/metrics", "/info"):
        assert guarded.client.get(path).status_code == 200


def test_cors(guarded, client):
    def allowed(target, origin):
        response = target.post("/emphasize", content="a", headers={"Origin": origin})
        return response.headers.get("access-control-allow-origin")

    assert allowed(client, "https://a.example") is None
    assert allowed(guarded.client, "https://b.example") is None
    assert allowed(guarded.client, "null") == "null"
    asking = {
        "Origin": "https://a.example",
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization, content-type",
    }
    assert guarded.client.options("/emphasize", headers=asking).status_code == 200
    refused = guarded.client.options("/emphasize", headers=asking | {"Origin": "https://b.example"})
    assert "EMPLITE_CORS_ORIGINS" in assert_problem(refused, 403, "cors_refused")


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (HEAD + b"Content-Length: 9\r\n\r\nBig", 408, "body_timeout"),
        (HEAD, 408, "header_timeout"),
        (HEAD + b"X: " + b"a" * 40_000 + b"\r\n\r\n", 431, "headers_too_large"),
        (
            HEAD + b"Transfer-Encoding: chunked\r\n\r\n0\r\nX: " + b"a" * 66_000,
            431,
            "headers_too_large",
        ),
        (HEAD + b"Content-Length: 99999999999\r\n\r\n", 413, "body_too_large"),
        (HEAD + b"Content-Encoding: gzip\r\n\r\n", 415, "unsupported_media_type"),
        (b"\x16\x03\x01 not HTTP", 400, "malformed_request"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_clients_are_told_why_and_cut_off(guarded, sent, status, code):
    with connect(guarded, sent) as connection:
        assert_problem(read_response(connection), status, code)
        assert connection.recv(1) == b""


@pytest.mark.parametrize("sent", [b"", b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"])
def test_silent_connections_are_closed(guarded, sent):
    with connect(guarded, sent) as connection:
        if sent:
            assert read_response(connection).status_code == 200
        assert connection.recv(1) == b""


def test_an_offer_to_upgrade_to_http2_does_not_lose_the_body(guarded):
    offer = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AA\r\n"
    with connect(guarded, HEAD + offer + b"Content-Length: 4\r\n\r\nSale") as connection:
        assert read_response(connection).json()["text"] == "Sale"


def test_overload_is_refused_and_passes(client):
    batch = {"texts": ["Do come to our sale. " * 450] * 10}
    with ThreadPoolExecutor(24) as pool:
        responses = list(pool.map(lambda _: client.post("/emphasize/batch", json=batch), range(24)))
    assert {response.status_code for response in responses} == {200, 429}
    refused = next(response for response in responses if response.is_error)
    assert_problem(refused, 429, "overloaded")
    assert refused.headers["retry-after"] == "1"
    assert client.post("/emphasize/batch", json=batch).status_code == 200


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_fails_readiness_finishes_requests_and_exits_0(workers):
    with (
        emplite("--drain-seconds", "2", "--workers", str(workers)) as server,
        connect(server, HEAD + b"Content-Length: 8\r\n\r\nBig ") as accepted,
    ):
        server.process.terminate()
        wait_until(lambda: server.client.get("/readyz").status_code == 503)
        assert server.client.post("/emphasize", content="Still here").status_code == 200
        wait_until(lambda: "Waiting for connections to close" in server.log())
        accepted.sendall(b"sale")
        assert read_response(accepted).json()["text"] == "Big sale"
        assert server.process.wait(30) == 0


def test_metrics_add_up_across_workers_and_survive_a_kill():
    with emplite("--workers", "2", "--drain-seconds", "0") as server:
        server.client.headers["Connection"] = "close"
        for starts, total in ((2, 40), (3, 80)):
            wait_until(lambda n=starts: server.log().count("startup complete") == n)
            for _ in range(40):
                server.client.post("/emphasize", content="Big sale")
            wait_until(lambda n=total: server.log().count('"route":"/emphasize"') == n)
            assert server.metric("emplite_requests_total", route="/emphasize") == total
            assert server.metric("emplite_words_total") == 2 * total
            assert server.metric("emplite_model_info") == 1
            resident = sum(worker.memory_info().rss for worker in server.workers())
            assert server.metric("process_resident_memory_bytes") == pytest.approx(resident, 0.1)
            if starts == 2:
                server.workers()[0].kill()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_missing_bundle_stops_start_up(tmp_path, workers):
    done = run_emplite("serve", "--port", free_port(), "--model", tmp_path, "--workers", workers)
    assert done.returncode == 2
    assert b"manifest.json" in done.stderr
    assert b"Traceback" not in done.stderr


def test_flags_win_over_variables_and_service_links_are_ignored():
    environment = {"EMPLITE_WORKERS": "3", "EMPLITE_HOST": "a", "EMPLITE_PORT": "tcp://emplite:80"}
    settings = read_settings({"host": "b", "workers": None}, environment)
    assert (settings.host, settings.workers, settings.port) == ("b", 3, 8000)


@pytest.mark.parametrize(
    ("name", "value"),
    [("API_KEY", ""), ("WORKERS", "0"), ("BODY_TIMEOUT", "nan"), ("CORS_ORIGINS", "a.example")],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises(InputError, match=f"EMPLITE_{name}"):
        read_settings({}, {f"EMPLITE_{name}": value})
