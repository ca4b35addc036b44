"""What an operator reads: the other routes, the metrics and the log."""

import json
import socket

import pytest
from benchmarks.processes import wait_until

import emplite


@pytest.mark.parametrize(
    ("path", "media_type"),
    [
        ("/", "text/html"),
        ("/docs", "text/html"),
        ("/openapi.json", "application/json"),
        ("/healthz", "application/json"),
        ("/readyz", "application/json"),
        ("/info", "application/json"),
        ("/metrics", "text/plain"),
    ],
)
def test_the_routes_answer(client, path, media_type):
    response = client.get(path)
    assert response.status_code == 200
    assert response.headers["content-type"].startswith(media_type)


def test_openapi_describes_the_scoring_routes(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert "post" in paths["/emphasize"]
    assert "post" in paths["/emphasize/batch"]


def test_info_and_the_models_gauges(server):
    info = server.client.get("/info").json()
    assert (info["version"], info["key_required"]) == (emplite.__version__, False)
    assert info["limits"].items() >= {
        ("max_body_bytes", 1_048_576),
        ("max_text_chars", 10_000),
        ("max_batch_texts", 256),
        ("max_batch_chars", 100_000),
        ("body_timeout", 10),
    }
    model = info["model"]
    assert 0 < model["scores"]["dev"] <= 1
    assert server.metric("emplite_model_size_bytes") == model["size_bytes"] > 0
    assert server.metric("emplite_bundle_size_bytes") == model["bundle_size_bytes"] > 0
    assert server.metric("emplite_model_info", version=model["name"], sha256=model["sha256"]) == 1


@pytest.mark.parametrize(
    ("name", "labels", "increase"),
    [
        ("emplite_requests_total", {"route": "/emphasize", "status": "200"}, 1),
        ("emplite_requests_total", {"route": "/emphasize/batch", "status": "422"}, 1),
        ("emplite_requests_total", {"route": "other", "status": "404"}, 1),
        ("emplite_request_duration_seconds_bucket", {"route": "/emphasize", "le": "+Inf"}, 1),
        ("emplite_stage_duration_seconds_bucket", {"stage": "tokenize", "le": "+Inf"}, 1),
        ("emplite_stage_duration_seconds_bucket", {"stage": "tag", "le": "+Inf"}, 1),
        ("emplite_stage_duration_seconds_bucket", {"stage": "infer", "le": "+Inf"}, 1),
        ("emplite_text_words_bucket", {"le": "+Inf"}, 1),
        ("emplite_text_words_sum", {}, 3),
        ("emplite_words_total", {}, 3),
        ("emplite_unknown_words_total", {}, 1),
    ],
)
def test_metrics_count_what_happened(server, name, labels, increase):
    before = server.metric(name, **labels)
    server.client.post("/emphasize", content="Big sale zzqxj")
    server.client.post("/emphasize/batch", json={})
    server.client.get("/nowhere")
    assert server.metric(name, **labels) == before + increase


def test_a_client_that_leaves_is_counted_as_499(server):
    before = server.metric("emplite_requests_total", status="499")
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"POST /emphasize HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\nBig")
    wait_until(lambda: server.metric("emplite_requests_total", status="499") > before)


def test_process_metrics(server):
    for name in ("process_resident_memory_bytes", "process_cpu_seconds_total"):
        assert server.metric(name) > 0


def test_a_request_has_an_id_and_a_line_in_the_log(server):
    def post(request_id):
        headers = {"X-Request-ID": request_id}
        return server.client.post("/emphasize", content="zzprivate", headers=headers).headers

    assert post("has spaces")["x-request-id"] != "has spaces"
    assert post("a_1.b:c-released")["x-request-id"] == "a_1.b:c-released"
    wait_until(lambda: "a_1.b:c-released" in server.log())
    lines = map(json.loads, server.log().splitlines())
    line = next(line for line in lines if line.get("request_id") == "a_1.b:c-released")
    assert (line["method"], line["route"], line["status"]) == ("POST", "/emphasize", 200)
    assert line["duration_ms"] > 0
    assert "zzprivate" not in server.log()
