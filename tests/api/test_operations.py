"""What an operator relies on, against real server processes."""

import json
import os
import signal
import sys

import pytest
from benchmarks.processes import Server, emplite, free_port, wait_until
from tests.support import assert_problem

from emplite import __version__
from emplite.api import Settings
from emplite.cli import main
from emplite.model.bundle import MODEL_FILE, default_folder, read_manifest


def test_info_and_gauges_describe_the_bundle(server):
    info = server.client.get("/info").json()
    names = MODEL_FILE, read_manifest(default_folder()).tagger_file
    model, tagger = ((default_folder() / name).stat().st_size for name in names)
    assert info["models"] == [info["model"]]
    assert not info["limits"].keys() & {"api_key", "host", "model"}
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
        wait_until(lambda: generated.headers["x-request-id"] in server.log())
        assert "zzsecret" not in client.get("/metrics").text + server.log()
        logged = {e.get("request_id"): e for e in map(json.loads, server.log().splitlines())}
        assert logged["abc-1"]["status"] == 200
        assert logged[generated.headers["x-request-id"]]["status"] == 404


FAULTY_SERVER = """
import sys
from emplite import Emphasizer, cli

def run(self, queries, observe=None, run=Emphasizer.run):
    if any("zzsecret" in query.text for query in queries):
        raise RuntimeError("zzsecret")
    return run(self, queries, observe)

Emphasizer.run = run
sys.exit(cli.main())
"""


@pytest.mark.full
def test_a_fault_is_a_500_whose_id_leads_to_a_log_line_without_the_text():
    port = free_port()
    flags = f"serve --port {port} --drain-seconds 0 --cors-origins *".split()
    with Server([sys.executable, "-c", FAULTY_SERVER, *flags], port, "/readyz") as server:
        for text in ("zzsecret", "zzsecret " * 1000):  # on the event loop, and on the thread
            failed = server.client.post("/emphasize", content=text, headers={"Origin": "null"})
            request_id = failed.headers["x-request-id"]
            assert request_id in assert_problem(failed, 500, "internal_error")
            assert failed.headers["access-control-allow-origin"] == "*"
        wait_until(lambda: server.log().count(request_id) == 2)
        lines = [json.loads(line) for line in server.log().splitlines() if request_id in line]
        assert (lines[0]["error"], lines[1]["status"]) == ("RuntimeError", 500)
        assert lines[0]["stack"][-1].endswith(" run")
        assert "zzsecret" not in server.log()
        assert server.metric("emplite_requests_total", status="500") == 2
        assert server.client.post("/emphasize", content="Big sale").status_code == 200


@pytest.mark.parametrize("path", ["/", "/docs", "/healthz", "/readyz", "/info", "/openapi.json"])
def test_head_gives_the_headers_of_get(client, path):
    head, get = client.head(path), client.get(path)
    assert (head.status_code, head.content) == (200, b"")
    assert int(head.headers["content-length"]) == len(get.content)
    assert set(client.post(path).headers["allow"].split(", ")) == {"GET", "HEAD"}


@pytest.mark.parametrize(
    "path", ["/emphasize", "/emphasize/batch", "/emphasize/document?type=markdown"]
)
def test_the_key_guards_scoring(guarded, path):
    def post(value):
        return guarded.client.post(path, content="Sale", headers={"Authorization": value})

    for wrong in (b"", b"Bearer", b"Bearer s3cre", b"Basic s3cret", b"Bearer \xff"):
        assert_problem(post(wrong), 401, "unauthorized")
    assert post("").headers["www-authenticate"] == "Bearer"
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


@pytest.fixture
def served(monkeypatch):
    """The settings that `emplite serve` would start with."""
    given = []
    monkeypatch.setattr("emplite.api.server.serve", lambda settings: given.append(settings) or 0)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    return given


def test_flags_win_over_variables_and_service_links_are_ignored(monkeypatch, served):
    variables = {"WORKERS": "3", "HOST": "a", "PORT": "tcp://emplite:80", "MAX_TEXT_CHARS": ""}
    for name, value in variables.items():
        monkeypatch.setenv(f"EMPLITE_{name}", value)
    assert main(["serve", "--host", "b", "--model", "one", "--model=two"]) == 0
    [settings] = served
    assert (settings.host, settings.workers, settings.port) == ("b", 3, 8000)
    monkeypatch.setenv("EMPLITE_MODEL", f"one{os.pathsep}two")
    assert [folder.name for folder in settings.model] == ["one", "two"]
    assert Settings().model == settings.model


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("API_KEY", ""),
        ("API_KEY", "zzsecret key"),
        ("WORKERS", "0"),
        ("BODY_TIMEOUT", "nan"),
        ("CORS_ORIGINS", "a.example"),
    ],
)
def test_bad_settings_are_named(monkeypatch, capsys, served, name, value):
    monkeypatch.setenv(f"EMPLITE_{name}", value)
    assert main(["serve"]) == 2
    message = capsys.readouterr().err
    assert f"EMPLITE_{name}" in message
    assert "zzsecret" not in message
