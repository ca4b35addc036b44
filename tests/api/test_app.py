"""The app as an ordinary FastAPI app, inside other programs."""

import gc
import json
import logging
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from benchmarks.processes import Server, free_port
from fastapi import FastAPI, Response
from fastapi.testclient import TestClient
from tests.support import assert_problem

from emplite import BundleError
from emplite.api import Settings, create_app
from emplite.model.bundle import MANIFEST_FILE, default_folder

SALE = {"text": "Big winter sale", "always": ["winter"], "fields": ["spans"]}


def test_added_routes_and_middleware_take_part():
    app = create_app()
    app.get("/mine")(lambda: "mine")

    @app.middleware("http")
    async def members_only(request, call_next):
        return (
            await call_next(request) if "member" in request.headers else Response(status_code=403)
        )

    with TestClient(app) as client:
        for path in ("/", "/static/docs.js", "/mine", "/metrics"):
            assert client.get(path).status_code == 403
        assert client.post("/emphasize", json=SALE).status_code == 403
        client.headers["member"] = "yes"
        assert client.get("/mine").json() == "mine"
        assert "/mine" in client.get("/openapi.json").json()["paths"]
        for text in ("Big sale", "Big sale. " * 500):
            assert client.post("/emphasize", json={"text": text}).json()["text"] == text
    assert app.state.service.budget.reserved == 0


def test_two_mounted_apps_need_no_lifespan_and_leave_the_host_alone():
    def process_state():
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
        logs = logging.root.level, [*logging.root.handlers]
        return handlers, logs, gc.get_threshold(), gc.get_freeze_count(), sys.getswitchinterval()

    before, shop = process_state(), FastAPI()
    shop.mount("/open", create_app())
    shop.mount("/closed", create_app(Settings(api_key="s3cret")))
    client = TestClient(shop)  # outside `with`, each request has an event loop of its own
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: client.post("/open/emphasize", json=SALE), range(8)))
    assert all("winter" in answer.json()["spans"][0]["text"] for answer in answers)
    assert_problem(client.post("/closed/emphasize", json=SALE), 401, "unauthorized")
    assert_problem(client.get("/open/nowhere"), 404, "not_found")
    for path in ("/", "/docs", "/static/swagger-ui.css", "/openapi.json", "/readyz"):
        assert client.get(f"/open{path}").status_code == 200
    counts = client.get("/open/metrics").text
    assert 'emplite_requests_total{route="/emphasize",status="200"} 8.0' in counts
    assert 'emplite_requests_total{route="other",status="404"} 1.0' in counts
    assert 'status="401"' not in counts
    assert process_state() == before


def test_a_request_picks_one_of_several_models(tmp_path):
    legal = shutil.copytree(default_folder(), tmp_path / "legal")
    manifest = json.loads((legal / MANIFEST_FILE).read_text())
    (legal / MANIFEST_FILE).write_text(json.dumps(manifest | {"name": "legal"}))
    with TestClient(create_app(Settings(model=[default_folder(), legal]))) as client:
        info = client.get("/info").json()
        assert [model["name"] for model in info["models"]] == [manifest["name"], "legal"]
        assert client.post("/emphasize", json=SALE).json()["model"] == info["model"]["name"]
        assert client.post("/emphasize?model=legal", json=SALE).json()["model"] == "legal"
        batch = client.post("/emphasize/batch", json={"texts": ["Sale " * 900], "model": "legal"})
        assert batch.json()["results"][0]["model"] == "legal"
        assert client.post("/emphasize/document?type=text&model=legal", content="Sale").is_success
        for path in ("/emphasize?", "/emphasize/batch?", "/emphasize/document?type=text&"):
            refused = client.post(f"{path}model=posters", content="Sale")
            assert f"{manifest['name']}, legal" in assert_problem(refused, 422, "invalid_request")
        assert 'version="legal"' in client.get("/metrics").text
    with pytest.raises(BundleError, match="one name"):
        create_app(Settings(model=[legal, legal])).state.service.load()


def test_a_client_generator_finds_no_required_option(client):
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    for name in ("TextRequest", "BatchRequest"):
        options = schemas[name]["properties"]
        assert {"top_m", "model", "fields"} < options.keys()
        assert not [option for option in options.values() if "default" in option]


@pytest.mark.full
@pytest.mark.parametrize(
    "command",
    [
        "uvicorn --factory emplite.api:create_app --port {port}",
        "hypercorn emplite.api:create_app() --bind 127.0.0.1:{port}",
    ],
)
def test_it_runs_under_plain_servers(command):
    port = free_port()
    with Server(
        [sys.executable, "-m", *command.format(port=port).split()], port, "/readyz"
    ) as server:
        for text in ("Big sale", "Big sale. " * 900):
            assert server.client.post("/emphasize", content=text).json()["text"] == text
        marked = server.client.post("/emphasize/document?type=text&always=sale", content="A sale")
        assert "sale**" in marked.text
