"""Each setting of `emplite serve` has its effect, both as a flag and as a variable."""

import os
import socket
from contextlib import ExitStack
from http.client import HTTPResponse

import httpx
import psutil
import pytest
from benchmarks.processes import EMPLITE, Server, emplite, free_port, wait_until
from tests.support import assert_problem, run_emplite, unavailable

KEY = {"Authorization": "Bearer s3cret"}
HEAD = b"POST /emphasize HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer s3cret\r\n"
SOONER_THAN_ANY_DEFAULT = 9  # seconds


def as_flags(**settings):
    flags = [(f"--{name.replace('_', '-')}", str(value)) for name, value in settings.items()]
    return [part for flag in flags for part in flag], {}


def as_variables(**settings):
    return [], {f"EMPLITE_{name.upper()}": str(value) for name, value in settings.items()}


@pytest.fixture(scope="module", params=[as_flags, as_variables])
def spell(request):
    return request.param


def serve(spell, **settings):
    port = free_port()
    flags, variables = spell(port=port, **settings)
    return Server([*EMPLITE, "serve", *flags], port, "/readyz", variables)


@pytest.fixture(scope="module")
def configured(spell, stored_bundle):
    with serve(
        spell,
        workers=2,
        model=stored_bundle,
        api_key="s3cret",
        cors_origins="https://a.example,null",
        max_body_bytes=9000,
        max_text_chars=8000,
        max_batch_texts=2,
        max_batch_chars=20,
        max_header_bytes=2000,
        max_pending_bytes=1,
        header_timeout=0.5,
        body_timeout=0.5,
        keep_alive_timeout=2,
        drain_seconds=0,
        log_level="warning",
    ) as server:
        server.client.headers["Connection"] = "close"  # idle connections are soon cut here
        yield server


def connect(server, sent):
    connection = socket.create_connection(("127.0.0.1", server.port), SOONER_THAN_ANY_DEFAULT)
    connection.sendall(sent)
    return connection


def answer(connection):
    with HTTPResponse(connection) as reply:
        reply.begin()
        return httpx.Response(reply.status, headers=reply.getheaders(), content=reply.read())


def test_workers_model_and_log_level(configured):
    assert len(psutil.Process(configured.process.pid).children()) >= 2
    assert configured.client.post("/emphasize", content="a", headers=KEY).json()["model"] == "tiny"
    assert "duration_ms" not in configured.log()


def test_the_key_guards_only_scoring(configured):
    for path in ("/emphasize", "/emphasize/batch"):
        refused = configured.client.post(path, content="Sale")
        assert_problem(refused, 401, "unauthorized")
        assert refused.headers["www-authenticate"] == "Bearer"
        assert configured.client.post(path, content="Sale", headers=KEY).status_code == 200
    for path in ("/", "/healthz", "/readyz", "/info", "/metrics"):
        assert configured.client.get(path).status_code == 200
    assert configured.client.get("/info").json()["key_required"] is True


def test_cors_origins(configured):
    def preflight(origin):
        asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return configured.client.options("/emphasize", headers=asking)

    for origin in ("https://a.example", "null"):
        assert preflight(origin).headers["access-control-allow-origin"] == origin
        scored = configured.client.post("/emphasize", content="a", headers=KEY | {"Origin": origin})
        exposed = scored.headers["access-control-expose-headers"].lower().split(", ")
        assert {"retry-after", "x-request-id"} <= set(exposed)
    assert_problem(preflight("https://b.example"), 403, "cors_refused")


@pytest.mark.parametrize(
    ("path", "body", "status", "code"),
    [
        ("/emphasize", {"text": "x" * 9000}, 413, "body_too_large"),
        ("/emphasize", {"text": "x" * 8001}, 422, "text_too_long"),
        ("/emphasize/batch", {"texts": ["x"] * 3}, 422, "batch_too_large"),
        ("/emphasize/batch", {"texts": ["x" * 21]}, 422, "batch_too_large"),
    ],
)
def test_limits_on_a_body(configured, path, body, status, code):
    assert_problem(configured.client.post(path, json=body, headers=KEY), status, code)


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (HEAD + b"X: " + b"a" * 2000 + b"\r\n\r\n", 431, "headers_too_large"),
        (HEAD, 408, "header_timeout"),
        (HEAD + b"Content-Length: 9\r\n\r\nBig", 408, "body_timeout"),
        (b"not HTTP\r\n\r\n", 400, "malformed_request"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_on_a_connection(configured, sent, status, code):
    with connect(configured, sent) as connection:
        assert_problem(answer(connection), status, code)


def test_an_idle_connection_is_closed(configured):
    with connect(configured, b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n") as connection:
        assert answer(connection).status_code == 200
        assert connection.recv(1) == b""


def test_work_beyond_the_pending_bytes_is_refused(configured):
    request = HEAD + b"Content-Length: 8000\r\n\r\n" + b"Go, buy " * 1000
    refusals = []

    def send_a_burst():
        with ExitStack() as stack:
            connections = [stack.enter_context(connect(configured, request)) for _ in range(8)]
            refusals.extend(each for each in map(answer, connections) if each.status_code == 429)
        return refusals

    wait_until(send_a_burst, seconds=20)
    assert_problem(refusals[0], 429, "overloaded")
    assert int(refusals[0].headers["retry-after"]) >= 1


def test_sigterm_drains_and_then_gives_up_on_a_stalled_request(spell):
    with (
        serve(spell, drain_seconds=2, shutdown_timeout=1, body_timeout=600) as server,
        connect(server, HEAD + b"Content-Length: 9\r\n\r\nBig"),
    ):
        server.process.terminate()
        wait_until(lambda: server.client.get("/readyz").is_error)
        assert_problem(server.client.get("/readyz"), 503, "draining")
        assert server.client.post("/emphasize", content="Still here").status_code == 200
        assert server.process.wait(14) == 0  # the default would wait for 15 s


def test_a_host_and_port_that_are_taken_exit_with_3(spell):
    try:
        taken = socket.create_server(("127.0.0.2", 0))
    except OSError:
        unavailable("a second loopback address")
    with taken:
        flags, variables = spell(host="127.0.0.2", port=taken.getsockname()[1])
        assert run_emplite("serve", *flags, env=os.environ | variables).returncode == 3


def test_a_flag_wins_and_a_port_set_by_kubernetes_is_ignored():
    variables = {"EMPLITE_MAX_TEXT_CHARS": "5", "EMPLITE_PORT": "tcp://emplite:80"}
    flags = "--max-text-chars", "7", "--drain-seconds", "0", "--cors-origins", "*"
    with emplite(*flags, **variables) as server:
        info = server.client.get("/info", headers={"Origin": "https://b.example"})
    assert info.json()["limits"]["max_text_chars"] == 7
    assert info.headers["access-control-allow-origin"] == "*"


@pytest.mark.parametrize("flags", [("--api-key", ""), ("--model", "no-such-bundle")])
def test_a_bad_setting_exits_with_2(flags):
    assert run_emplite("serve", "--port", free_port(), *flags).returncode == 2
